// Package corpus reads the records of input files, whatever their format, and
// writes the kept ones back in that format, or as a table in another.
//
// Find lists the inputs. Inputs.Read then gives a Loaded: each file is loaded whole
// and cut into batches, which are parsed on all cores. A record is a few offsets into
// the file's bytes: its text is copied only if it has to be unescaped or joined, and
// writing copies the original bytes.
//
// What does not fit memory becomes a Stored instead, through Inputs.Spool,
// Listing.Store and Listing.Open. Tasks run the same parsers over mapped files and put
// each batch into a piece in the work folder, from which texts are fetched and the
// same writers get their batches back.
//
// The packages beneath are layers. Each imports only those on later lines:
//
//	format/*              one package a format
//	format, store         what a format provides; batches in the work folder
//	merge                 the columns of several files, lined up as one table
//	pick                  the text, content, id and rank of each record
//	column                which columns give those
//	batch                 a parsed file, as runs of records
//	jsonscan, rank        JSON values; numbers and dates
//	source                a file's bytes, unpacked and decoded
//	source/docx           the text of a Word document
//	reading, show         the options; a user's text in a message
//
// To add a format, write a package in format/ that has a format.Format, and list
// that in formats.go. The package format/document is the shortest example.
package corpus
