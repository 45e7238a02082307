package synthetic

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Shape is a kind of templated text, as shops, crawlers and servers make it. Unlike a
// Family it has several slots, of few values each, so that its lines have few rare shingles.
type Shape string

// The shapes.
const (
	Links     Shape = "links"
	Products  Shape = "products"
	AccessLog Shape = "access-log"
	AppLog    Shape = "app-log"
	Sums      Shape = "sums"
)

// Shapes lists them all.
var Shapes = []Shape{Links, Products, AccessLog, AppLog, Sums}

// Lines returns n lines of the shape. It needs at least 300 words, the commonest first.
func (s Shape) Lines(n int, words []string) []string {
	f := filler{random: rand.New(rand.NewPCG(1, 0)), words: words}
	line := map[Shape]func() string{
		Links:     f.link,
		Products:  f.product,
		AccessLog: f.request,
		AppLog:    f.event,
		Sums:      f.sum,
	}[s]
	lines := make([]string, n)
	for i := range lines {
		lines[i] = line()
	}
	return lines
}

// A filler fills the slots of templates.
type filler struct {
	random *rand.Rand
	words  []string
	logged int
}

func (f *filler) oneOf(values ...string) string { return values[f.random.IntN(len(values))] }
func (f *filler) word(from, to int) string      { return f.oneOf(f.words[from:to]...) }
func (f *filler) number(least, most int) int    { return least + f.random.IntN(most-least+1) }

// clock is the time of the next entry in a log that gets five a second.
func (f *filler) clock() string {
	second := f.logged / 5
	f.logged++
	return fmt.Sprintf("%02d:%02d:%02d", second/3600%24, second/60%60, second%60)
}

func (f *filler) link() string {
	return fmt.Sprintf("https://www.%s.example/%s/%s-%s-%s?ref=%d&utm_medium=%s",
		f.word(100, 130), f.word(0, 15), f.oneOf(f.words...), f.oneOf(f.words...), f.oneOf(f.words...),
		f.number(1, 999_999), f.oneOf("organic", "newsletter", "banner"))
}

func (f *filler) product() string {
	traits := []string{"Washable", "Compact", "Cordless", "Deluxe", "Extra Large", "Quick Drying", "Stackable",
		"Scratch Resistant", "Energy Saving", "Professional", "Ergonomic", "Insulated"}
	f.random.Shuffle(len(traits), func(i, j int) { traits[i], traits[j] = traits[j], traits[i] })
	brand := f.word(200, 210)
	kind := f.oneOf("Mechanical Gaming Keyboard", "Hiking Boots for Women", "HDMI Video Adapter", "Bedside Clock",
		"Cast Iron Frying Pan with Lid", "Leather Laptop Sleeve", "Fleece Jacket for Children")
	return fmt.Sprintf("%s %s%d %s, %s, %s, Set of %d",
		strings.ToUpper(brand[:1])+brand[1:], f.oneOf("E", "K", "M", "S", "V"), f.number(10, 999), kind,
		strings.Join(traits[:3], " "), f.oneOf("Grey", "Ivory", "Tan", "Sky Blue", "Olive", "Dark Red"),
		f.number(1, 12))
}

func (f *filler) request() string {
	const browser = "Mozilla/5.0 (X11; Ubuntu; Linux x86_64) AppleWebKit/537.36 Chrome/%d.0 Safari/537.36"
	return fmt.Sprintf(`%d.%d.%d.%d - - [17/Sep/2025:%s +0000] "GET /%s/%s.html HTTP/1.1" %s %d "-" "`+browser+`"`,
		f.number(1, 223), f.number(0, 255), f.number(0, 255), f.number(1, 254), f.clock(),
		f.word(0, 20), f.word(0, 300), f.oneOf("200", "200", "304", "404"), f.number(100, 99_999), f.number(120, 135))
}

func (f *filler) event() string {
	account := f.number(1, 99_999)
	took := f.number(1, 3000)
	host := fmt.Sprintf("%d.%d", f.number(0, 255), f.number(0, 255))
	message := f.oneOf(
		fmt.Sprintf("INFO handled request verb=POST route=/api/v2/accounts/%d code=201 elapsed=%dms", account, took),
		fmt.Sprintf("WARN lock on table invoices held %dms by account %d", took, account),
		fmt.Sprintf("ERROR cache at 10.1.%s:6379 timed out, attempt %d", host, f.number(1, 5)),
		fmt.Sprintf("INFO account %d signed out from 172.16.%s", account, host),
	)
	return fmt.Sprintf("2025-09-17 %s.%03d %s", f.clock(), f.number(0, 999), message)
}

func (f *filler) sum() string {
	name := f.oneOf("Ann", "Luis", "Priya", "Jun", "Omar")
	things := f.oneOf("stamps", "cookies", "shells", "coins")
	a := f.number(1, 999)
	b := f.number(1, 999)
	return f.oneOf(
		fmt.Sprintf("%s owns %d %s and finds %d more. How many %[3]s does %[1]s own then?", name, a, things, b),
		fmt.Sprintf("Find y if %dy - %d = %d", f.number(2, 99), a, b),
		fmt.Sprintf("A pump moves %d litres in %d minutes. What is its rate of flow?",
			f.number(10, 9999), f.number(2, 99)),
	)
}
