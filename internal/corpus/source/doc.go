// Package source gives the contents of an input: unpacked, and for a text format
// decoded to UTF-8 or taken out of a Word document. It knows nothing of records.
//
// In memory, Load turns an Input into a File, and counts its bytes in a Budget. For
// tasks, an Input is Pinned, a pipe is spooled, and File.Prepare maps large contents
// so that parsers see one slice either way. The package also packs compressed outputs,
// and has the limits on input.
package source
