//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"
)

// copyWorkbook is the baseline for xlsx: the usual library, reading the rows and
// writing them again as fast as it can.
func copyWorkbook(path string) error {
	in, err := excelize.OpenFile(path)
	if err != nil {
		return err
	}
	defer in.Close()
	out := excelize.NewFile()
	defer out.Close()
	rows, readErr := in.GetRows("Sheet1", excelize.Options{RawCellValue: true})
	sheet, err := out.NewStreamWriter("Sheet1")
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	for i, row := range rows {
		if err := sheet.SetRow(fmt.Sprint("A", i+1), []any{row[0], row[1]}); err != nil {
			return err
		}
	}
	return errors.Join(sheet.Flush(), out.Write(io.Discard))
}
