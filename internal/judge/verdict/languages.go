package verdict

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/normalize"
)

// This file reads the negations of Japanese, Korean and the larger European languages.

// readForeignNegation notes one in a word of a spaced script. It reports whether the word needs no more reading.
func (e *Examiner) readForeignNegation(word normalize.Text) bool {
	if first := word[0].Rune(); '가' <= first && first <= '힣' {
		if isKoreanNegation(word.String()) {
			e.negations = append(e.negations, "안 "...)
		}
		return true
	}
	const longest = 12
	if len(word) > longest {
		return true
	}
	var buffer [4 * longest]byte
	lower := buffer[:0]
	for _, c := range word {
		lower = utf8.AppendRune(lower, unicode.ToLower(c.Rune()))
	}
	negation := europeanNegation(lower)
	e.negations = append(e.negations, negation...)
	return negation != ""
}

// europeanNegation gives the forms of one word the same name. It leaves out the words that are also
// English, such as "sin".
func europeanNegation(word []byte) (name string) {
	switch string(word) {
	case "nicht", "pas", "não", "nao", "niet", "nie", "не", "inte", "ikke", "nem", "nu", "değil", "δεν", "není", "ej":
		return "not "
	case "kein", "keine", "keinen", "keinem", "keiner", "keines", "aucun", "aucune", "ningún", "ninguno", "ninguna",
		"nenhum", "nenhuma", "nessun", "nessuno", "nessuna", "geen", "żaden", "żadna", "żadne", "нет", "ни", "ingen":
		return "no "
	case "niemals", "jamais", "nunca", "jamás", "nooit", "nigdy", "никогда", "ніколи", "aldrig":
		return "never "
	case "nichts", "rien", "nada", "niente", "nulla", "niets", "ничего", "ничто", "niemand", "nadie", "ninguém",
		"никто":
		return "nothing "
	case "ohne", "sans", "sem", "senza", "zonder", "bez", "без", "utan", "tampoco", "weder", "нельзя":
		return "without "
	case "außer", "ausser", "sauf", "excepté", "excepto", "exceto", "tranne", "eccetto", "behalve", "oprócz", "кроме":
		return "except "
	case "falsch", "falsche", "falschen", "faux", "fausse", "fausses", "incorrecte", "falso", "falsa", "falsas",
		"incorrecta", "incorrecto", "incorreta", "incorreto", "errata", "errato", "onjuist", "неверно", "неверное":
		return "false "
	}
	if string(word) == "ne" || bytes.HasPrefix(word, []byte("n'")) { // French, also where its "pas" is left out
		return "ne "
	}
	return ""
}

// isKoreanNegation takes 안 and 못 only as words of their own, or before 되다 and 하다: 안내 and 안전 deny nothing.
func isKoreanNegation(word string) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(word, part) })
	}
	return word == "안" || word == "못" || has("않", "없", "아니", "아닌", "아닙", "아님", "마세요", "마십시오", "틀린", "불가") ||
		has("안되", "안돼", "안됩", "안된", "안됨", "안하", "안해", "안한", "안합", "못하", "못해", "못한", "못합", "못했")
}

// japaneseNegations are the characters that isJapaneseNegation may accept.
const japaneseNegations = "なせず誤"

func isJapaneseNegation(text normalize.Text, i int) bool {
	before, after := text.At(i-1), text.At(i+1)
	switch text[i].Rune() {
	case 'な': // ない, なく, なかった, なければ, なし
		return !before.In("少危") && (after.In("いくけし") || after.In("か") && text.At(i+2).In("っ"))
	case 'せ': // ません, but not すみません
		return before.In("ま") && after.In("ん") && (!text.At(i-2).In("みい") || !text.At(i-3).In("す"))
	case 'ず': // せずに
		return after.In("に")
	case '誤':
		return after.In("っり")
	}
	return false
}
