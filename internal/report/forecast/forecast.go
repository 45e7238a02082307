// Package forecast tells what the next dedup will do, by doing it: it runs the
// pipeline and the walk on the records of a report's companion.
//
// Those fall into clusters, between which there is no match and no decision. A new
// decision is tried on the clusters that it may touch, which keeps that quick.
package forecast

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// Forecast is the fate of each record under some decisions. Records go by their index in Records.
// Try may be called concurrently, but not with the methods that change the forecast.
type Forecast struct {
	pipeline.Plan
	Reading   *record.Source // has no texts
	Records   []Record       // in keep order
	Decisions []decision.Decision
	Wide      *decision.Wide // may be nil
	// These count the records of the run.
	Held, Dropped int

	positions []int    // of the companion's records
	numbers   []uint32 // of the one that stands for each of those
	hasher    *minhash.Hasher
	fates     []Fate
	rulings   map[uint32][]decision.Ruling
	latest    map[decision.Subject]int // of the decisions that are not wide
	wideOnes  []int                    // the indexes of the others
	clusters  *clusters
}

// Record stands for one of the run's, or for several that are alike byte for byte.
type Record struct {
	record.Record
	IDs []string
	// IsRepeat says that an earlier record of the inputs has the same bytes.
	IsRepeat bool
}

// Fate is what becomes of a record.
type Fate struct {
	walk.Link
	Original uint32 // the record that it is a copy of, or else itself
}

// IsHeld reports whether the record waits for a person.
func (f Fate) IsHeld() bool { return f.Exists() && !f.Drops }

// New returns the forecast for a companion's records, which has no fates until Reset is called.
func New(ctx context.Context, file *companion.File, threads int) (*Forecast, error) {
	plan, reading, err := file.Plan(threads)
	if err != nil {
		return nil, err
	}
	f := &Forecast{Plan: plan, Reading: reading}
	f.takeRecords(file.InKeepOrder())
	if err := f.Fit(ctx, f.source(f.All(), threads)); err != nil {
		return nil, err
	}
	f.hasher = f.NewHasher()
	return f, nil
}

// takeRecords keeps two of those that are alike byte for byte. Whatever is
// decided, the later ones have the fate of the second.
func (f *Forecast) takeRecords(all []companion.Record) {
	f.Records, f.positions, f.numbers = make([]Record, 0, len(all)), make([]int, len(all)), make([]uint32, len(all))
	ids, latest := make([]string, len(all)), make(map[record.Record]uint32, len(all))
	for k, r := range all {
		r.Content = r.Content.Sorted() // as a decision has it once it is stored
		i, isRepeat := latest[r.Record]
		if isRepeat && f.Records[i].IsRepeat {
			f.Records[i].IDs = append(f.Records[i].IDs, r.ID)
		} else {
			i, ids[k] = uint32(len(f.Records)), r.ID
			latest[r.Record] = i
			f.Records = append(f.Records, Record{r.Record, ids[k : k+1 : k+1], isRepeat})
		}
		f.positions[k], f.numbers[k] = r.Position, i
	}
}

// At returns the record that stands for one of the companion's positions.
func (f *Forecast) At(position int) uint32 {
	k, _ := slices.BinarySearch(f.positions, position)
	return f.numbers[k]
}

// All lists the records.
func (f *Forecast) All() []uint32 { return record.FullBitset(len(f.Records)).Subset().Records }

func (f *Forecast) source(numbers []uint32, threads int) *record.Source {
	list := make(record.List, len(numbers))
	for k, i := range numbers {
		list[k] = f.Records[i].Record
	}
	return list.ReadAs(f.Reading, threads)
}

