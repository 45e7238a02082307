package corpus

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/rank"
	"github.com/neardup/neardup/internal/corpus/source"
)

func readTask(part int) work.Task { return work.Task{Stage: "read", Index: part} }

// list spools the inputs, and returns the listing as another process would get it.
func list(in *Inputs, folder *work.Folder) (*Listing, error) {
	sent, err := in.Spool(context.Background(), folder, 3)
	if err != nil {
		return nil, err
	}
	var wire bytes.Buffer
	l := new(Listing)
	if err := errors.Join(gob.NewEncoder(&wire).Encode(sent), gob.NewDecoder(&wire).Decode(l)); err != nil || l.Pin() != sent.Pin() {
		return nil, errors.Join(errors.New("the listing did not arrive"), err)
	}
	return l, nil
}

// storeAll runs all tasks of a listing.
func storeAll(l *Listing, room spill.Room) (*Stored, error) {
	tasks := Tasks{readTask, func(split int) work.Task { return work.Task{Stage: "reread", Index: split} }}
	run := func(task work.Task, store func(w *work.Writer) error) error {
		room.Folder.Discard(task)
		w, err := room.Folder.Create(task)
		if err != nil {
			return err
		}
		defer w.Close()
		return store(w)
	}
	for part := range l.Parts() {
		if err := run(tasks.Read(part), func(w *work.Writer) error { return l.Store(context.Background(), room, part, w) }); err != nil {
			return nil, err
		}
	}
	for split := range l.Splits() {
		if err := run(tasks.Reread(split), func(w *work.Writer) error { return l.StoreAgain(context.Background(), room, tasks, split, w) }); err != nil {
			return nil, err
		}
	}
	return l.Open(room, tasks)
}

// readTwice reads the inputs into memory, and then again as tasks do. It panics
// if the two differ in anything, so that no test can take that for an expected error.
func readTwice(in *Inputs) (*Loaded, error) {
	c, readErr := in.Read(context.Background(), 0)
	dir, err := os.MkdirTemp("", "twin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	folder, err := work.Claim(dir)
	if err != nil {
		panic(err)
	}
	defer folder.Close()

	var twin *Stored
	l, err := list(in, folder)
	if err == nil {
		l.PartBytes = batch.TargetBytes * 2 / 3 // so that some files are split, and some of their portions are empty
		twin, err = storeAll(l, spill.Room{Folder: folder, Bytes: 1 << 40, Threads: 3})
	}
	want, got := describe(c, readErr), describe(twin, err)
	for i := range want {
		if got[i] != want[i] {
			panic(fmt.Sprintf("in item %d, the stored corpus has\n%.500q\nand the one in memory\n%.500q", i, got[i], want[i]))
		}
	}
	return c, readErr
}

// eitherCorpus is a Loaded or a Stored.
type eitherCorpus interface{ common() *Corpus }

func (c *Loaded) common() *Corpus { return c.Corpus }
func (s *Stored) common() *Corpus { return s.Corpus }

// describe lists all that a caller can learn from a corpus.
func describe(either eitherCorpus, err error) (all []string) {
	add := func(values ...any) { all = append(all, fmt.Sprintln(values...)) }
	add(err, errors.As(err, new(*option.UsageError)))
	if err != nil {
		return all
	}
	c, ctx := either.common(), context.Background()
	add(c.Len(), c.Malformed(), c.RecordsIn(0), c.Mismatch(c), c.Unchanged(), c.CheckNames(ctx, addedNames))
	add(c.Lengths())
	add(c.ContentColumns())
	add(c.Notes(ctx))

	for i := 0; i < c.Len(); i = 4*i + 1 {
		add(c.place(i))
	}
	for _, n := range []int{1, 3, 1000} {
		add(spell(c, everyNth(c, n)))
	}

	var ranks []rank.Measure
	if err := c.eachRank(ctx, 1, func(record int, coarse float64, fine int64) error {
		ranks = append(ranks[:record], rank.Measure{Coarse: coarse, Fine: fine})
		return nil
	}); err != nil {
		add(err)
	} else {
		add(ranks[:min(len(ranks), 1000)])
	}

	whole, selection := Target{Path: source.Stdio, To: len(c.files)}, selecting(func(i int) bool { return i%3 > 0 }, addedValues)
	if slices.ContainsFunc(c.files, func(f *batch.File) bool { return f.Kind != c.files[0].Kind || !formatNamed(f.Kind.Name).Joins }) {
		whole.From = whole.To - 1
	}
	add(c.Omits(whole, selection))
	for _, write := range []func(w io.Writer) error{
		func(w io.Writer) error { return c.WriteSelected(ctx, whole, w, selection, true) },
		func(w io.Writer) error { return c.WriteSelected(ctx, whole, w, selection, false) },
		func(w io.Writer) error { return c.WriteAnnotated(ctx, whole, w, addedNames, selection) },
	} {
		var out bytes.Buffer
		if err := write(&out); err != nil {
			add(err)
		} else {
			add(out.String())
		}
	}
	return all
}

func everyNth(c *Corpus, n int) (records []int) {
	for i := n / 2; i < c.Len(); i += n {
		records = append(records, i)
	}
	return records
}

// spell returns the texts and ids of some records, from either kind of corpus.
func spell(c *Corpus, records []int) (string, error) {
	var all []byte
	if loaded, ok := c.mode.(*Loaded); ok {
		for _, i := range records {
			all = append(loaded.AppendID(append(append(all, loaded.Text(i)+string(loaded.Content(i))...), 0), i), 0)
		}
		return string(all), nil
	}
	r, err := c.mode.(*Stored).Fetch(context.Background(), 2, records, math.MaxInt, Parts{Text: true, Content: true, ID: true})
	if err != nil {
		return "", err
	}
	for k := range r.Len() {
		all = append(r.AppendID(append(append(all, r.Text(k)+string(r.Content(k))...), 0), k), 0)
	}
	return string(all), nil
}

// selecting answers only for the range that it was asked about.
func selecting(keep func(int) bool, values func(int, []string) []string) Selection {
	return func(from, to int) (Selected, error) {
		within := func(i int) int {
			if i < from || i >= to || to-from > batch.MaxRows {
				panic(fmt.Sprint("asked about record ", i, " of the range from ", from, " to ", to))
			}
			return i
		}
		return Selected{
			Keep:   func(i int) bool { return keep(within(i)) },
			Values: func(i int, dst []string) []string { return values(within(i), dst) },
		}, nil
	}
}

func keeping(keep func(int) bool) Selection { return selecting(keep, nil) }
