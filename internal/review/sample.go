package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
)

// A stretch is the likeliest or the least likely share of the open pairs.
type stretch struct {
	Likeliest bool `json:"likeliest"`
	Percent   int  `json:"percent"`
}

// What the page lets a person choose from.
var (
	stretchPercents = []int{10, 25, 50, 100}
	sampleSizes     = []int{30, 60, 150, 300}
)

// A sample is some pairs that were drawn at random from a stretch. Its size is fixed
// beforehand: a bound would not hold for one that is ended when it looks good.
type sample struct {
	stretch
	number      int // tells it from those before
	drawn, rest []*pair
}

// judgement is what the whole stretch may get.
func (s *stretch) judgement() decision.Judgement {
	if s.Likeliest {
		return decision.Same
	}
	return decision.Different
}

// ranked returns the open pairs that a stretch may have, those of its end first.
func (b *Board) ranked(likeliest bool) (pairs []*pair) {
	for _, p := range b.pairs {
		if b.mayBeSettledUnseen(p, likeliest) {
			pairs = append(pairs, p)
		}
	}
	by := leastLikelyFirst
	if likeliest {
		by = likeliestFirst
	}
	slices.SortStableFunc(pairs, func(p, q *pair) int {
		return cmp.Compare(by.rank(p.likelihood), by.rank(q.likelihood))
	})
	return pairs
}

// mayBeSettledUnseen is false for dropping a record that a person has kept, or whose content would be lost.
func (b *Board) mayBeSettledUnseen(p *pair, asSame bool) bool {
	fate := b.Fate(p.own)
	return b.stateOf(p) == open && fate.Original == p.own && (!asSame || len(p.ways.Columns) == 0 && !b.isKept(p.own))
}

func (s *stretch) of(ranked []*pair) []*pair { return ranked[:(len(ranked)*s.Percent+99)/100] }

type stretchChoice struct {
	stretch
	Pairs int     `json:"pairs"`
	Limit float64 `json:"limit"` // the likelihood at which it ends
}

type stretchChoices struct {
	Stretches []stretchChoice `json:"stretches"`
	Sizes     []int           `json:"sizes"`
	Examples  int             `json:"examples"` // that the likelihood has learned from
	HasSample bool            `json:"hasSample"`
}

func (b *Board) stretches(ctx context.Context, _ struct{}) (stretchChoices, error) {
	if err := b.learn(ctx); err != nil {
		return stretchChoices{}, err
	}
	choices := stretchChoices{Sizes: sampleSizes, Examples: b.model.Examples, HasSample: b.sample != nil}
	for _, likeliest := range []bool{true, false} {
		ranked := b.ranked(likeliest)
		for _, percent := range stretchPercents {
			s := stretch{likeliest, percent}
			if pairs := s.of(ranked); len(pairs) > 0 {
				choices.Stretches = append(choices.Stretches,
					stretchChoice{s, len(pairs), pairs[len(pairs)-1].likelihood})
			}
		}
	}
	return choices, nil
}

type drawRequest struct {
	stretch
	Size int `json:"size"`
}

func (b *Board) draw(ctx context.Context, r drawRequest) (listing, error) {
	if !slices.Contains(stretchPercents, r.Percent) || !slices.Contains(sampleSizes, r.Size) {
		return listing{}, errBadRequest
	}
	if err := b.learn(ctx); err != nil {
		return listing{}, err
	}
	s, pairs := &sample{stretch: r.stretch}, r.of(b.ranked(r.Likeliest))
	if b.sample != nil {
		s.number = b.sample.number + 1
	}
	b.random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	size := min(r.Size, len(pairs))
	s.drawn, s.rest = pairs[:size], pairs[size:]
	b.sample = s
	return listing{b.edition, []int{s.number}}, nil
}

// unsampled returns the rest of the stretch, as far as it is still open.
func (b *Board) unsampled() []*pair {
	return slices.DeleteFunc(slices.Clone(b.sample.rest), func(p *pair) bool {
		return !b.mayBeSettledUnseen(p, b.sample.Likeliest)
	})
}

type sampleResult struct {
	stretch
	Size       int  `json:"size"`
	Judged     int  `json:"judged"`
	Against    int  `json:"against"` // of those, the pairs that got the other judgement than the stretch would
	Rest       int  `json:"rest"`
	IsComplete bool `json:"isComplete"`
	// MostWrong is, once the sample is complete, how many of the rest would be settled wrongly, with 95% confidence.
	MostWrong int `json:"mostWrong"`
}

func (b *Board) sampleResult() *sampleResult {
	s := b.sample
	r := &sampleResult{stretch: s.stretch, Size: len(s.drawn), Rest: len(b.unsampled())}
	for _, p := range s.drawn {
		if ruling := b.OnPair(p.own, p.match); ruling.Settles() {
			r.Judged++
			if ruling.Judgement != s.judgement() {
				r.Against++
			}
		}
	}
	r.IsComplete = r.Judged == r.Size
	if r.IsComplete {
		r.MostWrong = min(mostWrong(len(s.drawn)+len(s.rest), r.Size, r.Against), r.Rest)
	}
	return r
}
