package xlsx

import "testing"

func TestFormulaFollowsItsRows(t *testing.T) {
	for _, test := range []struct {
		formula, want string
		local         bool
	}{
		{`B5&"B5"&LOG10($C$5)`, `B3&"B5"&LOG10($C$3)`, true},
		{`VLOOKUP(A5,'My A5'!A5:B9,2)+Other!A5`, `VLOOKUP(A3,'My A5'!A5:B9,2)+Other!A5`, true},
		{`SUM(A1:A5)+A2`, `SUM(A1:A3)+#REF!`, false},
		{`SUM(A3:A1048576)`, `SUM(A2:A1048576)`, false},
		{`ROW()-1`, `ROW()-1`, false},
	} {
		if got, local := (shift{2, 3}).formula(test.formula, 5); got != test.want || local != test.local {
			t.Errorf("%s became %s, %v; want %s, %v", test.formula, got, local, test.want, test.local)
		}
	}
}
