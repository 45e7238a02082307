package pipeline

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// JoinCrowd pairs those left over from crowded buckets, exactly. What is crowded even
// then is a family whose members match. Dedup needs none of its pairs.
func (r *Run) JoinCrowd(ctx context.Context) error {
	members := r.Crowd
	if members.Count() == 0 {
		return nil
	}
	r.Begin("exact join", 0.8)
	if err := r.PrepareCrowd(ctx, members, &r.Matches); err != nil {
		return err
	}
	r.Crowd = record.NewBitset(r.Sets.Len())
	r.Matches.Crowd = r.Crowd
	if r.Matches.Rows != nil {
		return r.joinByTiles(ctx)
	}
	return r.joinByPrefixes(ctx)
}

// PrepareCrowd gives the matches either the prefixes of some records or their rows, whichever is quicker to search.
func (r *Run) PrepareCrowd(ctx context.Context, members record.Bitset, m *walk.Matches) error {
	byTiles, err := r.PrefersTiles(ctx, r.Sets.Source, members.Subset().Records)
	switch {
	case err != nil:
	case byTiles:
		m.Rows, err = tile.RowsOf(ctx, r.Sets, members)
	default:
		m.Prefixes, err = prefix.Of(ctx, r.Sets, members, r.Threshold())
	}
	return err
}

// PrefersTiles samples some records of a source, whose numbers ascend.
func (p *Plan) PrefersTiles(ctx context.Context, source *record.Source, records []uint32) (bool, error) {
	const tooFewToMatter = 2000
	if len(records) < tooFewToMatter {
		return false, nil
	}
	pool, _ := slices.BinarySearch(records, uint32(source.Pool))
	crowd := source.Of(someOf{source.Texts, records}, pool, source.Threads())
	planner, err := minhash.NewPlanner(ctx, crowd, p.Threshold(), p.Settings.Kernel)
	return err == nil && planner.PrefersTiles(), err
}

// someOf is some of the texts.
type someOf struct {
	all     record.Texts
	records []uint32
}

func (s someOf) Len() int          { return len(s.records) }
func (s someOf) Text(i int) string { return s.all.Text(int(s.records[i])) }

func (r *Run) joinByPrefixes(ctx context.Context) error {
	table, err := r.Matches.Prefixes.Table(ctx)
	if err != nil {
		return err
	}
	defer table.Release()
	limits := r.ExactLimits()
	limits.Loaded = true
	return r.Join.Scan(ctx, []*join.Table{table}, limits, r.Crowd)
}

func (r *Run) joinByTiles(ctx context.Context) error {
	j := tile.Join{Rows: r.Matches.Rows, Threshold: r.Threshold()}
	if r.ListAll {
		j.Found = r.candidates
	} else {
		j.Family = r.Crowd
	}
	err := j.Run(ctx)
	r.Compared += j.Compared()
	return err
}
