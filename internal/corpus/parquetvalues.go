package corpus

import (
	"math/big"
	"strconv"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

// parquetRows turns the values of one row after another into a text and an id.
type parquetRows struct {
	fields      [][]*parquet.Column
	hasID       bool
	cursors     []*cursor
	cells, list tuple
	scratch     []byte
}

func (r *parquetRows) next() (text, id []byte, err error) {
	r.scratch = r.scratch[:0]
	cursors := r.cursors
	for i, leaves := range r.fields {
		for k, leaf := range leaves {
			values, err := cursors[k].next()
			if err != nil {
				return nil, nil, err
			}
			for _, v := range values {
				r.list.add(valueText(&r.scratch, v, leaf.Type()))
			}
		}
		cursors = cursors[len(leaves):]
		if value := r.list.value(&r.scratch); r.hasID && i == len(r.fields)-1 {
			id = value
		} else {
			r.cells.add(value)
		}
	}
	return r.cells.text(), id, nil
}

// valueText returns a string as it is, and spells anything else in scratch.
func valueText(scratch *[]byte, v parquet.Value, t parquet.Type) []byte {
	if v.IsNull() {
		return nil
	}
	var logical any
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	dst := *scratch
	decimal, isDecimal := logical.(*parquetformat.DecimalType)
	integer, isInteger := logical.(*parquetformat.IntType)
	_, isUUID := logical.(*parquetformat.UUIDType)
	switch kind := v.Kind(); {
	case isDecimal:
		dst = append(dst, decimalText(v, int(decimal.Scale))...)
	case isUUID:
		dst = append(dst, uuid.UUID(v.ByteArray()).String()...)
	case kind == parquet.ByteArray || kind == parquet.FixedLenByteArray:
		return v.ByteArray()
	case isInteger && !integer.IsSigned && kind == parquet.Int32:
		dst = strconv.AppendUint(dst, uint64(v.Uint32()), 10)
	case isInteger && !integer.IsSigned:
		dst = strconv.AppendUint(dst, v.Uint64(), 10)
	case kind == parquet.Int64:
		dst = strconv.AppendInt(dst, v.Int64(), 10)
	case kind == parquet.Double:
		dst = strconv.AppendFloat(dst, v.Double(), 'f', -1, 64)
	default:
		dst = append(dst, v.String()...)
	}
	from := len(*scratch)
	*scratch = dst
	return dst[from:]
}

func decimalText(v parquet.Value, scale int) string {
	n := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		n.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		n.SetInt64(v.Int64())
	default: // big-endian two's complement
		raw := v.ByteArray()
		if n.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	scale = min(scale, 100) // no real one is near; a damaged one may be billions
	return new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
