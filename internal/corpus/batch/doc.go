// Package batch holds a parsed file, as batches: runs of records that are parsed,
// stored and written as one.
//
// A format fills a File through Read or ReadLines, or through Builders of its own.
// The file's Holder decides where finished batches go. Ref.Load and Each bring them
// back, whether they are in memory or stored.
package batch
