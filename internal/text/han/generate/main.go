// Command generate makes the table of package han from the Unihan database, as
// Debian's package unicode-data installs it.
//
//	generate FOLDER TABLE
package main

import (
	"bufio"
	"compress/bzip2"
	"encoding/binary"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/neardup/neardup/internal/text/han"
)

// database has the values of each field, by character.
type database map[string]map[rune][]string

func main() {
	if len(os.Args) != 3 {
		log.Fatal("give the folder of the Unihan files, and the table to write")
	}
	unihan := database{}
	for _, part := range []string{"Variants", "Readings", "IRGSources"} {
		if err := unihan.read(filepath.Join(os.Args[1], "Unihan_"+part+".txt.bz2")); err != nil {
			log.Fatal(err)
		}
	}
	var table []byte
	syllables := map[string]uint16{"": 0}
	for r := rune(han.First); r <= han.Last; r++ {
		sound := unihan.sound(r)
		if _, met := syllables[sound]; !met {
			syllables[sound] = uint16(len(syllables))
		}
		table = binary.LittleEndian.AppendUint16(table, uint16(unihan.simplest(r)))
		table = binary.LittleEndian.AppendUint16(table, syllables[sound]|unihan.flags(r))
	}
	if err := os.WriteFile(os.Args[2], table, 0o666); err != nil {
		log.Fatal(err)
	}
}

func (d database) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(bzip2.NewReader(file))
	for lines.Scan() {
		words := strings.Fields(lines.Text())
		if len(words) < 3 || words[0] == "#" {
			continue
		}
		if d[words[1]] == nil {
			d[words[1]] = map[rune][]string{}
		}
		d[words[1]][character(words[0])] = words[2:]
	}
	return lines.Err()
}

// character reads a value such as U+88CF<kMatthews.
func character(value string) rune {
	digits, _, _ := strings.Cut(strings.TrimPrefix(value, "U+"), "<")
	code, _ := strconv.ParseInt(digits, 16, 32)
	return rune(code)
}

// simplest follows simplified to its end, so that the table need be applied only once.
func (d database) simplest(r rune) rune {
	const longestChain = 4
	for range longestChain {
		r = d.simplified(r)
	}
	return r
}

func (d database) simplified(r rune) rune {
	if simple := d.listed(r); simple != r {
		return simple
	}
	// Unihan gives some common forms, such as 裏 and 爲, only as variants of another.
	if !d.isIn(r, "G1-") && !d.isIn(r, "GE-") || d["kTraditionalVariant"][r] != nil {
		return r
	}
	for _, value := range append(d["kZVariant"][r], d["kSemanticVariant"][r]...) {
		other := character(value)
		if (d.listed(other) != other || d.isIn(other, "G0-")) && d.sound(other) == d.sound(r) {
			return d.listed(other)
		}
	}
	return r
}

func (d database) flags(r rune) uint16 {
	isItself := func(value string) bool { return character(value) == r }
	if d.simplest(r) != r && (d.isIn(r, "G0-") || slices.ContainsFunc(d["kSimplifiedVariant"][r], isItself)) {
		return han.AlsoSimplified
	}
	return 0
}

// listed returns the first other character within the table that Unihan calls a simplified form.
func (d database) listed(r rune) rune {
	for _, value := range d["kSimplifiedVariant"][r] {
		if simple := character(value); simple != r && han.First <= simple && simple <= han.Last {
			return simple
		}
	}
	return r
}

// isIn tells a character's source in China: G0 is the simplified standard, and G1 and GE have traditional forms.
func (d database) isIn(r rune, source string) bool {
	sources := d["kIRG_GSource"][r]
	return len(sources) > 0 && strings.HasPrefix(sources[0], source)
}

// sound is the first reading in pinyin, without the tone. The dots of ü stay.
func (d database) sound(r rune) string {
	readings := d["kMandarin"][r]
	if readings == nil {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) && r != '\u0308' {
			return -1
		}
		return r
	}, norm.NFD.String(readings[0]))
}
