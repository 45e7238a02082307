package forecast

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// clusters parts the records so that none bears on one of another cluster. A cluster goes by its first record.
type clusters struct {
	reading *record.Source
	finder  *decision.WayFinder // for the goroutine that changes the forecast

	first     []uint32 // by record: an earlier one of its cluster, and in the end the first
	members   [][]uint32
	decisions map[uint32][]int  // the indexes of those that are not wide
	withFold  map[uint64]uint32 // a record, by the hash of its fold

	withWay    map[way][]uint32 // the clusters in which some match differs so
	withAnyWay map[uint32]bool  // those whose matches are not all known
}

// findClusters takes a run on all records.
func findClusters(ctx context.Context, run *pipeline.Run, decisions []decision.Decision) (*clusters, error) {
	source := run.Sets.Source
	c := &clusters{
		reading:    source.Of(nil, 0, 0),
		finder:     decision.NewWayFinder(source.Of(nil, 0, 0), judge.Policy{}),
		first:      record.FullBitset(source.Len()).Subset().Records,
		members:    make([][]uint32, source.Len()),
		decisions:  map[uint32][]int{},
		withFold:   make(map[uint64]uint32, source.Len()),
		withWay:    map[way][]uint32{},
		withAnyWay: map[uint32]bool{},
	}
	if err := c.joinFolds(ctx, source); err != nil {
		return nil, err
	}
	c.joinMatches(run)
	texts := c.newFolder()
	for i := range decisions {
		named := texts.named(&decisions[i])
		if len(named) == 2 {
			c.join(named[0], named[1])
		}
	}
	for i := range uint32(len(c.first)) {
		c.first[i] = c.find(i)
		c.members[c.first[i]] = append(c.members[c.first[i]], i)
	}
	return c, c.indexWays(ctx, run)
}

func (c *clusters) find(i uint32) uint32 {
	for c.first[i] != i {
		c.first[i] = c.first[c.first[i]]
		i = c.first[i]
	}
	return i
}

func (c *clusters) join(a, b uint32) {
	a, b = c.find(a), c.find(b)
	c.first[max(a, b)] = min(a, b)
}

// joinFolds brings together all the records that one side of a decision may be about.
func (c *clusters) joinFolds(ctx context.Context, source *record.Source) error {
	hashes := make([]uint64, source.Len())
	err := source.InRanges(ctx, len(hashes), func(worker, from, to int) error {
		for i := from; i < to; i++ {
			fold, err := source.Reader(worker).Fold(i)
			if err != nil {
				return err
			}
			hashes[i] = xxhash.Sum64(fold.Bytes())
		}
		return nil
	})
	for i, hash := range hashes {
		if earlier, met := c.withFold[hash]; met {
			c.join(earlier, uint32(i))
		} else {
			c.withFold[hash] = uint32(i)
		}
	}
	return err
}

func (c *clusters) joinMatches(run *pipeline.Run) {
	for _, pair := range run.Matches.SameVariant {
		c.join(pair.Records())
	}
	for _, edges := range run.Matches.Edges {
		for _, e := range edges {
			c.join(e.A, e.B)
		}
	}
	c.joinCrowd(&run.Matches)
}

// joinCrowd is for the matches that are not listed. Each such pair shares a token, if the crowd has prefixes.
func (c *clusters) joinCrowd(m *walk.Matches) {
	withToken := map[prefix.Token]uint32{}
	for i := range m.Crowd.All() {
		tokens := []prefix.Token{0}
		if m.Prefixes != nil {
			tokens = m.Prefixes.Tokens(i)
		}
		for _, token := range tokens {
			if earlier, met := withToken[token]; met {
				c.join(earlier, i)
			}
			withToken[token] = i
		}
	}
}

// A folder finds records by their text. It holds one goroutine's scratch memory.
type folder struct {
	*clusters
	normalizer *normalize.Normalizer
	fold       normalize.Text
}

func (c *clusters) newFolder() *folder {
	return &folder{clusters: c, normalizer: c.reading.NewNormalizer(c.reading.Normalize)}
}

// named returns a record with the fold of each of a decision's texts, as far as there is one.
func (f *folder) named(d *decision.Decision) (records []uint32) {
	if d.IsWide() {
		return nil
	}
	for _, text := range [...]string{d.A, d.B} {
		f.fold, _ = f.normalizer.Fold(f.fold, text) // it comes from JSON, and so is valid
		if i, found := f.withFold[xxhash.Sum64(f.fold.Bytes())]; found {
			records = append(records, i)
		}
	}
	return records
}

// file lists a decision with the cluster that it is about, if there is one.
func (f *folder) file(d *decision.Decision, index int) {
	if named := f.named(d); named != nil {
		cluster := f.first[named[0]]
		f.decisions[cluster] = append(f.decisions[cluster], index)
	}
}

// touchedBy returns the records, in order, and the decisions of the clusters that some further decisions may change.
func (c *clusters) touchedBy(pending []decision.Decision) (records []uint32, decisions []int) {
	var touched []uint32
	texts := c.newFolder()
	for i := range pending {
		for _, named := range texts.named(&pending[i]) {
			touched = append(touched, c.first[named])
		}
		if pending[i].IsWide() {
			touched = c.appendWithWayOf(touched, &pending[i])
		}
	}
	slices.Sort(touched)
	for _, cluster := range slices.Compact(touched) {
		records = append(records, c.members[cluster]...)
		decisions = append(decisions, c.decisions[cluster]...)
	}
	slices.Sort(records)
	return records, decisions
}
