// Package collapse finds the copies: records that say nothing that an earlier one
// does not, spelling aside. Every other record is an original.
package collapse

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Key brings equal folds into one bucket. It is zero only for the empty text.
func Key(text normalize.Text) uint32 { return KeyOf(Hash(text)) }

// Hash is what Key is a part of.
func Hash(text normalize.Text) uint64 {
	if len(text) == 0 {
		return 0
	}
	return xxhash.Sum64(text.Bytes()) | 1
}

// KeyOf is Key for a hash, which is zero for the empty text.
func KeyOf(hash uint64) uint32 {
	if hash == 0 {
		return 0
	}
	return max(uint32(hash)&^join.Passive, 2)
}

// Form is the text of a record that is compared, such as (*record.Reader).NormalForm.
type Form func(r *record.Reader, i int) (normalize.Text, error)

// Equal pairs every record with the first that has its key and its form, in order.
// Records with the key zero are left out.
func Equal(ctx context.Context, source *record.Source, keys []uint32, form Form) ([]join.Pair, error) {
	threads, size := source.Threads(), join.RunEntries(len(keys), source.Threads())
	finders := slices.Repeat([]finder{{form: form, Grouper: join.Grouper{Kernel: source.Kernel}}}, threads)
	if len(keys) <= fewKeys {
		return confirm(ctx, source, finders, suspectsAmongFew(keys))
	}
	table := join.NewTable(len(keys), (len(keys)+size-1)/size)
	defer table.Release()
	err := parallel.Ranges(ctx, threads, len(keys), size, func(worker, from, to int) error {
		f := &finders[worker]
		wanted, records, n := memory.Resize(f.keys, to-from), memory.Resize(f.records, to-from), 0
		for i, key := range keys[from:to] {
			wanted[n], records[n] = key, uint32(from+i)
			n += int(min(key, 1))
		}
		table.Fill(from/size, wanted[:n], records[:n])
		f.keys, f.records = wanted, records
		return nil
	})
	if err != nil {
		return nil, err
	}

	// Suspects are compared in the order of the records, not of the keys,
	// so that their texts are read from memory front to back.
	found := join.NewPairSet(len(keys), threads)
	err = parallel.Each(ctx, threads, table.Partitions(), func(worker, partition int) error {
		var first join.Entry
		for _, e := range finders[worker].Buckets(table, partition) {
			if e.Key() != first.Key() {
				first = e
			} else {
				found.Add(worker, first.Record(), e.Record())
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	pieces, err := found.Pairs(ctx)
	if err != nil {
		return nil, err
	}
	suspects, err := parallel.Concat(ctx, threads, pieces)
	if err != nil {
		return nil, err
	}
	return confirm(ctx, source, finders, suspects)
}

// fewKeys is as many as are quicker to compare with each other than to put in a table.
const fewKeys = 128

// suspectsAmongFew pairs every record with the first that has its key, in order.
func suspectsAmongFew(keys []uint32) (suspects []join.Pair) {
	for i, key := range keys {
		first := slices.Index(keys, key)
		if key != 0 && first < i {
			suspects = append(suspects, join.NewPair(uint32(first), uint32(i)))
		}
	}
	slices.Sort(suspects)
	return suspects
}

type finder struct {
	join.Grouper
	form          Form
	keys, records []uint32
	text          normalize.Text
}

// confirm compares the texts of records that share a key with the first of them.
func confirm(ctx context.Context, source *record.Source, finders []finder, suspects []join.Pair) ([]join.Pair, error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	equal, strangers, err := divide(ctx, source, suspects, func(worker int, pair join.Pair) (bool, error) {
		return finders[worker].equal(source, worker, pair)
	})
	if err != nil || len(strangers) == 0 {
		return equal, err
	}
	// The few that differ from the first under their key may still equal each other.
	again, err := regroup(ctx, source, finders[0].form, strangers)
	if err != nil || len(again) == 0 {
		return equal, err
	}
	more, err := confirm(ctx, source, finders, again)
	return merge(equal, more), err
}

// divide puts the pairs that pass a test in the memory of all, and returns the others too.
func divide(
	ctx context.Context, source *record.Source, all []join.Pair, test func(worker int, pair join.Pair) (bool, error),
) (passed, failed []join.Pair, err error) {
	passes := make([]bool, len(all))
	err = source.InRanges(ctx, len(all), func(worker, from, to int) (err error) {
		for i := from; i < to && err == nil; i++ {
			if (i-from)%record.Stretch == 0 {
				for _, pair := range all[i:min(i+record.Stretch, to)] {
					a, b := pair.Records()
					source.Prefetch(a)
					source.Prefetch(b)
				}
			}
			passes[i], err = test(worker, all[i])
		}
		return err
	})
	passed = all[:0]
	for i, pair := range all {
		if passes[i] {
			passed = append(passed, pair)
		} else {
			failed = append(failed, pair)
		}
	}
	return passed, failed, err
}

// regroup pairs the later records of some pairs with each other, by a hash of their form.
func regroup(ctx context.Context, source *record.Source, form Form, strangers []join.Pair) ([]join.Pair, error) {
	hashes := make([]uint64, len(strangers))
	err := source.InRanges(ctx, len(strangers), func(worker, from, to int) error {
		for i := from; i < to; i++ {
			first, stranger := strangers[i].Records()
			text, err := form(source.Reader(worker), int(stranger))
			if err != nil {
				return err
			}
			hashes[i] = xxhash.Sum64(text.Bytes()) + uint64(first)
		}
		return nil
	})
	var pairs []join.Pair
	earliest := map[uint64]uint32{}
	for i, pair := range strangers {
		_, stranger := pair.Records()
		if first, met := earliest[hashes[i]]; met {
			pairs = append(pairs, join.NewPair(first, stranger))
		} else {
			earliest[hashes[i]] = stranger
		}
	}
	slices.Sort(pairs)
	return pairs, err
}

func (f *finder) equal(source *record.Source, worker int, pair join.Pair) (bool, error) {
	a, b := pair.Records()
	if source.Text(int(a)) == source.Text(int(b)) {
		return true, nil
	}
	text, err := f.form(source.Reader(worker), int(a))
	if err != nil {
		return false, err
	}
	f.text = append(f.text[:0], text...)
	text, err = f.form(source.Reader(worker), int(b))
	return slices.Equal(f.text, text), err
}

// merge inserts a few sorted pairs among many.
func merge(many, few []join.Pair) []join.Pair {
	end := len(many)
	many = append(many, few...)
	for i, pair := range slices.Backward(few) {
		at, _ := slices.BinarySearch(many[:end], pair)
		copy(many[at+i+1:], many[at:end])
		many[at+i], end = pair, at
	}
	return many
}
