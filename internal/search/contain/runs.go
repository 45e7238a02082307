package contain

// base is odd, and has no pattern in its bits.
const base = 0x9E3779B97F4A7C15

// prefixes has a hash of each beginning of a text, from the empty one on. They are
// polynomials in the words, so that one product gives the hash of any run.
type prefixes []uint64

// prefixesOf reuses the memory of p.
func prefixesOf(p prefixes, words []uint64) prefixes {
	if cap(p) <= len(words) {
		p = make(prefixes, 2*len(words)+1)
	}
	p = p[:len(words)+1]
	var hash uint64
	for i, word := range words {
		hash = (hash + word) * base
		p[i+1] = hash
	}
	return p
}

func (p prefixes) words() int { return len(p) - 1 }

// whole is the hash of all words.
func (p prefixes) whole() uint64 { return p[len(p)-1] }

// A window hashes the runs of one length.
type window struct {
	words int
	power uint64 // base to the power of words
}

func windowOf(words int) window {
	w := window{words, 1}
	for factor := uint64(base); words > 0; words /= 2 {
		if words%2 == 1 {
			w.power *= factor
		}
		factor *= factor
	}
	return w
}

// at returns the hash of the run that starts at a word. Its high bits are the best mixed.
func (w window) at(p prefixes, word int) uint64 { return p[word+w.words] - p[word]*w.power }
