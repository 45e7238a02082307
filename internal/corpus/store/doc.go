// Package store keeps parsed files in the pieces of a work folder.
//
// In one task, Put parses a file into a piece and returns its Entry. In later tasks,
// Entry.Open gives the file back, with batches that are loaded as they are needed, and
// Fetch reads single records. Join makes one Entry of a file's portions. piece.go has the layout on disk.
package store
