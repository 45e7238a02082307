package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/shingle"
)

// visit is a record that may match an earlier one.
type visit struct {
	position int
	wording  int   // the first record with its wording, or -1
	variant  int   // its first variant, or -1
	families []int // whose matches are not listed
	class    int   // of its numbers and negations, or -1 where it may match any
	edges    []edge
}

// visitor merges all that the stages have found, record by record.
type visitor struct {
	edges                              *spill.Cursor[float64]
	reworded, variants, crowd, classes *spill.Cursor[none]
	records                            int
}

func (j *judging) newVisitor(loosest verdict.Verdict) *visitor {
	crowd, classes := j.crowd, j.classes
	// A numbered family is kept apart by a walk that takes no conflicts, or by a decision on
	// their kind. A walk that takes no similar matches needs no families, unless edits join them.
	switch wide := j.decided.Rulings.Wide; {
	case loosest == verdict.Conflict && j.Parting != 0:
	case loosest == verdict.Conflict, wide.HasEdits():
		classes = nil
	case loosest > verdict.Similar:
		crowd = nil
	}
	variants := j.variants
	if loosest != verdict.Conflict && !j.decided.Rulings.Wide.HasEdits() {
		variants = nil
	}
	return &visitor{
		j.edges.cursor(j.Room), j.reworded.cursor(j.Room), variants.cursor(j.Room),
		crowd.cursor(j.Room), classes.cursor(j.Room), j.texts.all,
	}
}

// next returns the next visit, whose edges it appends to buffer.
func (s *visitor) next(buffer *[]edge) (v visit, ok bool) {
	key := min(nextKey(s.edges), nextKey(s.reworded), nextKey(s.variants), nextKey(s.crowd))
	v, start := visit{position: int(key), wording: -1, variant: -1, class: -1}, len(*buffer)
	for s.edges.At(key) {
		*buffer = append(*buffer, s.edges.Next())
	}
	v.edges = (*buffer)[start:]
	if s.reworded.At(key) {
		v.wording = int(s.reworded.Next().Sub)
	}
	if s.variants.At(key) {
		v.variant = int(s.variants.Next().Sub)
	}
	for s.crowd.At(key) {
		v.families = append(v.families, int(s.crowd.Next().Sub))
	}
	for v.families != nil && nextKey(s.classes) <= key {
		// Two that collide are only searched together.
		v.class = int(shingle.Mix(s.classes.Next().Sub) % uint64(s.records))
	}
	return v, key != noEnd
}

func nextKey[V any](c *spill.Cursor[V]) uint64 {
	if !c.More() {
		return noEnd
	}
	return c.Peek().Key
}

func (j *judging) visitAll(ctx context.Context, loosest verdict.Verdict) error {
	most := min(j.bytes(walkVisits)/(spill.SizeOf[visit]()+spill.SizeOf[edge]())+1, mostInPart)
	source, parts := j.newVisitor(loosest), j.sizeParts(j.recordsFitting(j.bytes(walkBlock), blockCost)/3+1)
	var visits []visit
	var buffer []edge
	for more := true; more; visits, buffer = visits[:0], buffer[:0] {
		for listed := 0; more && len(visits) < most && len(buffer)+listed < most; {
			var v visit
			v, more = source.next(&buffer)
			switch {
			case !more:
			case v.position < j.texts.pool:
				j.links.leaders.file(&v)
			case j.links.leads(v.position):
				visits, listed = append(visits, v), listed+len(v.families)
			}
		}
		err := parts.each(len(visits), func(from, to int) error {
			return j.walkBlock(ctx, visits[from:to], max(parts.size, 2*parts.size-(to-from)), loosest)
		})
		if err = cmp.Or(err, j.links.err(), ctx.Err()); err != nil {
			return err
		}
	}
	return cmp.Or(source.edges.Err(), source.reworded.Err(), source.variants.Err(), source.crowd.Err(),
		source.classes.Err())
}
