package parquetmeta

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// Arrow's writers add their own schema to the metadata, for the types that
// Parquet lacks. It is a FlatBuffers message, in base64. These are the numbers of
// the fields and types in Arrow's Message.fbs and Schema.fbs that are needed here.
const (
	messageVersion, messageHeaderType, messageHeader = 0, 1, 2
	headerIsSchema                                   = 1

	schemaEndianness, schemaFields, schemaMetadata = 0, 1, 2
	entryKey, entryValue                           = 0, 1

	fieldName, fieldTypeID, fieldType             = 0, 2, 3
	fieldDictionary, fieldChildren, fieldMetadata = 4, 5, 6

	typeInt, typeUTF8, typeTimestamp = 2, 5, 10
	typeFixedSizeList, typeDuration  = 16, 18

	intBitWidth, intIsSigned                 = 0, 1
	dictionaryIndexType, dictionaryIsOrdered = 1, 2
	timestampZone, durationUnit, listSize    = 1, 0, 0

	continuation = "\xff\xff\xff\xff" // before the message's length, since Arrow 0.15
)

type arrowSchema struct {
	message             []byte
	version, endianness int16
	fields              []arrowField
	entries             entries
	stored              [][]byte // the value of each entry, in the message
}

type arrowField struct {
	at   flatbuffers.UOffsetT // in the message
	name string
	// traits are what it and its children mean beyond their Parquet types.
	traits []string
	// leaves has an element for each column under it that holds values.
	leaves []Categories
}

// readArrowSchema returns nil for a schema that cannot be read.
func readArrowSchema(text string) (s *arrowSchema) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")) // not every writer pads it
	if err != nil || len(data) == 0 {
		return nil
	}
	defer func() {
		failure := recover() // which is how FlatBuffers reports a bad offset
		if failure != nil {
			s = nil
		}
	}()
	data = bytes.TrimPrefix(data, []byte(continuation))[4:]
	budget := len(data)
	message := table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}, &budget}
	schema, found := message.child(messageHeader)
	if !found || message.GetByteSlot(slot(messageHeaderType), 0) != headerIsSchema {
		return nil
	}
	s = &arrowSchema{
		message:    data,
		version:    message.GetInt16Slot(slot(messageVersion), 0),
		endianness: schema.GetInt16Slot(slot(schemaEndianness), 0),
		entries:    schema.entries(schemaMetadata),
	}
	for _, field := range schema.children(schemaFields) {
		s.fields = append(s.fields, readArrowField(field, 0))
	}
	for _, e := range schema.children(schemaMetadata) {
		s.stored = append(s.stored, e.text(entryValue))
	}
	return s
}

func readArrowField(field table, depth int) arrowField {
	const deepest = 1000
	if depth > deepest {
		panic("the fields are nested too deeply")
	}
	f := arrowField{at: field.Pos, name: string(field.text(fieldName)), traits: typeTraits(field)}
	for _, e := range field.entries(fieldMetadata) {
		if e.Key != "PARQUET:field_id" && e.Value.V != "" {
			f.traits = append(f.traits, e.Key+"="+e.Value.V)
		}
	}
	categories := categoriesOf(field)
	if categories.Ordered {
		f.traits = append(f.traits, "ordered categories")
	} else if categories.Most > 0 {
		f.traits = append(f.traits, "categories")
	}
	children := field.children(fieldChildren)
	if len(children) == 0 {
		f.leaves = []Categories{categories}
	}
	for _, child := range children {
		inner := readArrowField(child, depth+1)
		for _, trait := range inner.traits {
			f.traits = append(f.traits, fmt.Sprintf("%s in part %d", trait, len(f.leaves)+1))
		}
		f.leaves = append(f.leaves, inner.leaves...)
	}
	return f
}

// typeTraits leaves out what changes no value, such as the width of offsets.
func typeTraits(field table) []string {
	details, found := field.child(fieldType)
	if !found {
		return nil
	}
	switch field.GetByteSlot(slot(fieldTypeID), 0) {
	case typeTimestamp:
		zone := string(details.text(timestampZone))
		if zone != "" && zone != "UTC" { // which Parquet can say itself
			return []string{"the time zone " + zone}
		}
	case typeDuration:
		const milliseconds = 1
		units := []string{"seconds", "milliseconds", "microseconds", "nanoseconds"}
		return []string{"durations in " + units[details.GetInt16Slot(slot(durationUnit), milliseconds)]}
	case typeFixedSizeList:
		return []string{fmt.Sprint("lists of ", details.GetInt32Slot(slot(listSize), 0))}
	}
	return nil
}

