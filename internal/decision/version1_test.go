package decision

import "testing"

func TestOptionsOfVersion1AreReadAsToday(t *testing.T) {
	for stored, want := range map[string]string{
		"x␟y":                "x\x1fy",
		"A␟x␟B␟y":            "x\x1fy",
		"text␟x␟y␟label␟A␟B": "x\x1fy",
		"label␟1␟2␟text␟x␟y": "x\x1fy",
		"label␟A␟text␟x␟label␟B␟text␟y": "x\x1fy",
		"A␟x":         "A\x1fx",
		"1␟7␟2␟9":     "1\x1f7\x1f2\x1f9",
		"A␟x␟C␟y␟z␟w": "A\x1fx\x1fC\x1fy\x1fz\x1fw",
	} {
		if got := FromVersion1("q\x1f" + stored); got != "q\x1f"+want {
			t.Errorf("%q is read as %q, want %q", stored, got, want)
		}
	}
}
