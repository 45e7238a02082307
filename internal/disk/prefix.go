package disk

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// sketches go with each token of a prefix, so that its bucket needs no lookup.
type sketches struct {
	narrow shingle.Sketch
	wide   shingle.WideSketch
}

// A token's key is its join key, and then its kind. So a bucket starts with what
// says which members are active, and those come before the passive ones.
const (
	activation = 0 // a mark without a record: see prefix.Roles.Activates
	firstRole  = 1 // the other kinds are this plus a prefix.Role
	tokenKinds = firstRole + int(prefix.InPool) + 1
)

// prefixes stores the prefixes of a share of the crowd, by token.
func (t *task) prefixes(ctx context.Context) (r pieceIndex, err error) {
	crowd, err := streamOf[none](t.Worker, crowdIn, 0, noEnd, joinStage)
	members := 0
	if err == nil {
		err = crowd.each(ctx, t.Room, func(spill.Bare) { members++ })
	}
	const memberBytes = 24
	const leastShare = 1 << 16 // is worth counting the sample again
	share := max(members/t.tasksOf(t.Stage)+1, leastShare)
	if err != nil || t.Index*share >= members {
		return r, err
	}
	var tilesErr error
	r.IsTiled, tilesErr = t.prefersTiles(ctx, members)
	order, err := t.orderOf(ctx, crowd, members)
	if err = cmp.Or(tilesErr, err); err != nil {
		return r, err
	}

	tokens, sketchOf := newRunWriter[sketches](ctx, t.Room.Share(prefixTokens)), order.Sketcher()
	defer tokens.close()
	classes := newRunWriter[none](ctx, t.Room.Share(prefixClasses))
	defer classes.close()
	p, seen := partCost{record: 48, textByte: 1}, 0
	parts := t.sizeParts(t.recordsFitting(t.bytes(prefixTexts), p))
	err = crowd.batches(t.Room, t.bytes(prefixBatch)/memberBytes, func(batch []spill.Bare) error {
		var own []int
		for _, e := range batch {
			seen++
			if (seen-1)/share == t.Index {
				own = append(own, int(e.Key))
			}
		}
		return parts.each(len(own), func(from, to int) error {
			run, err := t.load(ctx, own[from:to], 0, t.bytes(prefixTexts), p)
			if err != nil {
				return err
			}
			n := to - from
			return parallel.Ranges(ctx, t.Room.Threads, n, record.TaskSize(n), func(worker, first, end int) error {
				var buffer []prefix.Token
				var examiner verdict.Examiner
				for i := first; i < end; i++ {
					reader := run.Sets.Reader(worker)
					if aspects := t.classAspects(); aspects != 0 {
						text, _ := reader.NormalForm(i) // it has been read before
						traits := examiner.Traits(text)
						classes.add(worker, own[from+i], int(traits.Class(aspects)), none{})
					}
					if r.IsTiled {
						continue
					}
					_, set, _ := reader.Shingles(i)
					buffer = order.Prefix(buffer, set, t.Threshold())
					t.addTokens(tokens, worker, own[from+i], buffer, sketches{sketchOf(set), shingle.WideSketchOf(set)})
				}
				return nil
			})
		})
	})
	if err == nil {
		err = cmp.Or(tokens.save(t.out, &r.Tokens), classes.save(t.out, &r.Classes))
	}
	return r, err
}

// classAspects is what all walks that go by classes need their matches to agree in.
func (t *task) classAspects() verdict.Aspects {
	switch {
	case !t.Settings.Conflicts:
		return 0
	case t.Parting == 0 && t.Settings.Drop == verdict.Similar:
		return verdict.Numbers | verdict.Negations
	}
	return t.Parting
}

func (t *task) addTokens(out *runWriter[sketches], worker, position int, tokens []prefix.Token, s sketches) {
	roles := prefix.RolesOf(int(s.narrow.Size), position < t.texts.pool, t.Threshold())
	for place, token := range tokens {
		key := int(token.Key(false)>>1) * tokenKinds
		if roles.Activates(place) {
			out.add(worker, key+activation, 0, sketches{})
		}
		out.add(worker, key+firstRole+int(roles.At(place)), position, s)
	}
}

// orderOf counts the same sample of the crowd in every task, whatever its room.
func (t *task) orderOf(ctx context.Context, crowd stream[none], members int) (*prefix.Order, error) {
	const mostSampled, mostBytes = 4096, 1 << 20
	sample, next, seen := record.Sample(members, mostSampled, 0), 0, 0
	err := crowd.each(ctx, t.Room, func(e spill.Bare) {
		if next < len(sample) && sample[next] == seen {
			sample[next] = int(e.Key)
			next++
		}
		seen++
	})
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	var sets [][]uint64
	all := &sampler{ctx: ctx, texts: t.texts}
	reader := t.reading.Of(all, 0, 1).Reader(0)
	for bytes := 0; len(sets) < len(sample) && bytes < mostBytes && err == nil; {
		text, set, failure := reader.Shingles(sample[len(sets)])
		sets, bytes, err = append(sets, slices.Clone(set[:min(len(set), mostBytes/8)])), bytes+len(text), failure
	}
	return prefix.NewOrder(len(sets), func(i int) []uint64 { return sets[i] }), cmp.Or(all.err, err)
}
