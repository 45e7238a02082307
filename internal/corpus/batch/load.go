package batch

import (
	"context"
	"sort"

	"github.com/neardup/neardup/internal/base/parallel"
)

// A Section is one of the parts of a batch that can be loaded on their own.
type Section int

// The sections, in the order in which they are stored.
const (
	TextSection Section = iota
	ContentSection
	IDSection
	RankSection
	WeightSection
	RowSection
	LineSection
	ExtentSection
	RawSection // the batch's part of the file's contents
)

// Stored is the batches of a file that are not in memory.
type Stored interface {
	Count() int
	// First returns the number in its file of the first record of batch k.
	First(k int) int
	// Load fills b with the sections of batch k, reusing its memory.
	Load(b *Batch, k int, wanted []Section) error
}

// A Ref names a batch, whether it is in memory or stored.
type Ref struct {
	File  *File
	Index int
}

// BatchCount is the number of its batches, whether they are in memory or stored.
func (f *File) BatchCount() int {
	if f.Stored != nil {
		return f.Stored.Count()
	}
	return len(f.Batches)
}

// firstOf returns the corpus's number for the first record of batch k.
func (f *File) firstOf(k int) int {
	if f.Stored != nil {
		return f.First + f.Stored.First(k)
	}
	return f.Batches[k].First
}

// Refs lists the batches of the files in order.
func Refs(files []*File) (all []Ref) {
	for _, f := range files {
		for k := range f.BatchCount() {
			all = append(all, Ref{f, k})
		}
	}
	return all
}

// Locate returns the batch of a record, given all files of its corpus.
func Locate(files []*File, record int) Ref {
	f := files[sort.Search(len(files), func(i int) bool { return files[i].First > record })-1]
	return Ref{f, sort.Search(f.BatchCount(), func(k int) bool { return f.firstOf(k) > record }) - 1}
}

// Load returns the batch with at least the sections wanted, content
// aside. A stored one is read into scratch, and is valid until that is reused.
func (r Ref) Load(scratch *Batch, wanted ...Section) (*Batch, error) {
	if r.File.Stored == nil {
		return r.File.Batches[r.Index], nil
	}
	return scratch, r.File.Stored.Load(scratch, r.Index, wanted)
}

// Each visits the batches of the files, in order if there is one thread.
func Each(ctx context.Context, threads int, files []*File,
	visit func(worker int, b *Batch) error, wanted ...Section,
) error {
	refs, scratch := Refs(files), make([]Batch, threads)
	return parallel.Each(ctx, threads, len(refs), func(worker, k int) error {
		b, err := refs[k].Load(&scratch[worker], wanted...)
		if err != nil {
			return err
		}
		return visit(worker, b)
	})
}
