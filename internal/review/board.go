// Package review serves the page on which people settle a report's records.
//
// A Board has no rules of its own. What it shows of a record is that record's fate in
// the forecast, which changes only after the decisions file has.
package review

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/report/forecast"
	"github.com/neardup/neardup/internal/text/difference"
)

// Options say what a Board shows besides the records.
type Options struct {
	Report        string // its name, for the page's heading
	DecisionsPath string // the file that is read and added to
	Threads       int
}

// Board is a report under review. It is not safe for concurrent use.
type Board struct {
	Options
	*forecast.Forecast
	header    companion.Header
	path      string    // of the companion
	written   time.Time // by dedup
	isEarlier bool      // the companion is of an earlier version, and lacks the bystanders
	edition   string    // tells this board's numbers from another's

	pairs        []*pair   // by id
	pairsOf      [][]*pair // by record, in the order in which it has had them
	groups       [][]*pair // by match
	items        []*item   // by id
	ofDifference map[difference.Core]*item
	ofKind       map[decision.Kind]*item
	reported     actions
	heldInReport int

	rarity  *likelihood.Rarity
	model   *likelihood.Model
	learned int // how many decisions the model has been shown, or -1
	readers []*pairReader
	marker  *marker

	seen  fs.FileInfo // the decisions file as last read or written; nil if there was none
	stale bool        // a failure left its contents in doubt
	// These hold until the decisions change.
	trials  map[stamp]*forecast.Trial
	inForce []int

	history []step
	sample  *sample // nil until one is drawn
	random  *rand.Rand
}

// Open reads the decisions made so far, and finds what they make of a report's records.
func Open(ctx context.Context, file *companion.File, opts Options) (*Board, error) {
	f, err := forecast.New(ctx, file, opts.Threads)
	if err != nil {
		return nil, err
	}
	b := &Board{
		Options:      opts,
		Forecast:     f,
		header:       file.Header,
		path:         file.Path,
		written:      file.Written,
		isEarlier:    file.Search == nil,
		edition:      strconv.FormatUint(rand.Uint64(), 36),
		random:       rand.New(rand.NewPCG(rand.Uint64(), 0)),
		pairsOf:      make([][]*pair, len(f.Records)),
		groups:       make([][]*pair, len(f.Records)),
		ofDifference: map[difference.Core]*item{},
		ofKind:       map[decision.Kind]*item{},
		rarity:       file.Rarity,
		reported:     reportedActions(file),
		marker:       newMarker(),
	}
	if b.rarity == nil {
		b.countRarity()
	}
	for range f.Reading.Threads() {
		b.readers = append(b.readers, b.newPairReader())
	}
	for i := range file.Rows {
		if !file.Rows[i].Dropped {
			b.heldInReport++
		}
	}
	b.addReported(file)
	return b, b.reread(ctx)
}

// addReported brings in the report's pairs, so that those which have been settled since can be found.
func (b *Board) addReported(file *companion.File) {
	var fresh []*pair
	for i := range file.Rows {
		if row := &file.Rows[i]; !row.Dropped {
			fresh = b.appendIfNew(fresh, b.At(row.Position), b.At(row.MatchPosition))
		}
	}
	b.describe(fresh)
}

// follow brings the pairs and the counts up to date with the forecast, for the records that may have changed.
func (b *Board) follow(records []uint32) {
	var fresh []*pair
	for _, i := range records {
		if fate := b.Fate(i); fate.Exists() {
			fresh = b.appendIfNew(fresh, i, fate.Leader)
		}
	}
	b.describe(fresh)
	b.trials, b.inForce = map[stamp]*forecast.Trial{}, nil
}

// count is how many records of the run one of the forecast's stands for.
func (b *Board) count(i uint32) int { return len(b.Records[i].IDs) }

func (b *Board) idOf(i uint32) string { return b.Records[i].IDs[0] }

// Left is the number of records that the next run would hold.
func (b *Board) Left() int { return b.Held }
