// Package engine finds near-duplicate texts.
//
// [Dedup] says which texts to drop and which a person should look at. [Pairs]
// lists every pair that matches. Both take the texts as a [Slice], or from an
// iterator through [Collect], and work with zero [Options]:
//
//	result, err := engine.Dedup(ctx, engine.Slice(questions), engine.Options{})
//	for i := range result.Kept() {
//		fmt.Println(questions[i])
//	}
//
// [Compare] explains one pair, and [Plan] foresees a run without making it.
// An [Index] matches one text at a time against a pool that it holds.
//
// Two texts match if the Jaccard similarity of their shingle sets reaches the
// threshold. Every similarity reported is exact. MinHash only chooses which
// pairs to compare, and misses a pair at the threshold once in a thousand.
//
// Results depend on the texts and the options alone, never on the threads or
// the processor. The package keeps no state, so calls may run concurrently.
// A run works in memory; only the command can work on disk.
package engine
