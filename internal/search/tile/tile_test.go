package tile

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/text/synthetic"
)

type texts []string

func (t texts) Len() int          { return len(t) }
func (t texts) Text(i int) string { return t[i] }

type pairs struct {
	sync.Mutex
	found map[[2]uint32]bool
}

func (p *pairs) Add(_ int, a, b uint32) {
	p.Lock()
	defer p.Unlock()
	p.found[[2]uint32{min(a, b), max(a, b)}] = true
}

func TestJoinEqualsBruteForce(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 9))
		length, n := []int{6, 20, 60, 1500}[seed%4], []int{1300, 1300, 700, 60}[seed%4]
		all := texts(synthetic.Mutants(random, n, n/4, length, 1+length/5))
		kernel := []asm.Kernel{asm.Best(), asm.Go}[seed/4%2]
		source := record.Source{Shingle: shingle.Spec{K: 2}, Kernel: kernel}.Of(all, random.IntN(2)*random.IntN(n), 3)
		sets, members := &record.Sets{Source: source, Sketches: make([]shingle.Sketch, n)}, record.NewBitset(n)
		for i := range n {
			_, set, _ := source.Reader(0).Shingles(i)
			sets.Sketches[i] = shingle.SketchOf(set)
			if len(set) > 0 && random.IntN(10) > 0 {
				members.Add(uint32(i))
			}
		}
		rows, err := RowsOf(t.Context(), sets, members)
		if err != nil {
			t.Fatal(err)
		}
		threshold, onlyWithPool := shingle.Threshold([]float64{0.3, 0.5, 0.7, 0.9}[random.IntN(4)]), random.IntN(4) == 0
		listed, family := &pairs{found: map[[2]uint32]bool{}}, record.NewBitset(n)
		for _, j := range []*Join{{Found: listed}, {Family: family}} {
			j.Rows, j.Threshold, j.OnlyWithPool = rows, threshold, onlyWithPool
			if err := j.Run(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		var set shingle.Set
		matches, matched := 0, record.NewBitset(n)
		for k, b := range rows.Records {
			set.Load(sets.Set(b))
			for _, a := range rows.Records[:k] {
				_, isMatch := set.Match(sets.Set(a), threshold)
				if !isMatch || int(b) < source.Pool || onlyWithPool && int(a) >= source.Pool {
					continue
				}
				matches++
				matched.Add(a)
				matched.Add(b)
				if !listed.found[[2]uint32{a, b}] || !family.Has(a) || !family.Has(b) {
					t.Fatalf("seed %d: %q and %q are missed", seed, all[a], all[b])
				}
			}
		}
		if len(listed.found) != matches || family.Count() != matched.Count() {
			t.Fatalf("seed %d: %d pairs of %d records, want %d of %d", seed, len(listed.found), family.Count(), matches, matched.Count())
		}
	}
}
