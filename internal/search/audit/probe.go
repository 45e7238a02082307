// Package audit measures a run's recall. It finds every earlier partner of a
// sample of the records, exactly, and counts how many of them the run found too.
package audit

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// The sample is as large as it can be without slowing the run much.
const (
	leastSampled     = 32
	checksPerRecord  = 40
	leastCheckBudget = 50e6
)

// Probe is an index of the sample's prefixes, which every record is shown to.
type Probe struct {
	Bytes int // that it takes, at most

	threshold  shingle.Threshold
	records    int
	candidates int // for the sample: the records outside the pool
	sample     []sampled
	order      *prefix.Order
	starts     []uint32 // of the postings under each slot
	postings   []posting
	observers  []observer // by worker
}

type sampled struct {
	record int
	key    uint32
	set    []uint64
	tokens []prefix.Token

	pairs, found int
}

type posting struct {
	sketch       shingle.Sketch
	sample, left uint32
}

type observer struct {
	tokens   []prefix.Token
	verified []int // by sample: the last record compared with it, plus one
	matching []int
}

// NewProbe draws the sample. It fails with a memory.ShortageError if that takes more than the room.
func NewProbe(ctx context.Context, source *record.Source, t shingle.Threshold, seed uint64, room int) (*Probe, error) {
	n, threads := source.Len(), source.Threads()
	p := &Probe{threshold: t, records: n, candidates: n - source.Pool, observers: make([]observer, threads)}
	const probes, mostBytes = 128, 4 << 20
	bytes := 1
	for _, i := range record.Sample(n, probes, 0) {
		bytes += len(source.Text(i))
	}
	sampleSize := min(max(n/70, 2000), 30_000, max(mostBytes*min(n, probes)/bytes, leastSampled))
	for _, i := range record.Sample(p.candidates, sampleSize, seed) {
		p.sample = append(p.sample, sampled{record: source.Pool + i})
	}
	var taken atomic.Int64
	perShingle, size := 14+int(140*(1-t)), len(p.sample)/256+1 // a set, its counts, and the index of its prefix
	err := parallel.Ranges(ctx, threads, len(p.sample), size, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			text, set, _ := source.Reader(worker).Shingles(p.sample[i].record) // the full pass names a bad text
			if taken.Add(int64(150+len(set)*perShingle)) <= int64(room) {
				p.sample[i].key, p.sample[i].set = collapse.Key(text), slices.Clone(set)
			}
		}
		return nil
	})
	p.Bytes = int(taken.Load())
	if err == nil && p.Bytes > room {
		err = &memory.ShortageError{What: option.Audit.String(), Bytes: int64(p.Bytes)}
	}
	if err != nil {
		return nil, err
	}
	p.order = prefix.NewOrder(len(p.sample), func(i int) []uint64 { return p.sample[i].set })
	err = parallel.Ranges(ctx, threads, len(p.sample), size, func(worker, from, to int) error {
		o := &p.observers[worker]
		for i := from; i < to; i++ {
			o.tokens = p.order.Prefix(o.tokens, p.sample[i].set, t)
			p.sample[i].tokens = slices.Clone(o.tokens)
		}
		return nil
	})
	p.trimToBudget(seed)
	p.index()
	return p, err
}

// trimToBudget keeps a random part of the sample: small where prefixes are common.
func (p *Probe) trimToBudget(seed uint64) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(p.sample), func(i, j int) {
		p.sample[i], p.sample[j] = p.sample[j], p.sample[i]
	})
	holders := map[prefix.Token]int{}
	for _, s := range p.sample {
		for _, token := range s.tokens {
			holders[token]++
		}
	}
	budget := max(checksPerRecord*p.records, leastCheckBudget)
	for i, s := range p.sample {
		for _, token := range s.tokens {
			budget -= (holders[token] - 1) * p.records / len(p.sample)
		}
		if budget < 0 && i >= leastSampled {
			p.sample = p.sample[:i]
			return
		}
	}
}

func (p *Probe) slot(token prefix.Token) int { return int(token) & (len(p.starts) - 2) }

func (p *Probe) index() {
	total := 0
	for _, s := range p.sample {
		total += len(s.tokens)
	}
	p.starts, p.postings = make([]uint32, 4<<bits.Len(uint(total))+1), make([]posting, total)
	for _, s := range p.sample {
		for _, token := range s.tokens {
			p.starts[p.slot(token)]++
		}
	}
	for i := 1; i < len(p.starts); i++ {
		p.starts[i] += p.starts[i-1]
	}
	for i, s := range p.sample {
		sketch := shingle.SketchOf(s.set)
		for position, token := range s.tokens {
			start := &p.starts[p.slot(token)]
			*start--
			p.postings[*start] = posting{sketch, uint32(i), uint32(len(s.set) - position)}
		}
	}
}

// Observe returns which of the sample come after record i and match it, valid until
// the worker's next call. The text has this collapse.Key, and its shingles are in set.
func (p *Probe) Observe(worker, i int, key uint32, set *shingle.Set, sketch *shingle.Sketch) []int {
	const worthSorting = 256 // checks; with fewer, finding the record's own prefix costs more than it saves
	if sketch.Size == 0 {
		return nil
	}
	o, members := &p.observers[worker], set.Members()
	o.matching = o.matching[:0]
	tokens, checks := slices.Grow(o.tokens[:0], len(members))[:len(members)], 0
	n := 0
	for _, h := range members {
		tokens[n] = prefix.Unranked(h)
		slot := p.slot(tokens[n])
		listed := int(p.starts[slot+1] - p.starts[slot])
		checks += listed
		n += min(listed, 1)
	}
	tokens = tokens[:n]
	if checks >= worthSorting {
		tokens = p.order.Prefix(tokens, members, p.threshold)
	}
	o.tokens = tokens

	share := p.threshold.DifferingShare()
	for _, token := range tokens {
		slot := p.slot(token)
		postings := p.postings[p.starts[slot]:p.starts[slot+1]]
		for k := range postings {
			other := &postings[k]
			sizes := int(sketch.Size + other.sketch.Size)
			mostShared := min(int(other.left), len(members), sketch.MostShared(&other.sketch))
			if float64(sizes-2*mostShared) <= share*float64(sizes) {
				p.verify(o, i, key, set, other.sample)
			}
		}
	}
	return o.matching
}

// Record returns the record of one of the sample.
func (p *Probe) Record(sample int) int { return p.sample[sample].record }

func (p *Probe) verify(o *observer, i int, key uint32, set *shingle.Set, sample uint32) {
	if o.verified == nil {
		o.verified = make([]int, len(p.sample))
	}
	if o.verified[sample] == i+1 || p.sample[sample].record <= i {
		return
	}
	o.verified[sample] = i + 1
	// A copy would be discarded later, and a text may have millions.
	if _, ok := set.Match(p.sample[sample].set, p.threshold); ok && key != p.sample[sample].key {
		o.matching = append(o.matching, int(sample))
	}
}
