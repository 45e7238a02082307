package review

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/pipeline"
)

// A page of rows holds fewer where the texts are long, and slow to compare.
const (
	pairsPerPage     = 20
	documentsPerPage = 4
)

type screenRequest struct {
	place
	Tab   string `json:"tab"`
	Move  int    `json:"move"`  // the cursor, by so many rows
	Cards []int  `json:"cards"` // the items that the list shows
	Whole bool   `json:"whole"` // shorten nothing in the row under the cursor
}

// screen is all that the page shows around the cursor.
type screen struct {
	Progress progress      `json:"progress"`
	Cards    []card        `json:"cards"`
	Card     card          `json:"card"` // of the cursor's item
	Pair     int           `json:"pair"` // under the cursor, or -1
	At       int           `json:"at"`   // the cursor's number among the item's rows
	Count    int           `json:"count"`
	PageSize int           `json:"pageSize"`
	Rows     []row         `json:"rows"`   // the page that has the cursor
	Offers   []offer       `json:"offers"` // for the row under the cursor
	Sample   *sampleResult `json:"sample,omitzero"`
}

// progress counts the records of the next run.
type progress struct {
	Edition   string `json:"edition"`
	Decisions int    `json:"decisions"` // in the file, which tells a page that another has added some
	Left      int    `json:"left"`
	Dropped   int    `json:"dropped"`
	AtFirst   int    `json:"atFirst"`  // held in the report
	Undoable  int    `json:"undoable"` // the step that this tab may undo, or 0
	// These say why the next run may do something else than the page shows.
	IsEarlier     bool `json:"isEarlier"`
	InputsChanged bool `json:"inputsChanged"`
}

type tabRequest struct {
	Tab string `json:"tab"` // tells one browser tab from another
}

func (b *Board) progress(_ context.Context, r tabRequest) (progress, error) {
	p := progress{
		Edition:   b.edition,
		Decisions: len(b.Decisions),
		Left:      b.Held,
		Dropped:   b.Dropped,
		AtFirst:   b.heldInReport,
	}
	p.IsEarlier, p.InputsChanged = b.isEarlier, b.header.InputsHaveChanged(b.written)
	p.Undoable = b.lastStepOf(r.Tab) + 1
	return p, nil
}

func (b *Board) pageSize() int {
	if b.Settings.Preset == pipeline.Document {
		return documentsPerPage
	}
	return pairsPerPage
}

func (b *Board) screen(ctx context.Context, r screenRequest) (s screen, err error) {
	d, err := b.deskAt(r.place)
	if err != nil {
		return s, err
	}
	s.Progress, _ = b.progress(ctx, tabRequest{r.Tab})
	cards, err := b.cards(r.View, append(r.Cards, r.Item))
	if err != nil {
		return s, err
	}
	s.Cards, s.Card = cards[:len(r.Cards)], cards[len(r.Cards)]
	s.Pair, s.Count, s.PageSize = -1, len(d.rows), b.pageSize()
	if r.View == inSample {
		s.Sample = b.sampleResult()
	}
	if d.cursor == nil {
		return s, nil
	}
	s.At = min(max(slices.Index(d.rows, d.cursor)+r.Move, 0), len(d.rows)-1)
	d.cursor = d.rows[s.At]
	s.Pair, s.Offers = d.cursor.id, b.pairOffers(d)
	from := s.At / s.PageSize * s.PageSize
	for _, p := range d.rows[from:min(from+s.PageSize, len(d.rows))] {
		shown := b.row(p, r.Whole && p == d.cursor)
		shown.IsFollowUp = d.followUps[p]
		s.Rows = append(s.Rows, shown)
	}
	return s, nil
}
