// Package companion keeps, beside a report, what the report cannot be trusted
// to: the full texts, and the settings of the run.
//
// The file is JSON Lines: a header, an array for each row of the report, one for each
// bystander, the rarity of words, and then a note for each import from a spreadsheet.
//
//	{"version":3,"rows":3,"bystanders":1,"command":["dedup","pool.txt","-o","clean.txt"],…}
//	["3","1","same",1,"dropped",2,0,"花呗怎么还"]
//	["4","1","similar",0.8,"held",3,0,"花呗怎么还款","花呗怎么还"]
//	["7","1","conflict",1,"held",6,0,"花呗怎么还","花呗怎么还",{"答案":"自动扣款"},{"答案":"手动还"}]
//	["9",8,"花呗怎么还款啊"]
//	{"texts":9,"counts":{"1203…":4,…}}
//	{"sheet_hash":"8120…","judgements":{"1":"different"}}
//
// A row is the id, the match's id, the verdict, the similarity, what became of the record,
// both positions, its text, and the match's text unless that is the same. What became
// of it is held, dropped or decided, with ":pool" added if the match is of --against.
// If either record has content, both texts are there, and then both contents.
// A bystander is its id, its position, its text, and any content.
//
// Version 2 had no positions, bystanders, rarity or search, and version 1 no content either.
package companion

import (
	"strings"
	"time"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/record"
)

const (
	searchVersion = 3 // the first from which a review can repeat the run
	version       = searchVersion
)

// The endings of a companion's name, and of a decisions file's by default.
const (
	Suffix          = ".neardup"
	DecisionsSuffix = ".decisions.jsonl"
)

// Header describes the run.
type Header struct {
	Command    []string `json:"command"`          // dedup's arguments, without the program, --decisions and --dry-run
	Directory  string   `json:"directory"`        // where it ran
	Decisions  string   `json:"decisions"`        // the --decisions path as given, or ""
	Inputs     []string `json:"inputs,omitempty"` // as they were named, with those of --against
	Records    int      `json:"records"`
	Preset     string   `json:"preset"`
	Shingle    string   `json:"shingle"`
	Threshold  float64  `json:"threshold"`
	Verbatim   bool     `json:"verbatim"`
	Ignore     []string `json:"ignore,omitempty"`
	Text       []string `json:"text,omitempty"` // the names of the compared columns
	HasOptions bool     `json:"has_options,omitzero"`
	// The content columns of the inputs, and of the pool.
	Agree        []string `json:"agree,omitempty"`
	AgainstAgree []string `json:"against_agree,omitempty"`
	Search       *Search  `json:"search,omitzero"` // nil in earlier versions
	// ReportHash is the xxhash of the report as it was written. It spares the
	// next run from searching an untouched report for decisions.
	ReportHash uint64 `json:"report_hash,string"`
}

// DecisionsPath returns, as seen from the current directory, the file that takes
// a report's decisions by default: the run's own, or else one beside the report.
func (h *Header) DecisionsPath(reportPath string) string {
	if h.Decisions == "" {
		return strings.TrimSuffix(withoutExtension(reportPath), ".report") + DecisionsSuffix
	}
	return h.pathOf(h.Decisions)
}

type firstLine struct {
	Version    int `json:"version"`
	Rows       int `json:"rows"`
	Bystanders int `json:"bystanders"`
	Header
}

// Decision applies a judgement, or report.NewRecord, to a row.
func (h *Header) Decision(r *report.Entry, j decision.Judgement) decision.Decision {
	match, own := r.Records()
	d := decision.Decision{Judgement: j}
	switch {
	case j == report.NewRecord:
		d.Judgement, d.OnRecord = decision.Different, true
		match, own = own, match // such a decision is on its first text
	case j == decision.Same && r.Verdict != verdict.Same:
		d.Keep = decision.KeepA
	}
	d.A, d.B = match.Text, own.Text
	if len(h.Agree) > 0 {
		d.ContentA, d.ContentB, d.WithContent = match.Content, own.Content, true
	}
	return d
}

// Record is one of the run's, with its names.
type Record struct {
	record.Record
	ID       string
	Position int
}

// File is a whole companion.
type File struct {
	Header
	Version    int
	Rows       []report.Entry
	Bystanders []Record
	Rarity     *likelihood.Rarity // nil in earlier versions
	Imports    []Import
	Path       string
	Written    time.Time // by dedup; an import does not change it
}
