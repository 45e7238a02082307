//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report/companion"
)

// blocks returns the code blocks in one language of a page of the manual.
func blocks(t *testing.T, page, language string) (found []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", page))
	check(t, err)
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllSubmatch(text, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// The lines that build neardup are left to .ci/packaging, and to whoever runs this test.
func TestReadmeCommands(t *testing.T) {
	for _, page := range []string{"README.md", "README.zh.md"} {
		t.Run(page, func(t *testing.T) {
			commands, shown, sample := strings.Join(blocks(t, page, "sh"), ""), blocks(t, page, "csv")[0], readLines(t, "../../testdata/sample.txt")
			training := readLines(t, "../../testdata/training.jsonl")
			t.Chdir(t.TempDir())
			check(t, os.Mkdir("testdata", 0o777))
			writeLines(t, "testdata/sample.txt", sample)
			writeLines(t, "testdata/training.jsonl", training)
			for line := range strings.Lines(strings.ReplaceAll(commands, "go run ./cmd/", "")) {
				switch {
				case strings.HasPrefix(line, "make "):
				case strings.HasPrefix(line, "neardup review "), strings.HasPrefix(line, "neardup serve "):
					line = strings.Replace(line, "serve ", "serve --listen 127.0.0.1:0 ", 1) // the usual port may be taken
					server := exec.CommandContext(t.Context(), "sh", "-c", "exec "+line)
					output, err := server.StdoutPipe()
					check(t, err)
					check(t, server.Start())
					if link, _ := bufio.NewReader(output).ReadString('\n'); !strings.Contains(link, "http://127.0.0.1:") {
						t.Errorf("%s printed %q", line, link)
					}
					check(t, server.Process.Signal(os.Interrupt))
					_ = server.Wait()
				default:
					succeed(t, "sh", "-c", line)
				}
			}
			succeed(t, "neardup", "dedup", "testdata/sample.txt", "-o", "clean.txt")
			report := strings.Join(readLines(t, "clean.txt.report.csv"), "\n") + "\n"
			for line := range strings.Lines(shown) {
				if !strings.Contains(report, line) {
					t.Errorf("the report has no line %q", line)
				}
			}
		})
	}
}

func TestAnotherSchedulerRecipe(t *testing.T) {
	recipe := blocks(t, "docs/large.md", "sh")[2]
	t.Chdir(t.TempDir())
	writeLines(t, "pool.txt", []string{"会员怎么续费", "会员怎么续费？"})
	succeed(t, "sh", "-ec", recipe)
	if len(readLines(t, "clean.txt")) != 1 {
		t.Errorf("got %q", readLines(t, "clean.txt"))
	}
}

func TestNightlyRecipe(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("needs sqlite3")
	}
	const page = "docs/nightly.md"
	schema, config, scripts := blocks(t, page, "sql")[0], blocks(t, page, "toml")[0], blocks(t, page, "sh")
	t.Chdir(t.TempDir())
	writeLines(t, "nightly.toml", []string{config})
	sql := func(statement string) []string { return strings.Fields(succeed(t, "sqlite3", "bank.db", statement)) }
	night := func(pool, inbox, dropped string) {
		t.Helper()
		succeed(t, "sh", "-c", scripts[0])
		for table, want := range map[string]string{"questions": pool, "inbox": inbox, "dropped": dropped} {
			if got := sql("SELECT id FROM " + table + " ORDER BY id"); !slices.Equal(got, strings.Fields(want)) {
				t.Fatalf("%s holds %v, want %s", table, got, want)
			}
		}
	}
	sql(schema)
	night("", "", "")
	sql(`INSERT INTO inbox VALUES (1, '会员到期以后怎么续费'), (2, '两行, "引号"' || char(10) || '的问题'), (3, '退款多久到账')`)
	night("1 2 3", "", "")
	sql(`INSERT INTO inbox VALUES (4, '会员到期以后，怎么续费？'), (5, '视频会员到期以后怎么续费'), (6, '请问退款多久到账'), (7, '=发票')`)
	night("1 2 3 7", "5 6", "4")
	night("1 2 3 7", "5 6", "4")

	report := readLines(t, "report.csv")
	report[1], report[2] = strings.Replace(report[1], ",,", ",different,", 1), strings.Replace(report[2], ",,", ",same,", 1)
	writeLines(t, "report.csv", report)
	succeed(t, "sh", "-c", scripts[1])
	night("1 2 3 5 7", "", "4 6")

	// Drops that a person decided pass max-drop, and the inbox's ids follow those of a pool that was there before.
	check(t, os.Remove("bank.db"))
	sql(`CREATE TABLE questions (id INTEGER PRIMARY KEY, question TEXT); INSERT INTO questions VALUES (1, '可以开发票吗'), (2, '退款多久到账');` + schema)
	sql(`INSERT INTO inbox (question) VALUES ('请问退款多久到账'), ('请问退款多久到账'), ('怎么收费')`)
	night("1 2 5", "", "3 4")
}

func TestPlainFilesRecipe(t *testing.T) {
	const pooled, held, first, second = "会员到期以后怎么续费", "视频会员到期以后怎么续费", "可以开发票吗", "退款多久到账"
	script := blocks(t, "docs/nightly.md", "sh")[2]
	days := map[string]func(t *testing.T){"the printed command": func(t *testing.T) {
		run, err := companion.Read(t.Context(), "accepted.txt.report.csv", 1)
		check(t, err)
		succeed(t, "sh", "-c", run.Rerun("decisions.jsonl")+"\n"+script)
	}}
	steps := strings.Split(strings.TrimSpace(script), "\n")
	for end := slices.Index(steps, "append waiting.txt new.txt") + 1; end <= len(steps); end++ {
		days[fmt.Sprint("a night that ends after line ", end)] = func(t *testing.T) { succeed(t, "sh", "-c", strings.Join(steps[:end], "\n")) }
	}
	for name, day := range days {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeLines(t, "pool.txt", []string{pooled})
			check(t, os.Chmod("pool.txt", 0o640))
			writeLines(t, "new.txt", []string{pooled + "？", held})
			for range 2 {
				succeed(t, "sh", "-c", script)
				if !slices.Equal(readLines(t, "waiting.txt"), []string{held}) {
					t.Fatalf("%q are waiting", readLines(t, "waiting.txt"))
				}
			}
			check(t, journal.Append("decisions.jsonl", decision.Decision{A: pooled, B: held, Judgement: decision.Different}))
			writeLines(t, "new.txt", []string{first})
			day(t)
			writeLines(t, "new.txt", []string{second})
			succeed(t, "sh", "-c", script)
			if pool, waiting := readLines(t, "pool.txt"), readLines(t, "waiting.txt"); !slices.Equal(pool, []string{pooled, held, first, second}) || len(waiting) > 0 {
				t.Errorf("the pool is %q, and %q are waiting", pool, waiting)
			}
			expectMode(t, 0o640, "pool.txt")
		})
	}
}
