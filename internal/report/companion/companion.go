// Package companion keeps, beside a report, what the report cannot be trusted
// to: the full texts, and the settings of the run.
//
// The file is JSON Lines: a header, an array for each row of the report, and
// then a note for each import from a spreadsheet.
//
//	{"version":2,"rows":2,"command":["dedup","pool.txt","-o","clean.txt"],…}
//	["3","1","same",1,"dropped","花呗怎么还"]
//	["4","1","similar",0.75,"held","花呗怎么还款","花呗怎么还"]
//	["7","1","conflict",1,"held","花呗怎么还","花呗怎么还",{"答案":"自动扣款"},{"答案":"手动还"}]
//	{"sheet_hash":"8120…","judgements":{"1":"different"}}
//
// A row is the id, the match's id, the verdict, the similarity, what became of
// the record, its text, and the match's text unless that is the same. What became
// of it is held, dropped or decided, with ":pool" added if the match is of --against.
// If either record has content, both texts are there, and then both contents.
// Version 1 had no content.
package companion

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

const version = 2

// The endings of a companion's name, and of a decisions file's by default.
const (
	Suffix          = ".neardup"
	DecisionsSuffix = ".decisions.jsonl"
)

// Header describes the run.
type Header struct {
	Command   []string `json:"command"`   // dedup's arguments, without the program name, --decisions and --dry-run
	Directory string   `json:"directory"` // where it ran
	Decisions string   `json:"decisions"` // the --decisions path as given, or ""
	Records   int      `json:"records"`
	Preset    string   `json:"preset"`
	Shingle   string   `json:"shingle"`
	Threshold float64  `json:"threshold"`
	Verbatim  bool     `json:"verbatim"`
	Ignore    []string `json:"ignore,omitempty"`
	// The content columns of the inputs, and of the pool.
	Agree        []string `json:"agree,omitempty"`
	AgainstAgree []string `json:"against_agree,omitempty"`
	// ReportHash is the xxhash of the report as it was written. It spares the
	// next run from searching an untouched report for decisions.
	ReportHash uint64 `json:"report_hash,string"`
}

// Reading returns how the run read its records, as far as a pair of them needs.
// The user's own wording rules are not kept.
func (h *Header) Reading() (*record.Source, error) {
	var spec pipeline.Spec
	for _, source := range h.Ignore {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, err
		}
		spec.Ignore = append(spec.Ignore, pattern)
	}
	reading := spec.Reading(pipeline.Settings{
		Verbatim: h.Verbatim,
		Shingle:  shingle.Spec{Words: true, K: 1},
		Kernel:   asm.Best(),
	})
	reading.Columns = content.NewColumns(h.Agree, h.AgainstAgree)
	return &reading, nil
}

// DecisionsPath returns, as seen from the current directory, the file that takes
// a report's decisions by default: the run's own, or else one beside the report.
func (h *Header) DecisionsPath(reportPath string) string {
	switch here, _ := os.Getwd(); {
	case h.Decisions == "":
		return strings.TrimSuffix(strings.TrimSuffix(reportPath, filepath.Ext(reportPath)), ".report") + DecisionsSuffix
	case filepath.IsAbs(h.Decisions) || here == h.Directory:
		return h.Decisions
	}
	return filepath.Join(h.Directory, h.Decisions)
}

type firstLine struct {
	Version int `json:"version"`
	Rows    int `json:"rows"`
	Header
}

// Decision applies a judgement to a row. A is the match, and B the record.
func (h *Header) Decision(r *report.Entry, j decision.Judgement) decision.Decision {
	d := decision.Decision{A: r.MatchText, B: r.Text, Judgement: j}
	if len(h.Agree) > 0 {
		d.ContentA, d.ContentB, d.WithContent = r.MatchContent, r.Content, true
	}
	if j == decision.Same && r.Verdict != verdict.Same {
		d.Keep = decision.KeepA
	}
	return d
}

// File is a whole companion.
type File struct {
	Header
	Version int
	Rows    []report.Entry
	Imports []Import
	Path    string
	Written time.Time // by dedup; an import does not change it
}

// PathOf names the companion that is written with a report.
func PathOf(reportPath string) string { return reportPath + Suffix }

// OtherFormats lists the names that a report gets if saved in another format.
func OtherFormats(reportPath string) (paths []string) {
	extension := filepath.Ext(reportPath)
	for _, format := range report.Formats {
		if other := "." + string(format); other != extension {
			paths = append(paths, strings.TrimSuffix(reportPath, extension)+other)
		}
	}
	return paths
}

// Find returns the path of the report's own companion, or else of the latest
// one written with a report of that name in another format. The info is nil if
// there is none.
func Find(reportPath string) (path string, info os.FileInfo) {
	path = PathOf(reportPath)
	if info, err := os.Stat(path); err == nil {
		return path, info
	}
	for _, other := range OtherFormats(reportPath) {
		if found, err := os.Stat(PathOf(other)); err == nil && (info == nil || found.ModTime().After(info.ModTime())) {
			path, info = PathOf(other), found
		}
	}
	return path, info
}
