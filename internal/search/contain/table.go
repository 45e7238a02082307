package contain

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/base/memory"
)

// A run is one run of an item: its hash, and the positions of the plain words that it has.
type run struct {
	hash     uint64
	from, to uint32
}

// runsPerPage is how many runs are allocated at once.
const runsPerPage = 256

// A partition has the runs whose hashes start alike, and few enough to be sorted in cache.
// They lie in pages, so that they need not be counted first nor be copied as they grow.
type partition struct {
	mu     sync.Mutex
	pages  [][]run
	starts []uint32 // of each bucket, once they are sorted
}

// A table finds the runs of the items by their hash.
type table struct {
	partitionBits int
	partitions    []partition
}

func newTable(textBytes int) *table {
	const bytesPerPartition, mostBits = 128 << 10, 10
	t := &table{partitionBits: min(bits.Len(uint(textBytes/bytesPerPartition)), mostBits)}
	t.partitions = make([]partition, 1<<t.partitionBits)
	return t
}

// A filler adds runs to a table for one goroutine.
type filler struct {
	*table
	open  [][]run // a page for each partition
	spare []run   // memory for further pages
	taken int     // pages
}

func (t *table) newFiller() *filler { return &filler{table: t, open: make([][]run, len(t.partitions))} }

func (f *filler) add(r run) {
	number := r.hash >> (64 - f.partitionBits)
	if len(f.open[number]) == cap(f.open[number]) {
		f.handOver(int(number))
		f.open[number] = f.newPage()
	}
	f.open[number] = append(f.open[number], r)
}

func (f *filler) newPage() []run {
	const mostAtOnce = 2048 // pages, which is enough for the system to use huge ones
	if len(f.spare) == 0 {
		f.spare = memory.Make[run](min(f.taken+1, mostAtOnce) * runsPerPage)
	}
	page := f.spare[:0:runsPerPage]
	f.spare = f.spare[runsPerPage:]
	f.taken++
	return page
}

func (f *filler) handOver(number int) {
	if page, p := f.open[number], &f.partitions[number]; len(page) > 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.pages = append(p.pages, page)
	}
}

func (f *filler) finish() {
	for number := range f.open {
		f.handOver(number)
	}
}

func (p *partition) size() (runs int) {
	for _, page := range p.pages {
		runs += len(page)
	}
	return runs
}

func (t *table) size() (runs int) {
	for k := range t.partitions {
		runs += t.partitions[k].size()
	}
	return runs
}

// bucketOf goes by the bits of the hash that follow those of the partition.
func (t *table) bucketOf(hash uint64, buckets int) uint64 {
	return hash << t.partitionBits >> 32 * uint64(buckets) >> 32
}

// sort puts a partition's runs into buckets. Where at least StockItems runs
// have one hash, sift gets them in the order of their positions, and returns those to keep.
// It returns the scratch memory for the next call.
func (t *table) sort(p *partition, scratch []run, sift func(equal []run) []run) []run {
	const runsPerBucket = 1 // more would have chance fill many buckets enough to be looked into
	sorted := memory.Resize(scratch, p.size())
	buckets := len(sorted)/runsPerBucket + 1
	starts := make([]uint32, buckets+2)
	for _, page := range p.pages {
		for _, r := range page {
			starts[t.bucketOf(r.hash, buckets)+2]++
		}
	}
	for bucket := range buckets {
		starts[bucket+2] += starts[bucket+1]
	}
	for _, page := range p.pages {
		for _, r := range page {
			next := &starts[t.bucketOf(r.hash, buckets)+1]
			sorted[*next] = r
			*next++
		}
	}
	p.starts = starts[:buckets+1]
	kept := siftBuckets(sorted, p.starts, sift)
	pages := p.pages[:0]
	for chunk := range slices.Chunk(kept, runsPerPage) {
		pages = append(pages, append(p.pages[len(pages)][:0], chunk...))
	}
	p.pages = pages
	return sorted
}

// siftBuckets closes the holes that sift leaves, and moves the starts to match.
func siftBuckets(runs []run, starts []uint32, sift func(equal []run) []run) []run {
	var removed, moved uint32 // the runs before moved are in their final place, less those removed
	for bucket := range len(starts) - 1 {
		from, to := starts[bucket], starts[bucket+1]
		starts[bucket] = from - removed
		if to-from < StockItems {
			continue
		}
		end := from + uint32(len(siftBucket(runs[from:to], sift)))
		if end < to {
			copy(runs[moved-removed:], runs[moved:end])
			removed, moved = removed+to-end, to
		}
	}
	copy(runs[moved-removed:], runs[moved:])
	starts[len(starts)-1] -= removed
	return runs[:len(runs)-int(removed)]
}

func siftBucket(bucket []run, sift func(equal []run) []run) []run {
	slices.SortFunc(bucket, func(a, b run) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.from, b.from))
	})
	kept := bucket[:0]
	for len(bucket) > 0 {
		equal := 1
		for equal < len(bucket) && bucket[equal].hash == bucket[0].hash {
			equal++
		}
		if equal < StockItems {
			kept = append(kept, bucket[:equal]...)
		} else {
			kept = append(kept, sift(bucket[:equal])...)
		}
		bucket = bucket[equal:]
	}
	return kept
}

// each visits the runs that have a hash.
func (t *table) each(hash uint64, visit func(run)) {
	p := &t.partitions[hash>>(64-t.partitionBits)]
	bucket := t.bucketOf(hash, len(p.starts)-1)
	for k := p.starts[bucket]; k < p.starts[bucket+1]; k++ {
		if r := p.pages[k/runsPerPage][k%runsPerPage]; r.hash == hash {
			visit(r)
		}
	}
}