func categoriesOf(field table) Categories {
	dictionary, found := field.child(fieldDictionary)
	if !found {
		return Categories{}
	}
	bits := int32(31)
	index, found := dictionary.child(dictionaryIndexType)
	if found {
		bits = index.GetInt32Slot(slot(intBitWidth), 0)
		if index.GetBoolSlot(slot(intIsSigned), false) {
			bits--
		}
	}
	return Categories{Most: 1<<min(bits, 31) - 1, Ordered: dictionary.GetBoolSlot(slot(dictionaryIsOrdered), false)}
}

// encode returns the schema with more fields and other metadata. The new message
// holds the old one and points to its fields, so that any type is kept, known or not.
func (s *arrowSchema) encode(added []Column, metadata entries) string {
	for i, e := range s.entries {
		if !slices.Contains(metadata, e) {
			clear(s.stored[i]) // it may tell of rows that are left out
		}
	}
	const alignment = 8
	b := flatbuffers.NewBuilder(0)
	b.Prep(alignment, len(s.message))
	for _, c := range slices.Backward(s.message) {
		b.PlaceByte(c)
	}
	var fields, pairs []flatbuffers.UOffsetT
	for _, field := range s.fields {
		fields = append(fields, b.Offset()-field.at) // a builder counts from the end
	}
	for _, column := range added {
		fields = append(fields, buildField(b, column))
	}
	for _, e := range metadata {
		key, value := b.CreateString(e.Key), b.CreateString(e.Value.V)
		b.StartObject(entryValue + 1)
		b.PrependUOffsetTSlot(entryKey, key, 0)
		b.PrependUOffsetTSlot(entryValue, value, 0)
		pairs = append(pairs, b.EndObject())
	}
	fieldList, pairList := b.CreateVectorOfTables(fields), b.CreateVectorOfTables(pairs)

	b.StartObject(schemaMetadata + 1)
	b.PrependInt16Slot(schemaEndianness, s.endianness, 0)
	b.PrependUOffsetTSlot(schemaFields, fieldList, 0)
	if len(pairs) > 0 {
		b.PrependUOffsetTSlot(schemaMetadata, pairList, 0)
	}
	schema := b.EndObject()

	b.StartObject(messageHeader + 1)
	b.PrependInt16Slot(messageVersion, s.version, 0)
	b.PrependByteSlot(messageHeaderType, headerIsSchema, 0)
	b.PrependUOffsetTSlot(messageHeader, schema, 0)
	b.Finish(b.EndObject())

	message := b.FinishedBytes()
	start := binary.LittleEndian.AppendUint32([]byte(continuation), uint32(len(message)))
	return base64.StdEncoding.EncodeToString(append(start, message...))
}

func buildField(b *flatbuffers.Builder, column Column) flatbuffers.UOffsetT {
	name, children := b.CreateString(column.Name), b.CreateVectorOfTables(nil)
	typeID := byte(typeUTF8)
	b.StartObject(intIsSigned + 1)
	if column.IsIndex {
		typeID = typeInt
		b.PrependInt32Slot(intBitWidth, 64, 0)
		b.PrependBoolSlot(intIsSigned, true, false)
	}
	details := b.EndObject()

	b.StartObject(fieldChildren + 1)
	b.PrependUOffsetTSlot(fieldName, name, 0)
	b.PrependByteSlot(fieldTypeID, typeID, 0)
	b.PrependUOffsetTSlot(fieldType, details, 0)
	b.PrependUOffsetTSlot(fieldChildren, children, 0)
	return b.EndObject()
}

func (t table) entries(field int) (all entries) {
	for _, e := range t.children(field) {
		all = append(all, entry{string(e.text(entryKey)), thrift.New(string(e.text(entryValue)))})
	}
	return all
}
