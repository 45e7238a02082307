package parquet

import (
	"math/big"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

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
	case isTime(kind, logical):
		moment, layout := timeOf(v, logical)
		dst = moment.UTC().AppendFormat(dst, layout)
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

func isTime(kind parquet.Kind, logical any) bool {
	switch logical.(type) {
	case *parquetformat.DateType, *parquetformat.TimeType, *parquetformat.TimestampType:
		return true
	}
	return kind == parquet.Int96 // the timestamp of Spark and Hive
}

func timeOf(v parquet.Value, logical any) (moment time.Time, layout string) {
	const (
		clock       = "15:04:05.999999999"
		secondsADay = 24 * 60 * 60
		julianEpoch = 2_440_588
	)
	after := func(ticks int64, unit parquetformat.TimeUnit) time.Time {
		tick := unit.Value.Duration()
		perSecond := int64(time.Second / tick)
		return time.Unix(ticks/perSecond, ticks%perSecond*int64(tick))
	}
	switch t := logical.(type) {
	case *parquetformat.DateType:
		return time.Unix(int64(v.Int32())*secondsADay, 0), time.DateOnly
	case *parquetformat.TimeType:
		return after(v.Int64(), t.Unit), clock
	case *parquetformat.TimestampType:
		if t.IsAdjustedToUTC {
			return after(v.Int64(), t.Unit), time.RFC3339Nano
		}
		return after(v.Int64(), t.Unit), time.DateOnly + "T" + clock
	}
	words := v.Int96()
	return time.Unix((int64(words[2])-julianEpoch)*secondsADay, words.Int64()), time.DateOnly + "T" + clock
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
		n.SetBytes(raw)
		if len(raw) > 0 && raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	scale = min(scale, 100) // no real one is near; a damaged one may be billions
	return new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
