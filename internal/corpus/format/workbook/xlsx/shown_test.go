package xlsx

import (
	"testing"
	"time"
)

func showIn(code, value string) (string, bool) {
	c := Calendar{formats: [][]formatSection{parseFormat(code)}, epoch: time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)}
	return c.Show(Cell{Value: value, isNumber: true})
}

func TestNumbersAsTheyAreShown(t *testing.T) {
	for _, c := range [][3]string{
		{"General", "0.30000000000000004", "0.3"},
		{"General", "1234567890123456789", "1234567890123456789"},
		{`General"米"`, "-2.5", "-2.5米"},
		{"@", "12", "12"},
		{"0.0%", "0.05", "5.0%"},
		{"000", "7", "007"},
		{"000-0000", "123456", "012-3456"},
		{"0.00", "1.005", "1.01"},
		{"0.0#", "2", "2.0"},
		{"#,##0.00_);[Red](#,##0.00)", "-1234567.891", "(1,234,567.89)"},
		{`[$¥-804]#,##0`, "1200", "¥1,200"},
		{`0.0,"k"`, "12500", "12.5k"},
		{`"是";;"否"`, "0", "否"},
		{"0.00E+00", "0.00012345678", "1.23E-04"},
		{"# ?/?", "0.3333333333333333", "1/3"},
		{"# ??/??", "-2.75", "-2 3/4"},
		{"# ?/?", "2", "2"},
		{"?/10", "1.2", "12/10"},
		{"h:mm", "0.3541666666666667", "8:30"},
		{"h:mm AM/PM", "0.75", "6:00 PM"},
		{"[h]:mm:ss", "1.5", "36:00:00"},
		{"mm:ss.0", "0.00071180555555556", "01:01.5"},
		{`m"月"d"日"`, "45505", "8月1日"},
		{"yyyy/m/d aaaa;@", "45505", "2024/8/1 星期四"},
		{"d-mmm-yy", "1", "1-Jan-00"},
	} {
		if got, known := showIn(c[0], c[1]); got != c[2] || !known {
			t.Errorf("%s as %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
	for _, code := range []string{"[DBNum1]General", "[>5]0;0.0", ";;;", "##0.0E+0", "ge.m.d"} {
		if got, known := showIn(code, "12"); got != "12" || known {
			t.Errorf("12 as %s: got %q, %v", code, got, known)
		}
	}
}

func FuzzAnyFormatShowsSomething(f *testing.F) {
	f.Add(`#,##0.0,%;"x"# ?/8;[h]:mm.00`, "-1.5")
	f.Fuzz(func(t *testing.T, code, value string) {
		if got, _ := showIn(code, value); got == "" && value != "" {
			t.Fatal("the value is lost")
		}
	})
}
