package xlsx

import "strings"

// Where a formula wants one value and is given a range of several rows, it takes
// the cell in its own row ("implicit intersection"). Only array formulas do not.

// argumentKinds has a letter for each argument of the functions that are known to
// take several rows: v for one value, r for a range, and a for a range or a
// calculation with ranges. The last two letters repeat.
var argumentKinds = byFunction(map[string]string{
	"rr": "SUM COUNT COUNTA COUNTBLANK AVERAGE AVERAGEA MIN MINA MAX MAXA MEDIAN MODE MODE.SNGL PRODUCT SUMSQ " +
		"STDEV STDEVP STDEV.S STDEV.P VAR VARP VAR.S VAR.P AND OR XOR CONCAT ROWS COLUMNS",
	"rv": "COUNTIF COUNTIFS LARGE SMALL PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC " +
		"PERCENTRANK PERCENTRANK.INC",

	"rvv":   "INDEX",
	"rvr":   "SUMIF AVERAGEIF",
	"rrv":   "SUMIFS AVERAGEIFS MINIFS MAXIFS", //nolint:misspell // a function's name
	"vrr":   "SUBTOTAL NPV",
	"vrvv":  "VLOOKUP HLOOKUP MATCH XMATCH RANK RANK.EQ RANK.AVG",
	"vvrr":  "TEXTJOIN AGGREGATE NETWORKDAYS WORKDAY",
	"vvvr":  "NETWORKDAYS.INTL WORKDAY.INTL",
	"vrrvv": "XLOOKUP",
	"aa":    "SUMPRODUCT MMULT CORREL SLOPE INTERCEPT",
	"vaa":   "LOOKUP",
})

func byFunction(lists map[string]string) map[string]string {
	kinds := map[string]string{}
	for letters, functions := range lists {
		for function := range strings.FieldsSeq(functions) {
			kinds[function] = letters
		}
	}
	return kinds
}

// A call is an open bracket in a formula, and what has been read in it.
type call struct {
	function string // "" for a plain bracket
	argument int    // the one being read, from 0
	size     int    // how many tokens and inner brackets that argument has
	last     string // the last of those tokens
	ranges   effect // of the ranges in that argument
	result   effect // of the ranges so far that stand where one value is wanted
	isTall   bool   // the function gives a range of several rows
}

// calls follows the brackets of a formula, to find the ranges that stand where
// one value is wanted. The first is the formula itself.
type calls []call

// read takes the next token, and the effect of the range that it stands for, if any.
func (open calls) read(tokens []token, i int, ranges effect) calls {
	c, t := &open[len(open)-1], tokens[i]
	switch {
	case t.kind == functionToken || strings.TrimSpace(t.text) == "":
	case t.text == "(" || t.text == "{":
		c.size++
		return append(open, call{function: tokens[max(i-1, 0)].function()})
	case t.text == ",":
		c.endArgument()
	case (t.text == ")" || t.text == "}") && len(open) > 1:
		c.end(&open[len(open)-2])
		return open[:len(open)-1]
	case t.text == ":": // as in A2:INDEX(...), where both ends make one range
		c.size--
		c.ranges |= spans
	default:
		c.size++
		c.last = t.text
		c.ranges |= ranges
	}
	return open
}

func (c *call) endArgument() {
	kind := byte('v')
	if kinds := argumentKinds[c.function]; kinds != "" {
		kind = kinds[min(c.argument, len(kinds)-2+(c.argument+len(kinds))%2)]
	}
	if kind == 'v' || kind == 'r' && c.size > 1 {
		c.result |= c.ranges
	}
	isOnly := func(text string) bool { return c.size == 1 && c.last == text }
	isColumn := c.function == "INDEX" && c.argument == 1 && (c.size == 0 || isOnly("0"))
	hasHeight := c.function == "OFFSET" && c.argument == 3 && c.size > 0 && !isOnly("1")
	c.isTall = c.isTall || isColumn || hasHeight
	c.argument++
	c.size, c.ranges = 0, 0
}

func (c *call) end(outer *call) {
	if c.function == "" && c.argument == 0 { // which only groups, so the outer call decides
		outer.size += c.size - 1
		outer.ranges |= c.ranges
	} else {
		c.endArgument()
	}
	outer.result |= c.result
	if c.isTall {
		outer.ranges |= spans
	}
}

// spanOf returns the effect of a range of several rows, which may be on the edited sheet.
func spanOf(isOnOwn bool) effect {
	if isOnOwn {
		return spans
	}
	return spans | pairs
}

// inCell returns the effect on a cell, given that on the text of its formula.
func (f *formula) inCell(total effect) effect {
	switch {
	case !total.has(spans):
		return total
	case f.isArray:
		return total &^ (spans | pairs)
	}
	return total | asksRow
}
