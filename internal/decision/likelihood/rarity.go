package likelihood

import (
	"math/bits"
	"strings"
	"sync"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Rarity says in how many of a sample of the texts each word stands. A report's companion holds it.
type Rarity struct {
	Texts int `json:"texts"`
	// Counts goes by the high half of a word's normalize.Text.WordHashes. It lacks the words of just one text.
	Counts map[uint32]int32 `json:"counts"`

	once   sync.Once
	byWord []commonWord // a hash table, since every word of every held pair is looked up
}

type commonWord struct {
	key        uint32
	isUsed     bool
	commonness float64 // from 0 to 1
}

const mostOfAText = 1 << 11 // bytes

// A Counter makes a Rarity.
type Counter struct {
	normalizer *normalize.Normalizer
	form       normalize.Text
	texts      int32
	words      map[uint32]wordCount
}

type wordCount struct{ texts, lastText int32 }

// NewCounter returns one that reads texts as the source does.
func NewCounter(reading *record.Source) *Counter {
	return &Counter{normalizer: reading.NewNormalizer(reading.Normalize), words: map[uint32]wordCount{}}
}

// Add counts the words of a text, or of the start of a long one.
func (c *Counter) Add(text string) {
	if len(text) > mostOfAText {
		text = strings.ToValidUTF8(text[:mostOfAText], "")
	}
	c.texts++
	c.form, _ = c.normalizer.Text(c.form, text) // the run has read it
	for word := range c.form.WordHashes() {
		count := c.words[keyOf(word)]
		if count.lastText != c.texts {
			c.words[keyOf(word)] = wordCount{count.texts + 1, c.texts}
		}
	}
}

// Rarity returns the counts so far.
func (c *Counter) Rarity() *Rarity {
	r := &Rarity{Texts: int(c.texts), Counts: map[uint32]int32{}}
	for key, count := range c.words {
		if count.texts > 1 {
			r.Counts[key] = count.texts
		}
	}
	return r
}

func keyOf(word uint64) uint32 { return uint32(word >> 32) }

// of is near 0 for a word that every text has, and 1 for one that a single text has.
func (r *Rarity) of(word uint64) float64 {
	r.once.Do(r.fillTable)
	return 1 - r.slotOf(keyOf(word)).commonness
}

func (r *Rarity) fillTable() {
	const few = 8 // keeps a handful of texts from making each word common
	all := log2(float64(r.Texts + few))
	r.byWord = make([]commonWord, 2<<bits.Len(uint(len(r.Counts))))
	for key, count := range r.Counts {
		*r.slotOf(key) = commonWord{key, true, log2(float64(max(count, 1))) / all}
	}
}

func (r *Rarity) slotOf(key uint32) *commonWord {
	for at := key; ; at++ {
		if slot := &r.byWord[at&uint32(len(r.byWord)-1)]; !slot.isUsed || slot.key == key {
			return slot
		}
	}
}
