package job

import (
	"context"
	"os"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/record"
)

func (j *dedupJob) header(stats engine.Stats, reportHash uint64) companion.Header {
	h := companion.Header{
		Command:    j.spec.Command,
		Decisions:  j.spec.Decisions,
		Inputs:     slices.Concat(j.Inputs, j.Against),
		Records:    stats.Records,
		ReportHash: reportHash,
		Ignore:     j.ignored(),
		Text:       j.records.TextColumns(),
		HasOptions: j.records.HasOptions(),
		Agree:      j.records.ContentColumns(),
	}
	h.SetSearch(stats.Settings, j.Options.Rules, stats.Against)
	if h.Agree != nil {
		h.AgainstAgree = j.pool.ContentColumns()
	}
	h.Directory, _ = os.Getwd()
	return h
}

// withPositions has the window get those too, as it moves over the rows.
func withPositions(rows report.Rows, current *window, found result) report.Rows {
	return report.Rows{Count: rows.Count, Load: func(from int) (to int, err error) {
		to, err = rows.Load(from)
		if err == nil {
			current.positions, err = found.Positions(from, to)
		}
		return to, err
	}}
}

// bystandersOf returns their rows, and what makes each.
func bystandersOf(ctx context.Context, found result) (report.Rows, func(i int) companion.Record) {
	var (
		first      int
		bystanders []engine.Bystander
		records    lookup
	)
	ref := func(k int) record.Ref { return record.RefTo(bystanders[k].Index, bystanders[k].Against) }
	load := func(from int) (to int, err error) {
		first = from
		bystanders, err = found.ReadBystanders(from, from+found.windowRows(found.Bystanders()-from, true))
		if err != nil {
			return 0, err
		}
		var count int
		records, count, err = found.lookUp(ctx, rowsOfOne(len(bystanders), ref), true)
		return from + count, err
	}
	return report.Rows{Count: found.Bystanders(), Load: load}, func(i int) companion.Record {
		k := i - first
		return companion.Record{
			Record:   records.record(2*k, ref(k)),
			ID:       string(records.appendID(nil, 2*k, ref(k))),
			Position: bystanders[k].Position,
		}
	}
}
