package disk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

var blockCost = partCost{record: 300, textByte: 1, content: true}

// block is some visits together with the other records that bear on them.
type block struct {
	*judging
	visits    []visit
	positions []int
	own       []uint32 // the number of each visit among the positions
	walker    *walk.Walker
}

// walkBlock settles the visits. Where their families and wordings have more than
// most leaders, it first finds their best ones, round by round.
func (j *judging) walkBlock(ctx context.Context, visits []visit, most int, loosest verdict.Verdict) error {
	few := j.recordsFitting(j.bytes(walkFewLeaders), partCost{record: 400, textByte: 40})
	most = max(most, few)
	if len(visits) == 1 && len(visits[0].edges) > most {
		v := visits[0]
		if err := j.keepBestEdge(ctx, &v, most, loosest); err != nil {
			return err
		}
		visits = []visit{v}
	}
	var leaders []leader
	limit := most
	for next := range j.links.leaders.unlisted(visits) {
		if len(leaders) == limit {
			b := &block{judging: j, visits: visits}
			if err := b.walk(ctx, leaders, true, loosest); err != nil {
				return err
			}
			chosen := b.chosen()
			leaders = slices.DeleteFunc(leaders, func(l leader) bool { return !chosen[l.position] })
			limit = len(leaders) + most
		}
		leaders = append(leaders, next)
	}
	b := &block{judging: j, visits: visits}
	if err := b.walk(ctx, leaders, false, loosest); err != nil {
		return err
	}
	for k := range visits {
		if l := b.walker.LinkOf(b.own[k]); l.Exists() {
			j.links.set(visits[k].position, link{*l, b.positions[l.Leader]})
		} else if !j.Settings.OnlyAgainst || visits[k].position < j.texts.pool {
			j.links.leaders.file(&visits[k])
		}
	}
	return nil
}

// chosen tells by position whether a leader has borne on a visit: as its link, or by keeping it.
func (b *block) chosen() map[int]bool {
	chosen := map[int]bool{}
	for _, i := range b.own {
		if l := b.walker.LinkOf(i); l.Exists() {
			chosen[b.positions[l.Leader]] = true
		}
		if leader, isKept := b.walker.KeptBy(i); isKept {
			chosen[b.positions[leader]] = true
		}
	}
	return chosen
}

// keepBestEdge is for a record that matches too many leaders to take them all at once.
func (j *judging) keepBestEdge(ctx context.Context, v *visit, most int, loosest verdict.Verdict) error {
	var best []edge
	for some := range slices.Chunk(v.edges, most) {
		some = slices.Concat(best, some)
		b := &block{
			judging: j,
			visits:  []visit{{position: v.position, wording: v.wording, variant: v.variant, edges: some}},
		}
		if err := b.walk(ctx, nil, true, loosest); err != nil {
			return err
		}
		chosen := b.chosen()
		best = slices.DeleteFunc(some, func(e edge) bool { return !chosen[int(e.Sub)] })
	}
	v.edges = best
	return nil
}

func (b *block) walk(ctx context.Context, leaders []leader, poolOnly bool, loosest verdict.Verdict) error {
	b.freePart()
	if err := b.prepare(ctx, leaders); err != nil {
		return err
	}
	b.walker.PoolOnly = poolOnly
	return b.walker.Walk(ctx, loosest)
}

