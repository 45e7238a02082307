// Package column decides, once for each file, what its columns are for: which hold
// the text and its options, the id and the rank, and which of the others are content
// or only bookkeeping.
//
// FindLayout does so for a table, whose header it has to find first. Choose does so
// for columns whose names are known. The result is a Choice, with a Plan for each column.
package column
