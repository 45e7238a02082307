package corpus

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

const skippableFrame = "\x5e\x2a\x4d\x18\x03\x00\x00\x00abc"

// longFrame packs data as from a pipe, with a header that declares a window of 2^power bytes.
func longFrame(t *testing.T, data string, power byte) string {
	var out strings.Builder
	w, err := zstd.NewWriter(&out, zstd.WithWindowSize(16<<20))
	check(t, err)
	_, err = io.WriteString(w, data)
	check(t, errors.Join(err, w.Flush(), w.Close())) // after a flush, it cannot tell the size
	frame := []byte(out.String())
	frame[5] = (power - 10) << 3
	return string(frame)
}

func TestArchivesOfOtherPackers(t *testing.T) {
	for _, name := range []string{"long30.txt.zst", "padded.txt.gz", "skippable.txt.zst"} {
		c, err := readAs("text", fixture(t, "../archives/"+name), Options{})
		check(t, err)
		equal(t, name, texts(c), []string{"alpha one", "alpha one", "beta two"})
	}
}

func TestValidArchivesAreReadInTheLeastRoom(t *testing.T) {
	gzipped, zeros := packedAs(t, ".gz", "a\n"), strings.Repeat("\x00", 2*batch.TargetBytes)
	const zstdBlock = 128 << 10
	run := strings.Repeat("a", 3*zstdBlock) + "\n" // which is packed as one byte a block
	for name, test := range map[string]struct{ packed, want string }{
		"one zero":            {gzipped + "\x00", "a\n"},
		"zeros after each":    {gzipped + zeros + packedAs(t, ".gz", "") + gzipped + zeros, "a\na\n"},
		"the longest window":  {longFrame(t, "a\n", 31), "a\n"},
		"a later long window": {packedAs(t, ".zst", "a\n") + longFrame(t, run, 30), "a\n" + run},
		"an empty frame":      {packedAs(t, ".zst", "") + longFrame(t, "a\n", 27), "a\n"},
		"skippable frames":    {skippableFrame + skippableFrame + longFrame(t, "a\n", 30) + skippableFrame, "a\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c, err := storeAll(smallRoom(t, Options{Stdin: strings.NewReader(test.packed)}, source.Stdio))
			check(t, err)
			equal(t, "output", []string{written(t, c, source.Stdio, without())}, []string{test.want})
		})
	}
}

func TestAFarReferenceNeedsItsWindowAndNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	half := make([]byte, 3<<20)
	for i := range half {
		half[i] = "abcdefghijklmno\n"[random.IntN(16)]
	}
	data := string(slices.Concat(half, half))
	for _, before := range []string{"", skippableFrame, packedAs(t, ".zst", "")} {
		l, room := smallRoom(t, Options{Stdin: strings.NewReader(before + longFrame(t, data, 30))}, source.Stdio)
		_, err := storeAll(l, room)
		short, isShortage := errors.AsType[*memory.ShortageError](err)
		if !isShortage || short.Bytes > 2*int64(len(data)) {
			t.Fatalf("got %v, want a need for about %d bytes", err, len(data))
		}
		room.Bytes = int(short.Bytes)
		c, err := storeAll(l, room)
		check(t, err)
		if written(t, c, source.Stdio, without()) != data {
			t.Error("the contents have changed")
		}
	}
}

func TestDamagedArchivesAreStillRefused(t *testing.T) {
	gzipped, long := packedAs(t, ".gz", "a\n"), longFrame(t, numberedLines(20), 30)
	damaged := []string{
		gzipped + "\x00\x00more",
		gzipped + "more text than a header has",
		gzipped + "\x00" + gzipped[:len(gzipped)-1],
		long + "\x00",
		long + skippableFrame[:len(skippableFrame)-1],
		long[:len(long)-4] + "\x00\x00\x00\x00", // for its checksum
	}
	for cut := 1; cut < len(long); cut++ {
		damaged = append(damaged, long+long[:cut])
	}
	for _, packed := range damaged {
		_, err := readAs("text", packed, Options{})
		failsWith(t, err, "cut short, damaged")
	}
}