// prepare makes the walker. leaders are those that take part without an edge.
func (b *block) prepare(ctx context.Context, leaders []leader) error {
	// Each record is listed once for each use that the block has for it, kind by kind.
	var uses []int
	for _, l := range leaders {
		uses = append(uses, l.position)
	}
	for _, v := range b.visits {
		uses = append(uses, v.position)
	}
	var edges []record.Edge // B is an index into the visits so far
	for k, v := range b.visits {
		for _, e := range v.edges {
			if b.links.leads(int(e.Sub)) {
				edges = append(edges, record.Edge{A: uint32(len(uses)), B: uint32(k), Similarity: e.Value})
				uses = append(uses, int(e.Sub))
			}
		}
	}
	// These come with their links, if they have any.
	linked := len(uses)
	for _, v := range b.visits {
		if v.wording >= 0 {
			uses = append(uses, v.wording)
		}
		if v.variant >= 0 {
			uses = append(uses, v.variant)
		}
	}
	uses = b.appendParted(uses)

	const useBytes = 80
	bytes, p := b.bytes(walkBlock)-len(uses)*useBytes, blockCost
	if bytes < 0 || len(uses) > 4*mostInPart {
		return corpus.ErrTooLarge
	}
	var places []uint32
	b.positions, places = record.Renumber(uses)
	b.own = places[len(leaders):][:len(b.visits)]
	crowd := record.NewBitset(len(b.positions))
	for k, l := range leaders {
		if l.inFamily {
			crowd.Add(places[k])
		}
	}
	for k, v := range b.visits {
		if len(v.families) > 0 {
			crowd.Add(b.own[k])
		}
	}
	if b.decided.Rulings.Wide != nil {
		p.textByte += 4
		p.record += 100
	}
	run, err := b.load(ctx, b.positions, int(b.own[0]), bytes, p)
	if err != nil {
		return err
	}

	m := walk.Matches{
		Rulings:     b.rulings(),
		SameWording: b.grouped(b.firstWorded),
		SameVariant: b.grouped(b.firstVariant),
	}
	for k := range edges {
		edges[k].A, edges[k].B = places[edges[k].A], b.own[edges[k].B]
	}
	m.Edges = [][]record.Edge{byEarlier(edges, len(b.positions))}
	if crowd.Count() > 0 {
		// A shingle takes more in the index of the leaders' prefixes than in its set.
		bytes -= len(b.positions)*(p.record+100) + p.textByte*bytesOf(run.Sets)
		hashes := make([]uint64, max(min(bytes/(10+int(200*(1-b.Settings.Threshold))), 2*bytesOf(run.Sets)), 0))
		if err := loadSets(ctx, run, hashes, crowd); err != nil {
			return err
		}
		if err := run.PrepareCrowd(ctx, crowd, &m); err != nil {
			return err
		}
		m.Crowd = crowd
	}
	b.walker, err = walk.NewWalker(ctx, run.Sets, m, b.Policy(), record.FullBitset(len(b.positions)))
	if err != nil {
		return err
	}
	b.walker.KeptApart = b.decided.KeptApart
	for _, i := range places[linked:] {
		if !b.links.leads(b.positions[i]) {
			*b.walker.LinkOf(i) = b.links.linkOf(b.positions[i]).among(b.positions, int(i))
		}
	}
	return nil
}

// grouped pairs each record with the first of its group in the block.
func (b *block) grouped(groups *spill.Array[int]) (pairs []join.Pair) {
	firsts := map[int]uint32{}
	for i, position := range b.positions {
		group := groups.Get(position)
		if first, met := firsts[group]; met {
			pairs = append(pairs, join.NewPair(first, uint32(i)))
		} else if group != 0 {
			firsts[group] = uint32(i)
		}
	}
	return pairs
}

// appendParted appends the dropped records that a person has told apart from a visit.
func (b *block) appendParted(uses []int) []int {
	for _, v := range b.visits {
		if i, named := slices.BinarySearch(b.named, v.position); named {
			for _, r := range b.decided.Rulings.Of(uint32(i)) {
				if r.Judgement == decision.Different && b.links.is(b.named[r.Other], dropped) {
					uses = append(uses, b.named[r.Other])
				}
			}
		}
	}
	return uses
}

// rulings returns those of the decided records, in the numbers of the block.
func (b *block) rulings() decision.Rulings {
	var pairs []decision.Ruling
	all := &b.decided.Rulings
	for place, position := range b.positions {
		i, named := slices.BinarySearch(b.named, position)
		if !named {
			continue
		}
		for _, r := range all.Of(uint32(i)) {
			other, inside := slices.BinarySearch(b.positions, b.named[r.Other])
			if !inside {
				other = len(b.positions) + int(r.Other)
			}
			r.Record, r.Other = uint32(place), uint32(other)
			pairs = append(pairs, r)
		}
	}
	return all.Within(len(b.positions), pairs)
}

// byEarlier sorts edges by their earlier record.
func byEarlier(edges []record.Edge, records int) []record.Edge {
	next, sorted := make([]int32, records+1), make([]record.Edge, len(edges))
	for _, e := range edges {
		next[e.A+1]++
	}
	for i := range records {
		next[i+1] += next[i]
	}
	for _, e := range edges {
		sorted[next[e.A]] = e
		next[e.A]++
	}
	return sorted
}
