package corpus

import (
	"context"
	"sort"

	"github.com/neardup/neardup/internal/parallel"
)

// A section is one of the parts of a batch that can be loaded on their own.
type section int

// The sections, in the order in which they are stored.
const (
	textSection section = iota
	contentSection
	idSection
	rankSection
	lineSection
	extentSection
	rawSection // the batch's part of the file's contents
)

// storedBatches are the batches of a file that are not in memory.
type storedBatches interface {
	count() int
	// first returns the number in its file of the first record of batch k.
	first(k int) int
	// load fills b with the sections of batch k, reusing its memory.
	load(b *batch, k int, wanted []section) error
}

// A batchRef names a batch, whether it is in memory or stored.
type batchRef struct {
	file  *file
	index int
}

// batchCount is the number of its batches, whether they are in memory or stored.
func (f *file) batchCount() int {
	if f.stored != nil {
		return f.stored.count()
	}
	return len(f.batches)
}

// firstOf returns the corpus's number for the first record of batch k.
func (f *file) firstOf(k int) int {
	if f.stored != nil {
		return f.first + f.stored.first(k)
	}
	return f.batches[k].first
}

// batchesOf lists the batches of the files in order.
func batchesOf(files []*file) (all []batchRef) {
	for _, f := range files {
		for k := range f.batchCount() {
			all = append(all, batchRef{f, k})
		}
	}
	return all
}

// locate returns the batch of a record, given all files of its corpus.
func locate(files []*file, record int) batchRef {
	f := files[sort.Search(len(files), func(i int) bool { return files[i].first > record })-1]
	return batchRef{f, sort.Search(f.batchCount(), func(k int) bool { return f.firstOf(k) > record }) - 1}
}

// load returns the batch with at least the sections wanted, texts and content
// aside. A stored one is read into scratch, and is valid until that is reused.
func (r batchRef) load(scratch *batch, wanted ...section) (*batch, error) {
	if r.file.stored == nil {
		return r.file.batches[r.index], nil
	}
	return scratch, r.file.stored.load(scratch, r.index, wanted)
}

// eachBatch visits the batches of the files, in order if there is one thread.
func eachBatch(ctx context.Context, threads int, files []*file,
	visit func(worker int, b *batch) error, wanted ...section,
) error {
	refs, scratch := batchesOf(files), make([]batch, threads)
	return parallel.Each(ctx, threads, len(refs), func(worker, k int) error {
		b, err := refs[k].load(&scratch[worker], wanted...)
		if err != nil {
			return err
		}
		return visit(worker, b)
	})
}
