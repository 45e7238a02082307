package pick

import (
	"bytes"
	"slices"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
)

// This file serves Choice.HasSeveral, whose text is a list of test items.

// ItemSeparator stands between those.
const ItemSeparator = "\x1e"

// joinItems returns the text: each question within the record, with its options.
func (p *Picker) joinItems() []byte {
	p.joined = p.joined[:0]
	p.addItemsOf(p.members, false)
	if len(p.joined) == 0 { // a plain text may stand in place of a list
		return p.join(p.slots[:len(p.Text)])
	}
	return p.joined[len(ItemSeparator):]
}

// addItemsOf adds the questions within an object. isListed says that it stands in a list of questions.
func (p *Picker) addItemsOf(members []jsonscan.Member, isListed bool) {
	stem := stemAmong(members, isListed)
	if stem >= 0 {
		p.addItem(members[stem].Value, optionsAmong(members))
	}
	for _, m := range members {
		if m.Value[0] == '[' && column.IsQuestionsName(m.Name) {
			p.addListed(jsonscan.ElementsOf(m.Value), optionsAmong(members))
		} else {
			p.addItemsWithin(m.Value)
		}
	}
}

func (p *Picker) addItemsWithin(value []byte) {
	if value[0] == '{' {
		p.addItemsOf(jsonscan.MembersOf(value), false)
	}
	for _, element := range jsonscan.ElementsOf(value) {
		p.addItemsWithin(element)
	}
}

// addListed adds a list of questions. Each list of options beside it has an element for each of them.
func (p *Picker) addListed(questions, optionLists [][]byte) {
	options := make([][][]byte, len(questions))
	for _, list := range optionLists {
		for k, option := range jsonscan.ElementsOf(list) {
			if k < len(options) {
				options[k] = append(options[k], option)
			}
		}
	}
	for k, question := range questions {
		t, isTurn := turnOf(filledMembers(question))
		switch {
		case question[0] == '"':
			p.addItem(question, options[k])
		case !isTurn:
			p.addItemsOf(jsonscan.MembersOf(question), true)
		case t.speaker == user && t.says != nil:
			p.addItem(t.says, nil)
		}
	}
}

func (p *Picker) addItem(stem []byte, options [][]byte) {
	p.whole.add(p.text(stem))
	for _, value := range options {
		spread := OptionsOf(value)
		if spread == nil {
			spread = [][]byte{value}
		}
		for _, option := range spread {
			p.whole.add(p.text(option))
		}
	}
	p.joined = append(p.joined, ItemSeparator...)
	p.joined = append(p.joined, bytes.ReplaceAll(p.whole.text(), []byte(ItemSeparator), []byte(" "))...)
}

// stemAmong returns the member that is a question, or -1. In a list of questions, any name of a text will do.
func stemAmong(members []jsonscan.Member, isListed bool) int {
	find := func(fits func(name string) bool) int {
		return slices.IndexFunc(members, func(m jsonscan.Member) bool { return m.Value[0] == '"' && fits(m.Name) })
	}
	if stem := find(column.IsQuestionName); stem >= 0 || !isListed {
		return stem
	}
	return find(column.IsTextName)
}

func optionsAmong(members []jsonscan.Member) (options [][]byte) {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	for _, i := range column.OptionsAmong(names) {
		options = append(options, members[i].Value)
	}
	return options
}
