package content

import (
	"iter"
)

// A Token is a hash of one cell: of its column, and of its value's normal form.
// A record can be dropped only for one that has all of its tokens.
type Token uint64

// NewToken takes the hash of a value.
func NewToken(column Column, value uint64) Token {
	token := Token(column.Key*0x9E3779B97F4A7C15+value) &^ 1
	if column.InPool {
		token |= 1
	}
	return token
}

// Counts reports whether the token's cell must agree with a keeper that is in the pool, or not.
func (t Token) Counts(keeperInPool bool) bool { return !keeperInPool || t&1 != 0 }

// MayCover reports whether a keeper with these tokens may have all of a record's
// content. Both lists are in ascending order.
func MayCover(keeper []Token, keeperInPool bool, record []Token) bool {
	for _, token := range record {
		for len(keeper) > 0 && keeper[0] < token {
			keeper = keeper[1:]
		}
		if token.Counts(keeperInPool) && (len(keeper) == 0 || keeper[0] != token) {
			return false
		}
	}
	return true
}

// An Index finds, among records with one text, those that may have all of another's
// content. It keeps the work linear where thousands of questions share a stem and
// differ in their pictures. The zero value is empty.
type Index struct{ pool, others list }

type list struct {
	entries []entry
	byToken map[Token][]int32 // indexes into entries; nil while they are few
}

type entry struct {
	record uint32
	tokens []Token
}

const fewEntries = 8

// Add lists a record after all earlier ones. The index keeps the tokens.
func (x *Index) Add(record uint32, inPool bool, tokens []Token) {
	l := &x.others
	if inPool {
		l = &x.pool
	}
	l.entries = append(l.entries, entry{record, tokens})
	first := len(l.entries) - 1
	switch {
	case len(l.entries) <= fewEntries:
		return
	case l.byToken == nil:
		l.byToken, first = map[Token][]int32{}, 0
	}
	for k := first; k < len(l.entries); k++ {
		for _, token := range l.entries[k].tokens {
			l.byToken[token] = append(l.byToken[token], int32(k))
		}
	}
}

// Covering yields, in order, the records that have all of the tokens that count.
func (x *Index) Covering(tokens []Token) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if x.pool.each(true, tokens, yield) {
			x.others.each(false, tokens, yield)
		}
	}
}

func (l *list) each(inPool bool, tokens []Token, yield func(uint32) bool) (finished bool) {
	// Only the entries under the rarest token need a look.
	var rarest []int32
	count, narrowed := len(l.entries), false
	for _, token := range tokens {
		if l.byToken != nil && token.Counts(inPool) && len(l.byToken[token]) < count {
			rarest = l.byToken[token]
			count, narrowed = len(rarest), true
		}
	}
	for k := range count {
		if narrowed {
			k = int(rarest[k])
		}
		if MayCover(l.entries[k].tokens, inPool, tokens) && !yield(l.entries[k].record) {
			return false
		}
	}
	return true
}
