package job

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// inMemory is the result of a search in memory. It is its own lookup.
type inMemory struct {
	records, pool *corpus.Loaded // pool is nil if there is none
	threads       int

	found     engine.Stats
	dedup     *engine.DedupResult
	withRoots bool
	pairs     []engine.Pair
}

// searchInMemory calls the engine on the records, and puts what it finds beside them.
type searchInMemory func(ctx context.Context, m *inMemory, options engine.Options) error

// load reads the records, or fails with corpus.ErrTooLarge.
func (j *job) load(ctx context.Context) (*inMemory, error) {
	m := &inMemory{threads: j.Reading.Threads}
	most := int64(loadedRecords.Of(int(j.limit.inMemory())))
	var err error
	m.records, err = j.inputs.Read(ctx, most)
	if err != nil {
		return nil, err
	}
	j.records = m.records.Corpus
	if j.poolInputs != nil {
		m.pool, err = j.poolInputs.Read(ctx, max(most-m.records.Footprint(), 1))
		if err != nil {
			return nil, err
		}
		j.pool = m.pool.Corpus
	}
	if err := j.takeNotes(ctx); err != nil {
		return nil, err
	}
	j.readTime = time.Since(j.start)
	j.events.Loaded(m.records.Len())
	return m, nil
}

// tryInMemory fails with corpus.ErrTooLarge if the job does not fit.
func (j *job) tryInMemory(ctx context.Context, search searchInMemory) (result, error) {
	most := j.limit.inMemory()
	if most <= 0 {
		return nil, corpus.ErrTooLarge
	}
	j.limit.Enforce()
	m, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	if j.inspect != nil {
		if err := j.inspect(j.records); err != nil {
			return nil, err
		}
	}
	if !j.mayFit(m, most) {
		return nil, corpus.ErrTooLarge
	}
	options := j.Options
	options.Progress = j.events.Progress
	if m.pool != nil {
		options.Against = m.pool
	}
	watched, stop := memory.Watch(ctx, most)
	defer j.limit.Enforce()
	defer stop()
	err = search(watched, m, options)
	if err != nil && errors.Is(context.Cause(watched), memory.ErrExceeded) {
		return nil, corpus.ErrTooLarge
	}
	return m, err
}

// mayFit goes by the least that a search takes, and by what long texts take, since
// the work on one cannot be stopped. A search that then takes more is stopped.
func (j *job) mayFit(m *inMemory, most int64) bool {
	const bytesPerRecord = 64
	options, least := j.Options, m.records.Footprint()
	if m.pool != nil {
		options.Against = m.pool
		least += m.pool.Footprint()
	}
	records, textBytes, longest := 2*len(options.Decisions), 0, 0
	for _, c := range j.corpora() {
		total, length := c.Lengths()
		records += c.Len()
		textBytes += int(total)
		longest = max(longest, length)
	}
	least += max(bytesPerRecord, j.countingBytes) * int64(records)
	inWork := min(longest*m.threads, textBytes)
	if inWork > int(most>>10) {
		settings, _ := options.Settle(m.records) // the options are valid
		reading := record.Source{Shingle: settings.Shingle, LongestCut: settings.LongestText}
		scratch := int64(reading.ScratchBytes(inWork))
		if j.limit.source == fromMachine {
			scratch /= 3 // as is usual, rather than at worst: the default has a margin
		}
		least += scratch
	}
	return least <= most && records <= engine.MaxTexts
}

func (m *inMemory) stats() engine.Stats { return m.found }

func (m *inMemory) overruled() []engine.Overruled { return m.dedup.Overruled }

func (m *inMemory) Findings() int { return len(m.dedup.Findings) }

func (m *inMemory) FindingsBefore(record int) (int, error) {
	n, _ := slices.BinarySearchFunc(m.dedup.Findings, record, func(f engine.Finding, i int) int { return f.Record - i })
	return n, nil
}

func (m *inMemory) Read(from, to int) (findings []engine.Finding, roots []record.Ref, _ error) {
	findings = m.dedup.Findings[from:to]
	for k := 0; k < len(findings) && m.withRoots; k++ {
		f := &findings[k]
		roots = append(roots, walk.Root(record.RefTo(f.Match, f.Against), f.Dropped, m.leaderOf))
	}
	return findings, roots, nil
}

func (m *inMemory) Positions(from, to int) ([][2]int, error) {
	positions := make([][2]int, to-from)
	for k, f := range m.dedup.Findings[from:to] {
		positions[k] = [2]int{m.dedup.Position(f.Record, false), m.dedup.Position(f.Match, f.Against)}
	}
	return positions, nil
}

func (m *inMemory) Bystanders() int { return len(m.dedup.Bystanders) }

func (m *inMemory) ReadBystanders(from, to int) ([]engine.Bystander, error) {
	return m.dedup.Bystanders[from:to], nil
}

func (m *inMemory) leaderOf(ref record.Ref) (record.Ref, bool) {
	f, found := m.dedup.Finding(ref.Index())
	return record.RefTo(f.Match, f.Against), found && !ref.InPool()
}

func (m *inMemory) pairsFrom(from, _ int) ([]engine.Pair, error) { return m.pairs[from:], nil }

// windowRows limits only the rendered rows, which alone take memory.
func (m *inMemory) windowRows(left int, withTexts bool) int {
	const bytesPerThread, leastPerThread = 16 << 20, 4
	return min(left, m.threads*(bytesPerThread/(meanRowBytes(m.records.Corpus, withTexts)+1)+leastPerThread))
}

func (m *inMemory) lookUp(_ context.Context, r rows, _ bool) (lookup, int, error) {
	return m, r.count, nil
}

func (m *inMemory) lookUpIDs(context.Context, rows) (lookup, error) { return m, nil }

// room has no end, since mayFit has allowed for what is sorted in it.
func (m *inMemory) room() spill.Room { return spill.Room{Bytes: math.MaxInt / 2, Threads: m.threads} }

func (m *inMemory) canWriteAtOnce(int, bool) bool { return true }

func (m *inMemory) side(ref record.Ref) *corpus.Loaded {
	if ref.InPool() {
		return m.pool
	}
	return m.records
}

func (m *inMemory) record(_ int, ref record.Ref) record.Record {
	side, i := m.side(ref), ref.Index()
	return record.Record{Text: side.Text(i), Content: side.Content(i), InPool: ref.InPool()}
}

func (m *inMemory) appendID(dst []byte, _ int, ref record.Ref) []byte {
	return m.side(ref).AppendID(dst, ref.Index())
}
