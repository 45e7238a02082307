package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	minhashlsh "github.com/ekzhu/minhash-lsh"
)

type settings struct {
	unit        string // of a shingle: char or word
	k           int
	threshold   float64
	bands, rows int
}

func similarPairs(texts []text, s settings) ([]pair, error) {
	index, err := newIndex(s.bands, s.rows)
	if err != nil {
		return nil, err
	}
	sets, signatures := make([]set, len(texts)), make([][]uint64, len(texts))
	inParallel(len(texts), func(i int) {
		shingles := shinglesOf(texts[i].content, s.unit, s.k)
		signature := minhashlsh.NewMinhash(1, s.bands*s.rows)
		for _, shingle := range shingles {
			signature.Push([]byte(shingle))
		}
		sets[i], signatures[i] = setOf(shingles), signature.Signature()
	})
	for i, signature := range signatures {
		index.Add(i, signature)
	}
	index.Index()

	found := make([][]pair, len(texts))
	inParallel(len(texts), func(b int) {
		for _, key := range index.Query(signatures[b]) {
			if a := key.(int); a < b {
				if similarity := jaccard(sets[a], sets[b]); similarity >= s.threshold {
					found[b] = append(found[b], pair{texts[a].line, texts[b].line, similarity})
				}
			}
		}
	})
	return slices.Concat(found...), nil
}

// newIndex gets a banding out of a library that takes only a threshold, by
// trying those near the steepest part of that banding's curve.
func newIndex(bands, rows int) (*minhashlsh.MinhashLSH, error) {
	for threshold := math.Pow(1/float64(bands), 1/float64(rows)); threshold > 0; threshold -= 0.02 {
		index := minhashlsh.NewMinhashLSH(bands*rows, threshold)
		if r, b := index.Params(); b == bands && r == rows {
			return index, nil
		}
	}
	return nil, fmt.Errorf("no threshold gives %d bands of %d rows", bands, rows)
}

func inParallel(n int, do func(i int)) {
	var group sync.WaitGroup
	threads := runtime.GOMAXPROCS(0)
	for first := range threads {
		group.Go(func() {
			for i := first; i < n; i += threads {
				do(i)
			}
		})
	}
	group.Wait()
}
