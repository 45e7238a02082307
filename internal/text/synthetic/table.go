package synthetic

import "math/rand/v2"

// Row is a record of a generated table.
type Row struct {
	Text  string
	Cells map[string]string // by column, as they are spelled
	Means map[string]int    // for each filled cell, a number that its spellings share
}

// ContentColumns are those of a Table. The last is of no well-known name.
var ContentColumns = []string{"answer", "picture", "zeta"}

// meanings lists values that all say different things, each in its spellings.
var meanings = [][]string{
	{"A", "Ａ", " A"},
	{"B", "B."},
	{"在订单页申请", "在订单页申请。", "在订单页 申请"},
	{"1.5", "１．５"},
	{"15"},
	{"img/a.png"},
	{"img/A.png"},
	{"No, refund needed", "No, refund needed."},
	{"No refund needed"},
}

// Table gives texts some content, of so few values that cells often agree, and often empty.
func Table(random *rand.Rand, texts []string) []Row {
	rows := make([]Row, len(texts))
	values, first := 1+random.IntN(4), random.IntN(len(meanings))
	for i, text := range texts {
		rows[i] = Row{text, map[string]string{}, map[string]int{}}
		for _, column := range ContentColumns {
			if random.IntN(3) == 0 {
				continue
			}
			meaning := (first + random.IntN(values)) % len(meanings)
			rows[i].Cells[column] = meanings[meaning][random.IntN(len(meanings[meaning]))]
			rows[i].Means[column] = meaning
		}
	}
	return rows
}
