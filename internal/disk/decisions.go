package disk

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/work"
)

// decisionsPiece is the coordinator's copy of the decisions, which may be added to
// while the job runs.
var decisionsPiece = work.Task{Stage: "decisions"}

func storeDecisions(folder *work.Folder, decisions []engine.Decision) error {
	folder.Discard(decisionsPiece)
	w, err := folder.Create(decisionsPiece)
	if err != nil {
		return err
	}
	defer w.Close()
	encoder := gob.NewEncoder(w)
	for batch := range slices.Chunk(decisions, 256) {
		err = cmp.Or(err, encoder.Encode(batch))
	}
	if err != nil {
		return err
	}
	return w.Commit(len(decisions))
}

// loadDecisions also takes their memory out of the task's room, if it has to read them.
func (t *task) loadDecisions() ([]engine.Decision, error) {
	if t.decisions != nil {
		return t.decisions, nil
	}
	var count int
	piece, err := t.Room.Folder.Open(decisionsPiece, &count)
	if err != nil {
		return nil, err
	}
	decisions := make([]engine.Decision, 0, count)
	decoder := gob.NewDecoder(bufio.NewReader(io.NewSectionReader(piece, 0, piece.Size())))
	for len(decisions) < count {
		var batch []engine.Decision
		if err := decoder.Decode(&batch); err != nil {
			return nil, err
		}
		decisions = append(decisions, batch...)
	}
	held, _ := decisionBytes(decisions)
	t.Room.Bytes = max(t.Room.Bytes-held, t.bytes(leftByDecisions))
	return decisions, nil
}
