package sheet

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report"
)

// words has what people write in the decision column, as an answer to "is it a duplicate?".
// A lone x is missing, since it is a tick to some and a cross to others.
var words = map[decision.Judgement]string{
	decision.Same:      "same duplicate yes y true 1 ✓ ✔ √ 重复 重複 相同 一样 一樣 是 是的 对 對 删除 刪除",
	decision.Different: "different no n false 0 ✗ ✘ × 不同 不重复 不重複 不相同 不一样 不一樣 否 不 不是 错 錯",
	report.NewRecord:   "new keep 新题 新題 新 保留",
	report.Undecided:   "? ?? ??? undecided unsure maybe later skip 待定 不确定 不確定 存疑 待确认 待確認",
}

// meaningOf returns the key of a cell's word, or "".
func meaningOf(cell string) decision.Judgement {
	word := strings.ToLower(width.Fold.String(squeeze(cell)))
	for meaning, list := range words {
		for known := range strings.SplitSeq(list, " ") {
			if known == word {
				return meaning
			}
		}
	}
	return ""
}

func (e *entry) judgement() (decision.Judgement, error) {
	meaning := meaningOf(e.decision)
	if meaning == "" {
		return "", fmt.Errorf("the decision is %.40q; write same, different or new (重复, 不同 or 新题), "+
			"or ? (待定) if in doubt", e.decision)
	}
	return meaning, nil
}
