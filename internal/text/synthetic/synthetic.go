// Package synthetic makes up corpora for benchmarks and tests.
package synthetic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

func han(random *rand.Rand, n int) string {
	const first, count = 0x4E00, 0x9FA5 - 0x4E00
	runes := make([]rune, n)
	for i := range runes {
		runes[i] = first + random.Int32N(count)
	}
	return string(runes)
}

// Questions returns n lines of made-up Chinese. As in real pools, a few words
// are everywhere, and one line in five is a copy or a variant of an earlier one.
func Questions(n int, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	vocabulary := make([]string, 30_000)
	for i := range vocabulary {
		vocabulary[i] = han(random, 1+random.IntN(3))
	}
	zipf := rand.NewZipf(random, 1.1, 4, uint64(len(vocabulary)-1))
	word := func() string { return vocabulary[zipf.Uint64()] }

	questions, texts := make([][]string, n), make([]string, n)
	for i := range questions {
		switch kind := random.IntN(10); {
		case i > 0 && kind == 0:
			questions[i] = questions[random.IntN(i)]
		case i > 0 && kind == 1:
			questions[i] = slices.Clone(questions[random.IntN(i)])
			questions[i][random.IntN(len(questions[i]))] = word()
		default:
			for range 3 + random.IntN(12) {
				questions[i] = append(questions[i], word())
			}
		}
		texts[i] = strings.Join(questions[i], "") + "？"[:3*random.IntN(2)]
	}
	return texts
}

// Documents returns n lines of a few hundred made-up words. One in four is an
// earlier one with up to seven words changed, so some fall on each side of 0.8.
func Documents(n int, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	word := func() string { return strconv.FormatUint(random.Uint64N(40_000), 36) }
	texts := make([]string, n)
	for i := range texts {
		var words []string
		if i > 0 && random.IntN(4) == 0 {
			words = strings.Fields(texts[random.IntN(i)])
			for range random.IntN(8) {
				words[random.IntN(len(words))] = word()
			}
		} else {
			for range 150 + random.IntN(300) {
				words = append(words, word())
			}
		}
		texts[i] = strings.Join(words, " ")
	}
	return texts
}

// Mutants are edits of a few templates, over a vocabulary that is rich in
// numbers, negations and spelling.
func Mutants(random *rand.Rand, n, templates, length, edits int) []string {
	vocabulary := strings.Split("花|呗|贝|唄|的|<br>|怎么|如何|呀|请问|还|款|额|度|提|高|账|单|不|没|1|2|三|？|，| |pay |Fee |not |Ｘ|👍|\u200b",
		"|")
	word := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	bases := make([][]string, templates)
	for i := range bases {
		for range length/2 + random.IntN(length) {
			bases[i] = append(bases[i], word())
		}
	}
	texts := make([]string, n)
	for i := range texts {
		words := slices.Clone(bases[random.IntN(templates)])
		for range random.IntN(edits + 1) {
			switch at := random.IntN(len(words) + 1); {
			case at == len(words) || random.IntN(2) == 0:
				words = slices.Insert(words, at, word())
			case random.IntN(2) == 0:
				words = slices.Delete(words, at, at+1)
			default:
				words[0], words[at] = words[at], words[0]
			}
		}
		texts[i] = framed(random, strings.Join(words, ""))
	}
	return texts
}

// frames hold a number, options or an entity. Those of a row have one fold, but a mark changes their wording.
var frames = [][]string{
	{"1.%s", "1:%s", "1%s", "2、%s"},
	{"%s？A.甲 B.乙", "%s A:甲 B:乙", "%s？A.甲B.乙", "%s？A.乙 B.甲"},
	{"%s&amp;", "%s&amp"},
}

// framed puts one text in four into a frame.
func framed(random *rand.Rand, text string) string {
	if random.IntN(4) > 0 {
		return text
	}
	row := frames[random.IntN(len(frames))]
	return fmt.Sprintf(row[random.IntN(len(row))], text)
}

// Family is a kind of corpus whose lines all come from one template.
type Family string

// The families.
const (
	Copies      Family = "copies"       // the template itself
	Endings     Family = "endings"      // two more characters: all match
	Numbered    Family = "numbered"     // an order number: all conflict
	NearMisses  Family = "near-misses"  // eight more characters: all just fail to match
	LongNumbers Family = "long-numbers" // eighteen random digits: near misses with no rare shingle
)

// Lines returns n members of the family.
func (f Family) Lines(n int) []string {
	const template = "请问我在你们商城购买的那件商品什么时候才能安排发货"
	random := rand.New(rand.NewPCG(1, 0))
	lines := make([]string, n)
	for i := range lines {
		switch f {
		case Copies:
			lines[i] = template
		case Endings:
			lines[i] = template + string([]rune{0x4E00 + rune(i/500), 0x6000 + rune(i%500)})
		case Numbered:
			lines[i] = fmt.Sprintf("%s%08d", template, i*7919%100_000_000)
		case LongNumbers:
			lines[i] = fmt.Sprintf("%s%018d", template, random.Int64N(1e18))
		case NearMisses:
			lines[i] = template + han(random, 8)
		}
	}
	return lines
}
