package pipeline

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/synthetic"
	"github.com/neardup/neardup/internal/walk"
)

func TestTilesAndPrefixesGiveTheSameLinks(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 6))
		var records record.List
		for _, text := range synthetic.Mutants(random, 5000, 1+random.IntN(3), 12+random.IntN(30), 8) {
			records = append(records, record.Record{Text: text})
		}
		spec := Spec{Method: Exact, Drop: []verdict.Verdict{verdict.Same, verdict.Similar}[seed%2]}
		pool := random.IntN(2) * random.IntN(len(records))
		links := func(byTiles bool) map[uint32]walk.Link {
			settings, _ := spec.Settle(records)
			r := New(Plan{Settings: settings}, spec.Reading(settings).Of(records, pool, 2))
			err := Do(t.Context(), r.Shingle, r.Collapse, r.Reword, r.JoinBands, func(ctx context.Context) (err error) {
				members := r.Crowd
				r.Crowd = record.NewBitset(len(records))
				r.Matches.Crowd = r.Crowd
				if byTiles {
					r.Matches.Rows, _ = tile.RowsOf(ctx, r.Sets, members)
					return r.joinByTiles(ctx)
				}
				r.Matches.Prefixes, _ = prefix.Of(ctx, r.Sets, members, r.Threshold())
				return r.joinByPrefixes(ctx)
			}, r.Verify)
			outcome, decideErr := walk.Decide(t.Context(), r.Sets, r.Matches, r.Policy())
			if err != nil || decideErr != nil {
				t.Fatal(err, decideErr)
			}
			var mu sync.Mutex
			found := map[uint32]walk.Link{}
			_ = outcome.Each(t.Context(), func(i uint32, l walk.Link) {
				mu.Lock()
				defer mu.Unlock()
				found[i] = l
			})
			return found
		}
		if got, want := links(true), links(false); !maps.Equal(got, want) || len(want) == 0 {
			t.Errorf("seed %d: the links differ; there are %d by tiles and %d by prefixes", seed, len(got), len(want))
		}
	}
}
