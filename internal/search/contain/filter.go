package contain

import (
	"math/bits"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
)

// A filter turns away nearly all runs that no item has. It is too large for a core's cache,
// so its reads are most of a search, and it makes as few as it can.
//
// It is a Bloom filter of pieces, which are a little shorter than runs: a run of 8 words has
// three pieces of 6. A search reads only every third piece of a text, since each run has one
// of those, and looks at its neighbours only if that one passes.
type filter struct {
	words  []uint64
	piece  window
	stride int // pieces in a run
}

func newFilter(textBytes, runWords int) *filter {
	const textBytesPerWord, leastWords = 32, 4 << 10 // about a byte for each piece; a small one may as well be sparse
	stride := max((runWords+1)/3, 1)
	words := memory.Touched[uint64](max(textBytes/textBytesPerWord, leastWords))
	return &filter{words, windowOf(runWords - stride + 1), stride}
}

// masks has words with a few bits each. Looking one up is quicker than making it.
var masks = func() (masks [1 << 10]uint64) {
	const bitsPerMask = 4
	random := uint64(base)
	for k := range masks {
		for bits.OnesCount64(masks[k]) < bitsPerMask {
			random = random*base + 1
			masks[k] |= 1 << (random >> 58)
		}
	}
	return masks
}()

// locate puts all bits of a hash into one word.
func locate(words []uint64, hash uint64) (word *uint64, mask uint64) {
	return &words[hash>>32*uint64(len(words))>>32], masks[hash>>22%uint64(len(masks))]
}

// add adds the pieces of a spelling. It may be called from many goroutines.
func (f *filter) add(p prefixes) {
	pieces := p.words() - f.piece.words + 1
	// An atomic change waits for its word, but a loop that only reads has many under way at once.
	var lacking uint64
	for at := range pieces {
		word, mask := locate(f.words, f.piece.at(p, at))
		lacking |= mask &^ atomic.LoadUint64(word)
	}
	for at := 0; at < pieces && lacking != 0; at++ {
		if word, mask := locate(f.words, f.piece.at(p, at)); atomic.LoadUint64(word)&mask != mask {
			atomic.OrUint64(word, mask)
		}
	}
}

func (f *filter) has(p prefixes, at int) bool {
	if at < 0 || at+f.piece.words > p.words() {
		return false
	}
	word, mask := locate(f.words, f.piece.at(p, at))
	return *word&mask == mask
}

// sample reads one piece of each run, and returns where those start that pass, in the memory of starts.
// Nothing in the loop waits for a read.
func (f *filter) sample(starts []uint32, p prefixes) []uint32 {
	if p.words() < f.piece.words {
		return starts[:0]
	}
	words, power, stride := f.words, f.piece.power, f.stride
	later, count := p[f.piece.words:], 0
	starts, p = memory.Resize(starts, len(later)), p[:len(later)]
	for at := 0; at < len(later); at += stride {
		word, mask := locate(words, later[at]-p[at]*power)
		starts[count] = uint32(at)
		missing := mask &^ *word
		count += int((missing|-missing)>>63 ^ 1)
	}
	return starts[:count]
}

// appendRuns appends where the runs start whose pieces all pass, given the sampled ones that do.
func (f *filter) appendRuns(runs, sampled []uint32, p prefixes) []uint32 {
	for _, at := range sampled {
		first, last := int(at), int(at)
		for first > int(at)-f.stride+1 && f.has(p, first-1) {
			first--
		}
		for last < int(at)+f.stride-1 && f.has(p, last+1) {
			last++
		}
		for start := first; start+f.stride-1 <= last; start++ {
			runs = append(runs, uint32(start))
		}
	}
	return runs
}
