package verdict

import (
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/text/normalize"
)

func TestConflicts(t *testing.T) {
	for reason, pairs := range map[string][][2]string{
		"numbers": {
			{"第3种方法", "第4种方法"}, {"第一个问题", "最后的问题"}, {"买一个", "买两个"}, {"一个月", "半个月"},
			{"3+5等于几", "3-5等于几"}, {"温度-5度", "温度5度"}, {"利率1.5", "利率15"}, {"charged $1", "charged €1"},
			{"World War I", "World War II"}, {"陆拾元", "拾元"}, {"负5的平方", "5的平方"}, {"5!是多少", "5是多少"}, {"区间[1,2]", "区间(1,2)"},
			{"3点5", "3比5"}, {"高一下学期", "高下学期"},
			{"从3到5", "从5到3"}, {"一百五", "一百零五"}, {"the second law", "the third law"}, {"10²", "102"}, {"等十分钟", "等分钟"},
		},
		"negations": {
			{"可以退款吗", "不可以退款吗"}, {"有利息", "没有利息"}, {"未成年能开吗", "成年能开吗"}, {"别关机", "关机"},
			{"正确的是", "错误的是"}, {"a≠b", "a=b"}, {"should I pay", "shouldnt I pay"},
			{"Why can I log in", "Why can't I log in"}, {"Which is true", "Which is NOT true"}, {"with a card", "without a card"},
		},
		"order": {{"北京到上海的车", "上海到北京的车"}, {"dog bites man", "man bites dog"}, {"能借不能还", "不能借能还"}},
		"": {
			{"是否支持退款", "支持退款吗"}, {"能不能退款", "能退款吗"}, {"有没有利息", "有利息吗"}, {"可以不可以退", "可以退吗"},
			{"查一下余额", "查余额"}, {"讲一个笑话", "讲个笑话"}, {"费用一样吗", "费用相同吗"}, {"非常好用", "很好用"},
			{"怎么登陆", "怎么登录"}, {"有什么区别", "有什么差异"}, {"第三章", "第3章"}, {"二十五岁", "25岁"}, {"two cards", "2 cards"},
			{"I cannot pay", "I can't pay"}, {"which one is best", "which is best"}, {"log in", "login"},
		},
	} {
		for _, pair := range pairs {
			var traits [2]Traits
			for i, s := range pair {
				text, _ := normalize.New(normalize.Options{}).Text(nil, s)
				traits[i] = new(Examiner).Traits(text)
			}
			if got := traits[0].Differing(&traits[1]).Reason(); !strings.Contains(got, reason) || reason == "" && got != "" {
				t.Errorf("%q: got %q, want %q", pair, got, reason)
			}
		}
	}
}
