// Package prefix makes the keys of the exact search.
//
// Put the shingles of every set in one order. Two sets that match must share so
// many that they share one of their first few, their prefixes. Any order is
// correct; putting the rarest first keeps the buckets small, and leaves out the
// template of a family of look-alikes.
package prefix

import (
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Token is a shingle as a sort key: how common it is, then 48 bits of its hash.
type Token uint64

// Key is the token's key in a join table.
func (t Token) Key(passive bool) uint32 {
	if passive {
		return uint32(t>>16) | join.Passive
	}
	return uint32(t>>16) &^ join.Passive
}

// Unranked is the part of a shingle's token that does not depend on the order.
func Unranked(hash uint64) Token { return Token(hash >> 16) }

// Prefixes holds the prefixes of some records.
type Prefixes struct {
	*record.Subset
	sets      *record.Sets
	threshold shingle.Threshold
	starts    []int
	tokens    []Token
}

// Of loads the sets of the members, none of them empty, and finds their prefixes.
// It also redraws their sketches, which from then on compare only with each other.
func Of(ctx context.Context, sets *record.Sets, members record.Bitset, t shingle.Threshold) (*Prefixes, error) {
	if err := sets.Load(ctx, members); err != nil {
		return nil, err
	}
	p := &Prefixes{Subset: members.Subset(), sets: sets, threshold: t}
	p.starts = memory.Make[int](len(p.Records) + 1)
	for slot, i := range p.Records {
		p.starts[slot+1] = p.starts[slot] + length(int(sets.Sketches[i].Size), t)
	}
	p.tokens = memory.Make[Token](p.starts[len(p.Records)])

	order := NewOrder(len(p.Records), func(slot int) []uint64 { return sets.Set(p.Records[slot]) })
	sketchOf := order.Sketcher()
	return p, sets.InRanges(ctx, len(p.Records), func(_, from, to int) error {
		var tokens []Token
		for slot := from; slot < to; slot++ {
			set := sets.Set(p.Records[slot])
			tokens = order.Prefix(tokens, set, t)
			copy(p.tokens[p.starts[slot]:], tokens)
			sets.Sketches[p.Records[slot]] = sketchOf(set)
		}
		return nil
	})
}

// Tokens returns the prefix of a member.
func (p *Prefixes) Tokens(i uint32) []Token {
	slot := p.Slot(i)
	return p.tokens[p.starts[slot]:p.starts[slot+1]]
}

// Table returns the prefixes as a join table.
func (p *Prefixes) Table(ctx context.Context) (*join.Table, error) {
	threads := p.sets.Threads()
	size := join.RunEntries(len(p.tokens), threads)*len(p.Records)/max(len(p.tokens), 1) + 1
	table := join.NewTable(len(p.tokens), (len(p.Records)+size-1)/size)
	scratch := make([]struct{ keys, records []uint32 }, threads)
	activated := map[Token]bool{}
	for _, i := range p.Records {
		if int(i) >= p.sets.Pool {
			break
		}
		roles := p.rolesOf(i)
		for place, token := range p.Tokens(i) {
			if roles.Activates(place) {
				activated[token] = true
			}
		}
	}
	return table, parallel.Ranges(ctx, threads, len(p.Records), size, func(worker, from, to int) error {
		keys, records := scratch[worker].keys[:0], scratch[worker].records[:0]
		for _, i := range p.Records[from:to] {
			roles := p.rolesOf(i)
			for place, token := range p.Tokens(i) {
				role := roles.At(place)
				passive := role.IsPassive(role == Late && activated[token])
				keys, records = append(keys, token.Key(passive)), append(records, i)
			}
		}
		table.Fill(from/size, keys, records)
		scratch[worker].keys, scratch[worker].records = keys, records
		return nil
	})
}

func (p *Prefixes) rolesOf(i uint32) Roles {
	return RolesOf(int(p.sets.Sketches[i].Size), int(i) < p.sets.Pool, p.threshold)
}
