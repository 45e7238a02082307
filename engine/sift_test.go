package engine

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/neardup/neardup/internal/text/synthetic"
)

func wasSifted(stats Stats) bool {
	return slices.ContainsFunc(stats.Stages, func(s Stage) bool { return s.Name == "sift" })
}

// An audit takes the whole pool, so it shows what the result would be without the sieve.
func TestASiftedPoolGivesWhatTheWholeOneDoes(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		all := synthetic.Questions(4000, seed)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		long := string(slices.Repeat([]rune(all[0]), 200))
		texts := slices.Concat(all[:300], []string{"花唄怎麼還款", "花贝可以提钱还吗", "3. 一年有几个月", long, ""})
		pool := slices.Concat(all[300:], []string{"花呗怎么还款", "", "花呗可以提前还吗", "一年有几个月", long + "？", "一年有几个月"})
		options := Options{
			Against: Slice(pool), Seed: seed, Recall: 0.8, Drop: []Verdict{Same, Similar}[seed%2], OnlyAgainst: seed%3 == 0,
			Priority: func(i int) float64 { return float64(len(texts[i]) % 7) },
		}
		for k := range 20 { // on texts that do not match
			options.Decisions = append(options.Decisions, Decision{A: pool[k], B: texts[k], Judgement: JudgedSame, Keep: KeepA})
		}
		audited := options
		audited.Audit = true

		got, err := Dedup(t.Context(), Slice(texts), options)
		want, wantErr := Dedup(t.Context(), Slice(texts), audited)
		if err != nil || wantErr != nil || !wasSifted(got.Stats) || wasSifted(want.Stats) || len(want.Findings) < 40 {
			t.Fatalf("seed %d: %v, %v, %+v, %+v", seed, err, wantErr, got.Stats, want.Stats)
		}
		if !slices.Equal(got.Findings, want.Findings) || !slices.Equal(got.Bystanders, want.Bystanders) ||
			got.Against != want.Against || got.TooLong != want.TooLong || got.Position(7, false) != want.Position(7, false) {
			t.Fatalf("seed %d: got %+v\nwant %+v", seed, got, want)
		}

		pairs, err := Pairs(t.Context(), Slice(texts), options)
		allPairs, wantErr := Pairs(t.Context(), Slice(texts), audited)
		if err != nil || wantErr != nil || !wasSifted(pairs.Stats) || !reflect.DeepEqual(pairs.Pairs, allPairs.Pairs) {
			t.Fatalf("seed %d: %v, %v, and %d pairs for %d", seed, err, wantErr, len(pairs.Pairs), len(allPairs.Pairs))
		}
	}
}

func TestABadTextInASiftedPoolIsNamedByItsOwnIndex(t *testing.T) {
	pool := synthetic.Questions(1000, 1)
	pool[700] = "\xff"
	_, err := Dedup(t.Context(), Slice{"一年有几个月"}, Options{Against: Slice(pool)})
	if bad, ok := errors.AsType[*TextError](err); !ok || bad.Index != 700 || !bad.Against {
		t.Fatalf("got %v", err)
	}
}

func TestAPoolOfWhichNothingPasses(t *testing.T) {
	got, err := Dedup(t.Context(), Slice{"zebra", "zebra?"}, Options{Against: Slice(synthetic.Questions(1000, 1))})
	if err != nil || got.Against != 1000 || got.Dropped != 1 || got.Findings[0].Against || got.Position(1, false) != 1001 {
		t.Fatalf("got %+v, %v", got, err)
	}
}
