package corpus

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Listing is the inputs of a job that runs as tasks, in a form that gob can
// carry to another process with the same working directory.
type Listing struct {
	Options Options
	Files   []listedFile
	Notes   []string // on the folders that were walked
	// PartBytes is the least that is worth a task, or zero for the usual.
	PartBytes int64
}

type listedFile struct {
	Input           source.Pinned
	Format          string
	Unpacked, Needs int64 // estimates, in bytes
	MaySplit        bool  // into portions
}

// Spool lists the inputs for tasks. It copies pipes, with what Read has taken from
// them, into the spool pieces from firstSpool on, at most one for each of the
// Paths. Neither Read nor Spool may follow it.
func (in *Inputs) Spool(ctx context.Context, folder *work.Folder, firstSpool int) (*Listing, error) {
	return untilCanceled(ctx, func() (*Listing, error) {
		l := &Listing{Options: in.opts, Files: make([]listedFile, len(in.list)), Notes: in.folderNotes()}
		// These have no bearing on the records, and must not change the pin.
		l.Options.Threads, l.Options.Stdin, l.Options.Reduce = 0, nil, nil
		l.Options.OwnSuffixes, l.Options.CompanionSuffix = nil, ""
		var pipes []int
		for i, input := range in.list {
			l.Files[i] = listedFile{Input: input.Pin(), Format: input.Kind.Name}
			if input.IsPipe() {
				pipes = append(pipes, i)
			}
		}
		// Side by side as in Read, since one program may be filling several.
		err := parallel.Each(ctx, in.opts.Threads, len(pipes), func(_, k int) (err error) {
			i := pipes[k]
			l.Files[i].Input.Spooled, err = in.list[i].Spool(ctx, in.opts.Stdin, folder, firstSpool+k)
			return err
		})
		if err != nil {
			return nil, err
		}
		return l, parallel.Each(ctx, in.opts.Threads, len(l.Files), func(_, i int) error {
			f, contents := &l.Files[i], l.open(i, folder)
			f.Unpacked, f.Needs = estimate(ctx, contents)
			f.MaySplit = formatNamed(f.Format).Splits && f.Unpacked > batch.TargetBytes &&
				contents.IsUsedAsItLies(l.Options)
			return nil
		})
	})
}

// Pin is a hash of the inputs and of the options that say how to read them.
func (l *Listing) Pin() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v\n", l.Options)
	for _, f := range l.Files {
		fmt.Fprintf(hash, "%q %s %s\n", f.Input.Path, f.Format, f.Input.Version())
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Bytes is roughly the size of the inputs once they are unpacked.
func (l *Listing) Bytes() (total int64) {
	for _, f := range l.Files {
		total += f.Unpacked
	}
	return total
}

// Needs is the least room in which the files can be read and written, as far as
// their sizes and headers tell. A long record may turn out to need more.
func (l *Listing) Needs() (most int64) {
	for _, f := range l.Files {
		most = max(most, f.Needs)
	}
	return most + l.bookkeeping()
}

// open returns the contents of file i, not yet converted.
func (l *Listing) open(i int, folder *work.Folder) *source.File {
	f := &l.Files[i]
	return f.Input.Open(folder, formatNamed(f.Format).Kind, l.Options)
}

// estimate tells from headers alone how large a file is when unpacked, and the
// room that it needs. What is wrong with it is left for reading to report.
func estimate(ctx context.Context, f *source.File) (unpacked, needs int64) {
	if unpacked, needs, isPacked := f.EstimatePacked(); isPacked {
		return unpacked, needs
	}
	if own := formatNamed(f.Kind.Name).Estimate; own != nil {
		return own(ctx, f)
	}
	return int64(f.Length), 0
}
