//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/neardup/neardup/engine"
)

// The peers. Their drivers do the job of `neardup pairs --normalize none`.
const (
	datasketch = "datasketch"
	minhashLSH = "minhash-lsh"
)

// Left to themselves, the peers weigh a missed pair like a wasted comparison, and
// miss half of the pairs at the threshold. They get a banding with neardup's recall.
const (
	peerRecall = 0.999
	peerRows   = 4
)

// A peerTask spells out for a driver the preset that neardup picks for an input.
type peerTask struct {
	input     string
	preset    engine.Preset
	shingle   string
	threshold float64
}

func peerTaskFor(input string) peerTask {
	if strings.Contains(input, "docs") {
		return peerTask{input, engine.Document, "word:5", 0.8}
	}
	return peerTask{input, engine.Question, "char:2", 0.7}
}

func (t peerTask) bands() int {
	return int(math.Ceil(math.Log(1-peerRecall) / math.Log(1-math.Pow(t.threshold, peerRows))))
}

// arguments are the same for every driver: FILE SHINGLE THRESHOLD BANDS ROWS.
func (t peerTask) arguments() []string {
	return []string{t.input, t.shingle, fmt.Sprint(t.threshold), fmt.Sprint(t.bands()), fmt.Sprint(peerRows)}
}
