PREFIX    ?= $(HOME)/.local
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

BUILD := CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.release=$(VERSION)"
LINT  := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# A Python with the packages of .ci/requirements.txt. `bash .ci/python` makes one and prints its path.
PYTHON = $(or $(NEARDUP_PYTHON),python3)

# The packages that call the kernels, and those that share memory among threads, besides the engine.
KERNEL_USERS := ./asm ./internal/search/minhash ./internal/text/normalize ./internal/text/shingle
CONCURRENT   := ./internal/base/parallel ./internal/base/publish ./internal/base/spill ./internal/base/work ./internal/disk \
                ./internal/search/tile ./internal/serve

# The slower ways of testing leave out the real corpora and the longest searches for a counterexample.
# Of the engine's many tests, each takes those that bear on it.
TEST_BRIEFLY      := NEARDUP_SHARED= go test -skip 'InTinyRooms$$'
ENGINE_ON_KERNELS := -run 'EdgeCases|ThreadsAndKernel|TextbookRate|AtTheThreshold|AStoryMatches|AsItGrows' ./engine
ENGINE_ON_THREADS := -run 'ThreadsAndKernel|Cancelling|AnIndex|Concurrent|Decontaminate|Decisions$$|FamiliesTake' ./engine

.PHONY: build test test-python test-purego test-race test-arm64 test-no-avx2 test-cluster lint lint-python bench install dist clean

build:
	$(BUILD) -o neardup ./cmd/neardup

test:
	go test ./...

test-python:
	cd python && "$(PYTHON)" -B -m pytest -q $(TESTFLAGS)

test-purego:
	$(TEST_BRIEFLY) -tags purego $(KERNEL_USERS)
	$(TEST_BRIEFLY) -tags purego $(ENGINE_ON_KERNELS)

test-race:
	$(TEST_BRIEFLY) -race $(CONCURRENT)
	$(TEST_BRIEFLY) -race $(ENGINE_ON_THREADS)

# Tests the architecture $(1) under the emulator $(2), and compares its output with this machine's.
define emulate
	GOARCH=$(1) $(TEST_BRIEFLY) -exec '$(2)' $(KERNEL_USERS)
	GOARCH=$(1) $(TEST_BRIEFLY) -exec '$(2)' $(ENGINE_ON_KERNELS)
	set -e; scratch=$$(mktemp -d); trap 'rm -r "$$scratch"' EXIT; \
		GOARCH=$(1) go build -o "$$scratch" ./cmd/neardup; \
		NEARDUP_EMULATED="$(2) $$scratch/neardup" go test -run AnotherProcessor ./cmd/neardup
endef

test-arm64:
	$(call emulate,arm64,qemu-aarch64-static)

test-no-avx2:
	$(call emulate,amd64,qemu-x86_64-static -cpu Nehalem)

# The tests spend their time waiting for Slurm, so many run at once.
test-cluster:
	bash .ci/with-slurm go test -count 1 -parallel 16 -timeout 8m ./internal/disk/slurm $(TESTFLAGS)

lint:
	go vet ./...
	GOARCH=arm64 go vet ./asm
	$(LINT) run
	cd internal/benchmark/peers/minhash-lsh && go mod tidy -diff && go vet ./... && $(LINT) run

lint-python:
	git ls-files -z '*.py' | xargs -0 "$(PYTHON)" -m ruff check --no-cache
	"$(PYTHON)" -m ruff format --check --no-cache python
	git ls-files -z '*.py' ':!:*testdata/*' ':!:*test_*.py' ':!:*conftest.py' | \
		xargs -0 "$(PYTHON)" -m mypy --cache-dir /dev/null

# Needs NEARDUP_SHARED. FULL=1 adds the slow jobs; ONLY picks among all by a regular expression.
# CHART names an SVG file to draw. A rival's rows are skipped unless it is at hand:
#   RIVALS_PYTHON      a Python 3.12 or later with datasketch, rensa, FastSketchLSH, text-dedup,
#                      datatrove[processing], spacy, jieba and orjson
#   DECON, DUPLODOCUS  those programs, unless they are on the PATH
bench:
	@$(MAKE) --no-print-directory build >&2
	@go run ./internal/benchmark -only '$(value ONLY)' -chart '$(CHART)' $(if $(FULL),-full) $(if $(RUNS),-runs $(RUNS))

# The manual page and the completions, below the folder $(1).
define share
	mkdir -p "$(1)/man/man1" "$(1)/bash-completion/completions" "$(1)/zsh/site-functions" "$(1)/fish/vendor_completions.d"
	./neardup man > "$(1)/man/man1/neardup.1"
	./neardup completion bash > "$(1)/bash-completion/completions/neardup"
	./neardup completion zsh > "$(1)/zsh/site-functions/_neardup"
	./neardup completion fish > "$(1)/fish/vendor_completions.d/neardup.fish"
endef

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 neardup "$(DESTDIR)$(PREFIX)/bin/neardup"
	$(call share,$(DESTDIR)$(PREFIX)/share)

# An archive and a wheel for each platform. The wheels need Python 3.11, and none of its packages.
dist: build
	rm -rf dist
	$(call share,dist/common/share)
	mkdir dist/common/testdata
	cp testdata/sample.txt testdata/training.jsonl dist/common/testdata
	cp -R README.md README.zh.md CHANGELOG.md docs dist/common
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=neardup-$(VERSION)-$$os-$$arch; \
		cp -R dist/common dist/$$name; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ ./cmd/neardup; \
		"$(PYTHON)" python/backend/neardup_build.py dist/$$name/neardup* $$platform '$(VERSION)' dist; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	rm -r dist/common
	cd dist && $$(command -v sha256sum || echo shasum -a 256) neardup-* > SHA256SUMS

clean:
	rm -rf neardup dist
