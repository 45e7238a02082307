package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/index"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// Index holds a pool in memory, and says at once what [Dedup] would make of one more record,
// were the pool its Options.Against. It is safe for concurrent use.
//
// A record's ID is its index among the texts that the Index was built from. Added records
// get the numbers that follow, and no number is used twice.
type Index struct {
	pool        *index.Index
	settings    Settings
	columnNames []string
	columns     *content.Columns
}

// Match is a record of an [Index] that another would be dropped for, or held against.
//
//	ID         int
//	Text       string
//	Verdict    Verdict // of this very pair
//	Reason     string  // for the verdict, in plain English
//	Similarity float64 // exact
//	Dropped    bool    // the other record would be dropped for it, or else held
//	Decided    bool    // dropped by a decision, whatever the verdict
type Match = index.Match

// NewIndex copies the texts, which may be nil, into an index. If they are a [Table], its
// ContentColumns are those of the index.
//
// The texts decide the preset Auto for good, and without any it is Question. The search is always
// exact, so Method, Recall, Bands, Rows and Seed have no effect. Nor have Priority, OnlyAgainst, Audit and
// Progress. Against must be nil.
func NewIndex(ctx context.Context, texts Texts, opts Options) (*Index, error) {
	if opts.Against != nil {
		return nil, &OptionError{Option: "against", Problem: "has no meaning for an index, whose texts are the pool"}
	}
	if texts == nil {
		texts = Slice{}
	}
	if texts.Len() > MaxTexts {
		return nil, fmt.Errorf("%d texts are more than the %d that an index takes", texts.Len(), MaxTexts)
	}
	opts.Method, opts.Recall = Exact, 0
	opts.Bands, opts.Rows = 0, 0
	spec := pipeline.Spec(opts)
	settings, err := spec.Settle(texts)
	if err != nil {
		return nil, err
	}
	plan := pipeline.Plan{Settings: settings}
	plan.AssumeBanding()
	x := &Index{settings: plan.Settings, columnNames: slices.Clone(columnsOf(texts))}
	x.columns = content.NewColumns(x.columnNames, x.columnNames)
	source := spec.Reading(settings).Of(texts, texts.Len(), settings.Threads)
	source.Columns = x.columns
	source.Wording.HasOptions = hasOptions(texts)
	x.pool, err = index.New(ctx, plan, source, opts.Decisions)
	if bad, ok := errors.AsType[*record.TextError](err); ok {
		return nil, &TextError{Index: bad.Record, Err: bad.Err}
	}
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Len returns how many records the index has now.
func (x *Index) Len() int { return x.pool.Len() }

// Settings returns the options in force.
func (x *Index) Settings() Settings { return x.settings }

// ContentColumns names the columns in which a record may have content.
func (x *Index) ContentColumns() []string { return slices.Clone(x.columnNames) }

// Validate returns the error that the other methods would give for a record: its text is
// not UTF-8, or it has content in a column that the index lacks, and could not compare.
func (x *Index) Validate(r Record) error {
	if !utf8.ValidString(r.Text) {
		return errors.New("the text is not valid UTF-8; decode it first")
	}
	for name := range r.Content.All() {
		_, counts := x.columns.Named(name)
		switch {
		case counts:
		case len(x.columnNames) == 0:
			return fmt.Errorf("the pool has no content columns; leave out %q, or name it as a column that must agree",
				name)
		default:
			return fmt.Errorf("the pool has no content column %q; leave it out, or use one of: %s",
				name, strings.Join(x.columnNames, ", "))
		}
	}
	return nil
}

// Match returns the match that Dedup would find for a record, if any.
func (x *Index) Match(ctx context.Context, r Record) (m Match, found bool, err error) {
	matches, err := x.Closest(ctx, r, 1)
	if len(matches) == 0 {
		return Match{}, false, err
	}
	return matches[0], true, nil
}

// Closest returns up to n matches: first that of [Index.Match], and then each time the one that it would
// give without those before. Records with the very same text and content are listed once.
func (x *Index) Closest(ctx context.Context, r Record, n int) ([]Match, error) {
	err := x.Validate(r)
	if err != nil {
		return nil, err
	}
	return x.pool.Closest(ctx, r.internal(), n)
}

// Add puts a record at the end of the pool, whatever it matches, and returns its ID. Now and
// then it builds some of the tables again; other changes wait for that, but matches do not.
func (x *Index) Add(r Record) (id int, err error) {
	err = x.Validate(r)
	if err != nil {
		return -1, err
	}
	return x.pool.Add(r.internal())
}

// Admission says which records [Index.CheckAndAdd] adds.
type Admission int

// The admissions.
const (
	UnlessMatched Admission = iota // those that Dedup would neither drop nor hold
	UnlessDropped                  // those that it would hold too
)

// Checked is the result of [Index.CheckAndAdd].
type Checked struct {
	Added bool
	ID    int    // of the record, or -1 if it was not added
	Match *Match // nil if it has none
}

// CheckAndAdd is Match and then Add, in one step that no other change can come into.
// Of many concurrent calls with one record, at most one adds it, unless its text is empty.
func (x *Index) CheckAndAdd(ctx context.Context, r Record, a Admission) (Checked, error) {
	err := x.Validate(r)
	if err != nil {
		return Checked{ID: -1}, err
	}
	id, matches, err := x.pool.AddIf(ctx, r.internal(), func(matches []Match) bool {
		return len(matches) == 0 || a == UnlessDropped && !matches[0].Dropped
	})
	checked := Checked{Added: id >= 0, ID: id}
	if len(matches) > 0 {
		checked.Match = &matches[0]
	}
	return checked, err
}

// Remove takes a record out, and reports whether it was there. Its text stays in memory as long as the index.
func (x *Index) Remove(id int) bool { return x.pool.Remove(id) }

func (r Record) internal() record.Record { return record.Record{Text: r.Text, Content: r.Content} }
