package disk

import "github.com/neardup/neardup/internal/base/memory"

// This file divides a task's room. The shares of one block are held at the same time,
// so they add up to at most 1. What they leave is for cursors and small buffers.

func (t *task) bytes(share memory.Share) int { return share.Of(t.Room.Bytes) }

// These are set aside first, and the other shares are of what they leave.
const (
	mostScratch     memory.Share = 1.0 / 2 // in which the threads work on the longest text
	auditSample     memory.Share = 3.0 / 4 // at most
	leftBySieve     memory.Share = 1.0 / 4 // at least
	leftByDecisions memory.Share = 1.0 / 8 // at least
)

// cursorBuffers is what each open cursor takes.
const cursorBuffers memory.Share = 1.0 / 64

// windowFirstTry leaves a margin within the share for a window of texts, since lengths vary.
const windowFirstTry memory.Share = 3.0 / 4

const (
	arrangeSorter  memory.Share = 1.0 / 3 // there are two for a column
	arrangeUses    memory.Share = 1.0 / 4 // with the next, in place of the second
	arrangeWeights memory.Share = 1.0 / 16
	arrangeTexts   memory.Share = 1.0 / 3
)

const siftTexts memory.Share = 1.0 / 2

const (
	shingleTexts    memory.Share = 1.0 / 4
	shingleHashes   memory.Share = 1.0 / 4
	shinglePartners memory.Share = 1.0 / 32
)

const (
	collapseTexts    memory.Share = 5.0 / 8
	collapseFirstTry memory.Share = 1.0 / 2  // within collapseTexts
	collapseSorter   memory.Share = 1.0 / 20 // there are three, and one of twice the size
)

// A join that holds all sketches. The filter and the scan share out what the sketches
// leave. The filter sends nothing on to the results until it is full.
const (
	joinWholeSketches memory.Share = 13.0 / 16
	joinWholeFilter   memory.Share = 3.0 / 16
	joinWholeScan     memory.Share = 1.0 / 16
)

// A join that takes one partition at a time, or the search of the crowd.
const (
	joinPartition memory.Share = 1.0 / 2
	joinOutput    memory.Share = 1.0 / 8
	scatterRuns   memory.Share = 1.0 / 4
	scatterWanted memory.Share = 1.0 / 16
	crowdOutput   memory.Share = 1.0 / 4 // in place of the three above
)

// These divide the results of a join.
const (
	resultPairs memory.Share = 7.0 / 8
	resultCrowd memory.Share = 1.0 / 8
)

const (
	prefixTokens  memory.Share = 1.0 / 3
	prefixTexts   memory.Share = 1.0 / 4
	prefixClasses memory.Share = 1.0 / 16
	prefixBatch   memory.Share = 1.0 / 16
)

// The search of the crowd by tiles.
const (
	tileRecords  memory.Share = 3.0 / 8
	tileShingles memory.Share = 3.0 / 8
	tileOutput   memory.Share = 1.0 / 8
)

const gatherSorter memory.Share = 1.0 / 2

const (
	verifyPairs    memory.Share = 1.0 / 3
	verifyShingles memory.Share = 1.0 / 3
	verifyTexts    memory.Share = 1.0 / 4
	verifySorter   memory.Share = 1.0 / 12
)

const auditStandings memory.Share = 1.0 / 4

// decidedTexts is for the records that decisions name, beyond what decisionBytes foresees.
const decidedTexts memory.Share = 1.0 / 4

const (
	walkBlock      memory.Share = 1.0 / 2
	walkFewLeaders memory.Share = 1.0 / 32 // within walkBlock: what it takes on however full it is
	walkLinks      memory.Share = 1.0 / 4
	walkVisits     memory.Share = 1.0 / 8
	walkGroups     memory.Share = 1.0 / 32 // there are two
)

// These divide walkLinks.
const (
	linkFlags       memory.Share = 1.0 / 3
	linkLeaderLists memory.Share = 1.0 / 4
	linkValues      memory.Share = 1.0 / 5
	linkPlaces      memory.Share = 1.0 / 8
)

// After the walk, these take the place of walkBlock and walkVisits.
const (
	findingSorter memory.Share = 1.0 / 3
	findingCopies memory.Share = 1.0 / 4
	findingBatch  memory.Share = 1.0 / 8
)

// And after those, these.
const (
	bystanderFlags  memory.Share = 1.0 / 2
	bystanderSorter memory.Share = 1.0 / 8
)
