package memory

import "fmt"

// ShortageError says that something cannot be cut into parts that fit the room
// for live data. The command turns that room into a size for --memory.
type ShortageError struct {
	What    string
	Bytes   int64 // of room that it needs
	Guessed bool  // it is only known to need more than it had
}

func (e *ShortageError) Error() string {
	return fmt.Sprintf("%s needs room for %d bytes", e.What, e.Bytes)
}