// Reset replaces all the decisions. If it fails, it must be called again.
func (f *Forecast) Reset(ctx context.Context, decisions []decision.Decision) error {
	f.Decisions, f.wideOnes, f.latest = nil, nil, make(map[decision.Subject]int, len(decisions))
	f.fates, f.rulings = make([]Fate, len(f.Records)), map[uint32][]decision.Ruling{}
	f.Held, f.Dropped, f.Wide = 0, 0, nil
	t := &Trial{Pending: decisions, Records: f.All()}
	run, err := f.run(ctx, t, nil, f.Reading.Threads())
	if err != nil {
		return err
	}
	f.clusters, err = findClusters(ctx, run, decisions)
	if err == nil {
		f.adopt(t)
	}
	return err
}

// Adopt adds the decisions of a trial, which must be of the forecast as it is.
func (f *Forecast) Adopt(t *Trial) {
	for k, i := range t.Records {
		if t.Fates[k].Original != f.fates[i].Original {
			f.clusters.forgetWays(i) // they were found among other originals
		}
	}
	f.adopt(t)
}

func (f *Forecast) adopt(t *Trial) {
	for k, i := range t.Records {
		f.tally(f.fates[i], -len(f.Records[i].IDs))
		f.tally(t.Fates[k], len(f.Records[i].IDs))
		f.fates[i] = t.Fates[k]
		delete(f.rulings, i)
	}
	for _, r := range t.rulings {
		f.rulings[r.Record] = append(f.rulings[r.Record], r)
	}
	texts := f.clusters.newFolder()
	for k := range t.Pending {
		d, index := &t.Pending[k], len(f.Decisions)+k
		if d.IsWide() {
			f.wideOnes = append(f.wideOnes, index)
		} else {
			f.latest[d.Subject()] = index
			texts.file(d, index)
		}
	}
	f.Decisions = append(f.Decisions, t.Pending...)
	if slices.ContainsFunc(t.Pending, func(d decision.Decision) bool { return d.IsWide() }) {
		f.Wide = decision.NewWide(f.Reading, f.Decisions)
	}
}

func (f *Forecast) tally(fate Fate, records int) {
	if fate.Drops {
		f.Dropped += records
	} else if fate.IsHeld() {
		f.Held += records
	}
}

// Fate returns that of a record.
func (f *Forecast) Fate(i uint32) Fate { return f.fates[i] }

// Rulings returns those on a record, or on its original.
func (f *Forecast) Rulings(i uint32) []decision.Ruling { return f.rulings[f.fates[i].Original] }

// OnPair returns the ruling on two records, as seen from the first. A record
// and itself have one if it is new. Two copies of one record have none.
func (f *Forecast) OnPair(i, other uint32) decision.Ruling {
	if i != other && f.fates[i].Original == f.fates[other].Original {
		return decision.Ruling{}
	}
	return decision.Among(f.Rulings(i), f.fates[other].Original)
}

// Standing returns the index of the latest decision on just what another is about.
func (f *Forecast) Standing(d *decision.Decision) (i int, found bool) {
	if d.IsWide() {
		return f.Wide.InForceOn(f.clusters.finder, d)
	}
	i, found = f.latest[d.Subject()]
	return i, found
}

// Follows reports whether a record is dropped for a keeper that is now to go for another, and so
// should go too. Nothing is dropped through a chain, so it takes a decision of its own.
func (f *Forecast) Follows(i, goes, stays uint32) bool {
	fate := f.fates[i]
	isDroppedForIt := fate.Drops && fate.Leader == goes && fate.Original == i
	return isDroppedForIt && i != f.fates[stays].Original && f.PartedFromGroup(i, stays) == nil
}

// PartedFromGroup lists the records that one was called different from, of a keeper and those that are dropped for it.
func (f *Forecast) PartedFromGroup(i, keeper uint32) (parted []uint32) {
	for _, r := range f.Rulings(i) {
		other := f.fates[r.Other]
		if r.Judgement == decision.Different && (r.Other == keeper || other.Drops && other.Leader == keeper) {
			parted = append(parted, r.Other)
		}
	}
	return parted
}
