package tile

import (
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/shingle"
)

// What a join costs, in nanoseconds on a recent server core, as package minhash reckons its own.
const (
	memberCost   = 1500 // its set and its rows
	tileCost     = 8    // one record looks through a tile, plus stepCost
	stepCost     = 7    // for each asm.TileStep rows
	passCost     = 30   // a pair that a tile lets through, plus shingleCost
	shingleCost  = 1    // looking one up
	longestTried = 1 << 10
)

// Cost predicts the time of a Join of so many records from a sample of their sets,
// given the share of all pairs that are not within the pool.
func Cost(sample [][]uint64, records, outsidePool float64, t shingle.Threshold) float64 {
	const mostSeekers = 64
	order := NewOrder(len(sample), func(i int) []uint64 { return sample[i] })
	sample = sample[:min(len(sample), asm.TileLanes)]
	members, tile := make([]Member, len(sample)), Tile{}
	for i, set := range sample {
		members[i] = Member{uint32(i), len(set), order.Rows(nil, set)}
		tile.Add(members[i])
	}
	tile.Draw(new(asm.Tile), func(i uint32) Member { return members[i] })
	var perPair float64
	seekers := members[:min(len(members), mostSeekers)]
	for _, m := range seekers {
		perPair += costOfSeeker(&tile, members, m, t) / float64(len(seekers))
	}
	// The conversions forbid fused multiply-adds, so that every machine plans alike.
	return float64(records*memberCost) + float64(records*records*outsidePool*perPair)
}

// costOfSeeker is what one record costs for each other one. The tile has a sample of all sizes.
func costOfSeeker(tile *Tile, members []Member, m Member, t shingle.Threshold) float64 {
	isSought := func(other Member) bool {
		return other.Record != m.Record && m.Size <= other.Size && t.LeastPartner(other.Size) <= m.Size
	}
	sought := 0
	for _, other := range members {
		if isSought(other) {
			sought++
		}
	}
	passing := func(rows int) int {
		first := Member{m.Record, m.Size, m.Rows[:rows]}
		lanes := tile.AppendPassing(nil, asm.Go, &first, t.LeastOverlap(m.Size, m.Size))
		return len(slices.DeleteFunc(lanes, func(lane int) bool { return !isSought(members[lane]) }))
	}
	rows, passed := len(m.Rows), passing(len(m.Rows))
	for tried := asm.TileStep; tried < min(rows, longestTried) && passed == 0; tried += asm.TileStep {
		if passing(tried) == 0 {
			rows = tried
		}
	}
	perLane := float64(tileCost+stepCost*rows/asm.TileStep) / asm.TileLanes
	// Most that pass are matches, which cost the same however they are found, or else too long to be counted.
	if m.Size-t.LeastOverlap(m.Size, m.Size) <= asm.MostLacking {
		passed = 0
	}
	all := float64(float64(sought)*perLane) + float64(passed*(passCost+shingleCost*m.Size))
	return all / float64(len(members))
}
