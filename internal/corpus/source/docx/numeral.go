package docx

import (
	"fmt"
	"strconv"
	"strings"
)

// series has the formats that are a run of characters. Digits take over where it ends.
var series = map[string]string{
	"decimalEnclosedCircle":        "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
	"decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
	"decimalEnclosedParen":         "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
	"ideographEnclosedCircle":      "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
	"ideographTraditional":         "甲乙丙丁戊己庚辛壬癸",
	"ideographZodiac":              "子丑寅卯辰巳午未申酉戌亥",
	"chineseLegalSimplified":       "壹贰叁肆伍陆柒捌玖拾",
}

// numeral spells a number in one of Word's formats, or else in digits.
func numeral(n int, format string) string {
	const mostSpelled = 999
	if format == "none" {
		return ""
	}
	if n < 1 || n > mostSpelled {
		return strconv.Itoa(n)
	}
	switch format {
	case "upperLetter":
		return letters(n)
	case "lowerLetter":
		return strings.ToLower(letters(n))
	case "upperRoman":
		return roman(n)
	case "lowerRoman":
		return strings.ToLower(roman(n))
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	case "decimalEnclosedFullstop":
		return strconv.Itoa(n) + "."
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting",
		"taiwaneseCountingThousand", "ideographDigital":
		return chinese(n)
	}
	if run := []rune(series[format]); n <= len(run) {
		return string(run[n-1])
	}
	return strconv.Itoa(n)
}

// letters goes on from Z with AA and BB.
func letters(n int) string { return strings.Repeat(string(rune('A'+(n-1)%26)), (n-1)/26+1) }

func roman(n int) string {
	ones := strings.Split(",I,II,III,IV,V,VI,VII,VIII,IX", ",")
	tens := strings.NewReplacer("I", "X", "V", "L", "X", "C")
	hundreds := strings.NewReplacer("I", "C", "V", "D", "X", "M")
	return hundreds.Replace(ones[n/100]) + tens.Replace(ones[n/10%10]) + ones[n%10]
}

func chinese(n int) string {
	digits := strings.Split(",一,二,三,四,五,六,七,八,九", ",")
	hundreds, tens, ones := n/100, n/10%10, n%10
	var text string
	if hundreds > 0 {
		text = digits[hundreds] + "百"
	}
	switch {
	case tens == 1 && hundreds == 0:
		text = "十"
	case tens > 0:
		text += digits[tens] + "十"
	case hundreds > 0 && ones > 0:
		text += "零"
	}
	return text + digits[ones]
}
