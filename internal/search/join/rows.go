package join

import (
	"math"
	"math/bits"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/radix"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// rows are the sketches of a partition's buckets, laid out for the kernel.
type rows struct {
	kernel   asm.Kernel
	share    float64 // the threshold's DifferingShare
	compared int64   // pairs of rows, in all partitions so far

	block        asm.Block
	sizes        []uint32
	bucketEnds   []uint32 // of the active rows
	order, spare []Entry
}

// load may reorder the entries within a bucket.
func (r *rows) load(entries []Entry, sketches []shingle.Sketch) {
	n, b := len(entries), &r.block
	for i := range b.Bits {
		b.Bits[i] = memory.Resize(b.Bits[i], n+asm.ScanWidth)
	}
	b.Slack = memory.Resize(b.Slack, n+asm.ScanWidth)
	b.End = memory.Resize(b.End, n)
	r.sizes = memory.Resize(r.sizes, n)

	// The sketches lie all over memory, so each stretch is asked for ahead of its turn.
	for to, end := n, n; to > 0; to -= record.Stretch {
		from := max(to-record.Stretch, 0)
		asm.PrefetchAt(r.kernel, sketches, entries[max(from-record.Stretch, 0):from])
		end = r.loadEnds(entries, from, to, end)
		r.loadSketches(entries[from:to], from, sketches)
	}
	r.bucketEnds = append(r.bucketEnds[:0], b.End...)

	const worthOrdering, stride = 128, 64 // so the first half of such a bucket is met
	for at := 0; at < n; at += stride {
		if from, end := at, int(r.bucketEnds[at]); end-at >= stride && entries[end-1].Active() {
			for from > 0 && entries[from-1].Key() == entries[at].Key() {
				from--
			}
			at = end
			if end-from >= worthOrdering {
				r.orderBySize(entries[from:end], from, sketches)
			}
		}
	}
}

// loadEnds takes the end of the bucket of the row at to, and returns that of the row at from.
func (r *rows) loadEnds(entries []Entry, from, to, end int) int {
	ends, key, compared := r.block.End[:to], entries[min(to, len(entries)-1)].Key(), 0
	for i := to - 1; i >= from; i-- {
		e, next := entries[i], i+1
		if e.Key() != key {
			end = next
		}
		own := end
		key = e.Key()
		if !e.Active() {
			own = next
		}
		ends[i], compared = uint32(own), compared+own-next
	}
	r.compared += int64(compared)
	return end
}

func (r *rows) loadSketches(entries []Entry, from int, sketches []shingle.Sketch) {
	n, b := len(entries), &r.block
	w0 := b.Bits[0][from:][:n]
	w1 := b.Bits[1][from:][:n]
	w2 := b.Bits[2][from:][:n]
	w3 := b.Bits[3][from:][:n]
	sizes := r.sizes[from:][:n]
	for i, e := range entries {
		sketch := &sketches[e.Record()]
		w0[i] = sketch.Bits[0]
		w1[i] = sketch.Bits[1]
		w2[i] = sketch.Bits[2]
		w3[i] = sketch.Bits[3]
		sizes[i] = sketch.Size
	}
	const fractionBits, allBits = 16, 128 * asm.SlackUnit
	slack, perShingle := b.Slack[from:][:n], uint64(int64(r.share*asm.SlackUnit*(1<<fractionBits))+1)
	for i, size := range sizes {
		slack[i] = int32(min(uint64(size)*perShingle>>fractionBits+1, allBits))
	}
}

// orderBySize halves the comparisons in a large bucket: each row then ends
// where the sets become too large for it.
func (r *rows) orderBySize(bucket []Entry, from int, sketches []shingle.Sketch) {
	n := len(bucket)
	sizes, ends := r.sizes[from:][:n], r.block.End[from:][:n]
	r.order = memory.Resize(r.order, n)
	for i, e := range bucket {
		r.order[i] = Entry(sizes[i])<<32 | Entry(e.Record())
	}
	r.order, r.spare = radix.Sort(r.order, memory.Resize(r.spare, n), 32, 32+bits.Len32(slices.Max(sizes)))
	for i, e := range r.order {
		bucket[i] = bucket[i]&^math.MaxUint32 | Entry(e.Record())
	}
	r.loadSketches(bucket, from, sketches)
	end := 0
	for i, size := range sizes {
		for end < n && int(sizes[end])-int(size) <= r.allowed(size, sizes[end]) {
			end++
		}
		ends[i], r.compared = uint32(from+end), r.compared-int64(n-end)
	}
}

// allowed is the most shingles in which matching sets of these sizes differ.
func (r *rows) allowed(a, b uint32) int { return int(r.share * float64(int(a)+int(b))) }
