package likelihood

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// The measures of a pair. Each is about 0 for a typical one, and seldom past ±2.
const (
	always = iota
	summedRarity
	greatestRarity
	shareOfRarity // of the whole texts
	lesserSide    // the rarity on the side that has less: none for an insertion
	isSubstitution
	isReordered
	numbersDiffer
	negationsDiffer
	isReworded
	isVariant
	contentDiffers
	length
	similarity
	measures
)

// Features is what a model knows of a pair.
type Features struct {
	measures [measures]float32
	// indicators has a hash for each word and column that differs, and for the edit as a whole.
	indicators []uint64
}

// Past these, further words tell nothing new.
const (
	mostWords      = 512 // of the stretch in which two texts differ
	mostIndicators = 12
)

// An Extractor holds one goroutine's scratch memory.
type Extractor struct {
	Rarity *Rarity
	words  [2][]uint64
}

// Extract replaces some features by those of a pair, given its normal forms in either order.
func (x *Extractor) Extract(f *Features, a, b normalize.Text, p *judge.Result) {
	*f = Features{indicators: f.indicators[:0]}
	start, end := difference.CommonEnds(a, b)
	onlyA, onlyB := x.unshared(a[start:len(a)-end], b[start:len(b)-end])
	if p.Evened != 0 && p.OfTexts == verdict.Reworded { // rare as they may be, these words say nothing
		onlyA, onlyB = nil, nil
	}
	x.measureRarity(f, onlyA, onlyB, x.total(a)+x.total(b))

	for measure, holds := range [...]bool{
		always:          true,
		isSubstitution:  len(onlyA) > 0 && len(onlyB) > 0,
		isReordered:     len(onlyA)+len(onlyB) == 0,
		numbersDiffer:   p.Aspects&verdict.Numbers != 0,
		negationsDiffer: p.Aspects&verdict.Negations != 0,
		isVariant:       p.OfTexts == verdict.Variant,
		isReworded:      p.OfTexts == verdict.Reworded,
		contentDiffers:  len(p.Columns) > 0,
	} {
		if holds {
			f.measures[measure] = 1
		}
	}
	f.measures[length] = float32(min(log2(float64(len(a)+len(b)+1))-6, 3))
	f.measures[similarity] = float32(times(max(p.Similarity, 0.6)-0.8, 10))

	var edit uint64
	for _, words := range [...][]uint64{onlyA, onlyB} {
		var side uint64
		for _, word := range words {
			side += word
		}
		edit += shingle.Mix(side + 1)
		if len(onlyA)+len(onlyB) <= mostIndicators {
			f.indicators = append(f.indicators, words...)
		}
	}
	f.indicators = append(f.indicators, edit)
	for _, name := range p.Columns {
		f.indicators = append(f.indicators, xxhash.Sum64String(name))
	}
	slices.Sort(f.indicators)
	f.indicators = slices.Compact(f.indicators)
}

// unshared returns the words that each text has more often than the other.
func (x *Extractor) unshared(a, b normalize.Text) (onlyA, onlyB []uint64) {
	for side, text := range [...]normalize.Text{a, b} {
		x.words[side] = x.words[side][:0]
		for word := range text.WordHashes() {
			x.words[side] = append(x.words[side], word)
			if len(x.words[side]) == mostWords {
				break
			}
		}
		slices.Sort(x.words[side])
	}
	restA, restB := x.words[0], x.words[1]
	onlyA, onlyB = restA[:0], restB[:0]
	for len(restA) > 0 && len(restB) > 0 {
		switch {
		case restA[0] < restB[0]:
			onlyA, restA = append(onlyA, restA[0]), restA[1:]
		case restA[0] > restB[0]:
			onlyB, restB = append(onlyB, restB[0]), restB[1:]
		default:
			restA, restB = restA[1:], restB[1:]
		}
	}
	return append(onlyA, restA...), append(onlyB, restB...)
}

func (x *Extractor) measureRarity(f *Features, onlyA, onlyB []uint64, total float64) {
	var sums [2]float64
	var greatest float64
	for side, words := range [...][]uint64{onlyA, onlyB} {
		for _, word := range words {
			rarity := x.Rarity.of(word)
			sums[side] += rarity
			greatest = max(greatest, rarity)
		}
	}
	sum := sums[0] + sums[1]
	f.measures[summedRarity] = float32(min(log2(1+times(2, sum)), 4) - 1.5)
	f.measures[greatestRarity] = float32(times(greatest-0.5, 4))
	f.measures[lesserSide] = float32(min(log2(1+times(2, min(sums[0], sums[1]))), 3))
	f.measures[shareOfRarity] = float32(times(sum/(total+0.01), 10) - 1)
}

func (x *Extractor) total(text normalize.Text) (rarity float64) {
	for word := range text[:min(len(text), mostWords)].WordHashes() {
		rarity += x.Rarity.of(word)
	}
	return rarity
}
