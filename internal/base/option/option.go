// Package option names the options of a job. The command makes its flags of these
// names, and messages everywhere recommend them, so each is spelled once.
package option

import "fmt"

// Name is the name of an option. It prints as its flag, with the dashes.
type Name string

// How files are read. Each but OnError has a twin for the pool: see ForPool.
const (
	Text     Name = "text"
	ID       Name = "id"
	Header   Name = "header"
	Format   Name = "format"
	Encoding Name = "encoding"
	Sheet    Name = "sheet"
	OnError  Name = "on-error"
)

// What is compared, and what is dropped.
const (
	Against     Name = "against"
	OnlyAgainst Name = "only-against"
	Agree       Name = "agree"
	Disregard   Name = "disregard"
	Keep        Name = "keep"
	Method      Name = "method"
	Audit       Name = "audit"
	Decisions   Name = "decisions"
	Import      Name = "import"
	Drop        Name = "drop"
	Conflicts   Name = "conflicts"
	Rules       Name = "rules"
	MaxDrop     Name = "max-drop"
)

// What is written.
const (
	Report   Name = "report"
	Held     Name = "held"
	Groups   Name = "groups"
	Weight   Name = "weight"
	Annotate Name = "annotate"
	// ListOutputs is hidden. The review page asks with it what a run would write.
	ListOutputs Name = "list-outputs"
)

// OutputLetter is the short flag for the output.
const OutputLetter = "o"

// Where the work is done.
const (
	Memory  Name = "memory"
	Threads Name = "threads"
	Kernel  Name = "kernel"
	WorkDir Name = "work-dir"
	Cluster Name = "cluster"
	Sbatch  Name = "sbatch"
)

func (n Name) String() string { return "--" + string(n) }

// ForPool returns the option that says the same of the files of the pool.
func (n Name) ForPool() Name { return Against + "-" + n }

// UsageError is a wrong value of an option, or a wrong combination of options,
// as opposed to a fault in the files.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }

func (e *UsageError) Unwrap() error { return e.Err }

// Errorf returns a UsageError.
func Errorf(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }
