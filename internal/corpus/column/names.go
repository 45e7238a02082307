package column

import (
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/text/content"
)

// fold removes the differences between two ways to type one column name.
func fold(name string) string { return content.FoldName(name) }

func bare(name string) string { return content.BareName(name) }

// IsTextName is for the names that most surely mean the text.
func IsTextName(name string) bool {
	switch bare(name) {
	case "text", "question", "query", "content", "body", "sentence", "stem", "prompt", "document",
		"questiontext", "questioncontent", "querytext", "questionstem",
		"问题", "题目", "题干", "试题", "问句", "提问", "文本", "内容", "正文", "句子",
		"标准问", "标准问题", "问题内容", "题目内容", "题干内容", "试题内容", "试题题干",
		"問題", "題目", "題幹", "試題", "內容":
		return true
	}
	return false
}

// IsChatName is for the names of a list of turns.
func IsChatName(name string) bool {
	return wordList(" messages conversations conversation dialog dialogue turns chat 对话 ").has(bare(name))
}

// otherTextNames mean the text where no name above does. The first that a file has is taken.
var otherTextNames = strings.Fields(
	"instruction 指令 problem qstem rawcontent article inputs input 输入 user chosen ctx goal")

func isOtherTextName(name string) bool {
	return IsChatName(name) || slices.Contains(otherTextNames, bare(name))
}

// isInputName is for the column that completes an instruction.
func isInputName(name string) bool { return bare(name) == "input" || bare(name) == "输入" }

// isTitleName is for names that mean the text only where no other does.
func isTitleName(name string) bool {
	switch bare(name) {
	case "title", "标题", "標題", "问题标题":
		return true
	}
	return false
}

// OptionLabel reports whether a column holds one option of a question, or all
// of them, and returns its letter or number.
func OptionLabel(name string) (label string, ok bool) {
	name = bare(name)
	if len(name) == 1 {
		return name, "a" <= name && name <= "j"
	}
	if len(name) == 2 && name[0] == 'q' { // qA
		return name[1:], 'a' <= name[1] && name[1] <= 'h'
	}
	for _, word := range [...]struct {
		text  string
		alone bool // it means options even without a label
	}{
		{"options", true}, {"option", true}, {"choices", true}, {"choice", true}, {"opt", false}, {"op", false},
		{"answer", false}, {"distractor", true}, {"distractors", true}, {"item", false}, {"ans", false},
		{"alternative", false}, {"alternatives", true}, {"candidates", true}, {"ending", false}, {"endings", true},
		{"sol", false}, {"answerchoices", true}, {"answeroptions", true}, {"optionlist", true},
		{"选项", true}, {"選項", true}, {"备选项", true}, {"备选答案", true}, {"可选项", true}, {"选择项", true},
		{"题目选项", true}, {"选项内容", true}, {"答案选项", true}, {"答案", false}, {"项", false},
		{"候选项", true}, {"候选答案", true}, {"试题选项", true}, {"备选", false}, {"选择", false}, {"选", false},
	} {
		label, found := strings.CutPrefix(name, word.text)
		if !found {
			label, found = strings.CutSuffix(name, word.text)
		}
		if found && (label == "" && word.alone || isLabel(label)) {
			return label, true
		}
	}
	return "", false
}

func isLabel(s string) bool {
	return len(s) == 1 && "a" <= s && s <= "z" ||
		s != "" && strings.Trim(s, "0123456789一二三四五六七八九十") == ""
}

// ListSeparator stands between the parts of a nested value. Normalising keeps it,
// as it would not keep a comma.
const ListSeparator = " │ "

// OptionName names the column of an option that has none in its file, given its place from 0.
func OptionName(place int) string {
	const letters = "ABCDEFGHIJ" // those that OptionLabel knows on their own
	if place < len(letters) {
		return letters[place : place+1]
	}
	return "option " + strconv.Itoa(place+1)
}

// IsQuestionName is for the names that can mean nothing but a question.
func IsQuestionName(name string) bool {
	const names wordList = " question stem questiontext questioncontent questionstem qstem" +
		" 问题 题目 题干 试题 问句 提问 問題 題目 題幹 試題 "
	return names.has(bare(name))
}

// IsQuestionsName is for the names of a list whose elements are a question each.
func IsQuestionsName(name string) bool {
	return wordList(" questions qas qapairs turns ").has(bare(name))
}

// isPassageName is for the names of a text that questions may be about.
func isPassageName(name string) bool {
	return wordList(" text content body document article rawcontent 文本 内容 正文 內容 ").has(bare(name))
}
