package main

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/corpus"
)

func addAgreementFlags(flags *pflag.FlagSet, agree *[]string, a *corpus.Agreement) {
	flags.StringSliceVar(agree, "agree", nil,
		"`auto|none|COL[,COL]` are the columns that must agree for a drop (default auto: all but evident bookkeeping)")
	flags.StringSliceVar(&a.Disregard, "disregard", nil, "let records differ in the columns `COL[,COL]`, which --agree auto would take")
}

// setAgreement reads the value of --agree.
func setAgreement(a *corpus.Agreement, agree []string) {
	switch strings.Join(agree, ",") {
	case "", "auto":
	case "none":
		a.None = true
	default:
		a.Columns = agree
	}
}

// contentTally counts the records that only their content kept from being dropped.
type contentTally struct {
	Held     int            `json:"held"`
	ByColumn map[string]int `json:"held_by_column"` // has every column that had to agree
}

func newContentTally(columns []string) *contentTally {
	t := &contentTally{ByColumn: map[string]int{}}
	for _, name := range columns {
		t.ByColumn[name] = 0
	}
	return t
}

func (t *contentTally) count(columns []string) {
	t.Held++
	for _, name := range columns {
		t.ByColumn[name]++
	}
}

func (t *contentTally) add(other *contentTally) {
	t.Held += other.Held
	for name, held := range other.ByColumn {
		t.ByColumn[name] += held
	}
}

// sayContent says which columns had to agree, and what came of that.
func (j *dedupJob) sayContent(t *contentTally) {
	if t == nil {
		return
	}
	const mostShown = 12
	var all, counts, holding []string
	for _, name := range j.records.ContentColumns() {
		all = append(all, strconv.QuoteToGraphic(name))
		if held := t.ByColumn[name]; held > 0 {
			counts = append(counts, fmt.Sprint(all[len(all)-1], " held ", number(held)))
			holding = append(holding, name)
		}
	}
	if len(all) > mostShown {
		all = append(all[:mostShown], fmt.Sprintf("and %d more", len(all)-mostShown))
	}
	defer j.sayUnchecked()
	if t.Held == 0 {
		say("For a drop, these had to agree too: %s. They held no record.", strings.Join(all, ", "))
		return
	}
	say("For a drop, these had to agree too: %s.", strings.Join(all, ", "))
	remedy := "leave it out of --agree"
	if j.reading.Agree.Auto() {
		remedy = "pass over just that one; " + companion.ShellLine("--disregard", commaList(holding)) + " would drop them all"
	}
	say("Held %s for that alone: %s. If a column does not matter, %s.", count(t.Held, "record"), strings.Join(counts, ", "), remedy)
}

// sayUnchecked names the content that a drop for a record of the pool may lose.
func (j *dedupJob) sayUnchecked() {
	columns := content.NewColumns(j.records.ContentColumns(), j.pool.ContentColumns())
	var lacking []string
	for _, name := range j.records.ContentColumns() {
		column, _ := columns.Named(name)
		if j.pool != nil && !column.InPool {
			lacking = append(lacking, strconv.QuoteToGraphic(name))
		}
	}
	if lacking != nil {
		say("The pool has no %s, so that did not count against its records. To hold those instead, name the content with --agree.",
			strings.Join(lacking, " and no "))
	}
}

// commaList joins values as a flag takes them.
func commaList(values []string) string {
	var list strings.Builder
	w := csv.NewWriter(&list)
	_ = w.WriteAll([][]string{values}) // a Builder never fails
	return strings.TrimSuffix(list.String(), "\n")
}
