package parquetmeta

import (
	flatbuffers "github.com/google/flatbuffers/go"
)

// A table is a FlatBuffers table whose fields are asked for by number.
type table struct {
	flatbuffers.Table
	budget *int // of bytes to visit, which ends the reading of offsets that run in circles
}

func slot(field int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + field) * flatbuffers.SizeVOffsetT)
}

func (t table) offset(field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(field)))
}

// follow returns the table that the offset at a place points to.
func (t table) follow(at flatbuffers.UOffsetT) table {
	*t.budget -= flatbuffers.SizeUOffsetT
	if *t.budget < 0 {
		panic("there are more tables than fit")
	}
	t.Pos = t.Indirect(at)
	return t
}

func (t table) child(field int) (child table, found bool) {
	if t.offset(field) == 0 {
		return table{}, false
	}
	return t.follow(t.Pos + t.offset(field)), true
}

func (t table) children(field int) (all []table) {
	offset := t.offset(field)
	if offset == 0 {
		return nil
	}
	for i := range t.VectorLen(offset) {
		all = append(all, t.follow(t.Vector(offset)+flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)))
	}
	return all
}

func (t table) text(field int) []byte {
	if t.offset(field) == 0 {
		return nil
	}
	return t.ByteVector(t.Pos + t.offset(field))
}
