package job

import (
	"context"

	"github.com/neardup/neardup/internal/decision/likelihood"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// learn counts the words of a sample of the records, and fits the likelihood to the decisions.
func (j *dedupJob) learn(
	ctx context.Context, found result, reading *record.Source,
) (*likelihood.Rarity, *likelihood.Model, error) {
	stats, counter := found.stats(), likelihood.NewCounter(reading)
	plan := pipeline.Plan{Settings: stats.Settings}
	var sample []int
	if found.Findings()+found.Bystanders() > 0 {
		sample = plan.RaritySample(stats.Against + stats.Records)
	}
	for len(sample) > 0 {
		ref := func(k int) record.Ref { return record.RefAt(sample[k], stats.Against) }
		records, count, err := found.lookUp(ctx, rowsOfOne(found.windowRows(len(sample), true), ref), true)
		if err != nil {
			return nil, nil, err
		}
		for k := range count {
			counter.Add(records.record(2*k, ref(k)).Text)
		}
		sample = sample[count:]
	}
	rarity := counter.Rarity()
	model, err := likelihood.Learn(ctx, reading, plan.Policy().Policy, rarity, j.Options.Decisions)
	return rarity, model, err
}
