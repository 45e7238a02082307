package column

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// This file tells bookkeeping from content, for --agree auto. What is not evidently
// bookkeeping is content: a wrong guess then holds a record, and does not lose one.

// A Role says which of a column's values are content.
type Role uint8

// The roles.
const (
	Bookkeeping   Role = iota // none
	AllContent                // all
	MediaOnly                 // those that name a picture or a recording: it is a column of sources
	UnlessStamp               // all but moments and UUIDs, of which its first rows consist
	AnswersWithin             // those members of an object that are named like content: it is metadata
)

// A wordList has a space before and after each word.
type wordList string

func (l wordList) has(word string) bool {
	return word != "" && strings.Contains(string(l), " "+word+" ")
}

func (l wordList) any(match func(word string) bool) bool {
	return slices.ContainsFunc(strings.Fields(string(l)), match)
}

const (
	// A name with one of these words is content, unless it only measures or dates that.
	contentWords wordList = " answer answers ans label labels image images img picture pictures pic photo figure" +
		" audio video media attachment option options choice choices output response completion target solution" +
		" explanation rationale analysis correct gold passage context chosen rejected reply translation tests "
	measureWords wordList = " count length len tokens size score rating model at timestamp "

	// A name that ends in one of these is bookkeeping.
	timeWords wordList = " time timestamp ts date datetime at year created updated modified added published crawled" +
		" download "
	userWords wordList = " user username author creator owner editor reviewer annotator asker uploader by ip "
	kindWords wordList = " category categories subcategory type types kind tag tags topic topics subject chapter" +
		" section difficulty level grade language lang langs license licenses split subset bucket ext extension" +
		" version encoding "
	countWords wordList = " count counts frequency freq views clicks hits likes votes upvotes stars length len size" +
		" tokens nlines bytes fraction score scores rating points weight perplexity ppl confidence "
	idWords     wordList = " uuid guid uid qid qno qnumber pk hash sha sha1 sha256 hexsha md5 digest checksum "
	sourceWords wordList = " source sources src origin url uri link href site website domain host channel platform" +
		" dataset dump path filepath filename provenance model generator "

	// These end a bookkeeping name only on their own, or after a word that says whose
	// they are. The id of a picture or a table stands for that picture or table.
	numberWords wordList = " id ids no num number index idx seq "
	ownerWords  wordList = " question query q problem prompt doc document record row line sample example entry item" +
		" serial conversation conv chat session request task post message thread turn tweet article page ticket" +
		" comment review unique original global customer account member file blob directory content snapshot" +
		" revision branch github "

	// A name that starts with one of these is bookkeeping.
	openingWords wordList = " num n nb gha warc cc crawl minhash language lang "
)

// Chinese names are not cut into words, so these go by what a name contains, or ends in.
const (
	chineseContent wordList = " 答 图 圖 解 选项 選項 音频 视频 附件 正确 材料 "
	chineseEndings wordList = " 时间 時間 日期 年份 年度 用户 用戶 用户名 账号 作者 分类 分類 类别 類別 类型 類型 类目 题型 題型 科目 学科" +
		" 章节 知识点 考点 年级 难度 難度 难易度 难易程度 等级 级别 次数 字数 频次 频率 热度 分数 分數 分值 得分 评分 权重" +
		" 序号 序號 编号 編號 题号 題號 行号 版本 语言 "
	chineseSources wordList = " 来源 來源 出处 渠道 平台 网站 链接 网址 文件名 "
	// An activity and one of its suffixes make a name such as 创建人 or 回答数.
	chineseActivities wordList = " 创建 修改 更新 录入 提问 出题 审核 上传 提交 发布 操作 编辑 回答 答题 浏览 点赞 点击 阅读 评论 收藏 关注 访问 播放 转发 "
	chineseSuffixes   wordList = " 人 者 员 数 量 次数 人数 时间 日期 "
	chineseOwners     wordList = " 用户 用戶 题目 題目 问题 試題 试题 会话 记录 客户 分类 文档 文章 "
)

// RoleOfName goes by a column's name alone.
func RoleOfName(name string) Role {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return roleOfChineseName(bare(name))
	}
	words := wordsOf(name)
	if len(words) == 0 {
		return AllContent
	}
	first, last := words[0], words[len(words)-1]
	switch joined := strings.Join(words, ""); {
	case slices.ContainsFunc(words, contentWords.has):
		isLabel := (first == "gold" || first == "label") && (last == "score" || last == "rating")
		return roleIf(len(words) > 1 && !isLabel && (measureWords.has(last) || first == "num"))
	case joined == "meta", joined == "metadata", joined == "attributes":
		return AnswersWithin
	case joined == "file", sourceWords.has(last), last == "name" && len(words) == 2 && first == "file":
		return MediaOnly
	case joined == "unnamed0", joined == "indexlevel0", joined == "qualitysignals",
		joined == "isvendor", joined == "isgenerated", joined == "otherwordings":
		return Bookkeeping // as pandas, well-known corpora and the file of groups name them
	case slices.Contains(words, "repo"), len(words) > 1 && openingWords.has(first):
		return Bookkeeping
	case len(words) == 1 && numberWords.has(last):
		return Bookkeeping
	case numberWords.has(last), last == "name" && len(words) > 1:
		owner := words[len(words)-2]
		return roleIf(ownerWords.has(owner) && (last != "name" || owner == "branch") || endsBookkeeping(owner))
	}
	owner, isID := strings.CutSuffix(last, "id") // userid
	return roleIf(endsBookkeeping(last) || isID && (ownerWords.has(owner) || userWords.has(owner)))
}

func endsBookkeeping(word string) bool {
	return slices.ContainsFunc([]wordList{timeWords, userWords, kindWords, countWords, idWords, sourceWords},
		func(list wordList) bool { return list.has(word) })
}

func roleOfChineseName(name string) Role {
	endsIn := func(word string) bool { return strings.HasSuffix(name, word) }
	isActivity := func(word string) bool {
		suffix, found := strings.CutPrefix(strings.TrimPrefix(name, "最后"), word)
		return found && chineseSuffixes.has(suffix)
	}
	switch {
	case chineseActivities.any(isActivity):
		return Bookkeeping
	case IsContentName(name):
		return AllContent
	case chineseSources.any(endsIn):
		return MediaOnly
	}
	return roleIf(chineseEndings.any(endsIn) || endsIn("id") && chineseOwners.has(strings.TrimSuffix(name, "id")))
}

func roleIf(isBookkeeping bool) Role {
	if isBookkeeping {
		return Bookkeeping
	}
	return AllContent
}

// IsContentName is for the names that are known to be content, as opposed to unknown.
func IsContentName(name string) bool {
	return slices.ContainsFunc(wordsOf(name), contentWords.has) ||
		chineseContent.any(func(word string) bool { return strings.Contains(name, word) })
}

// wordsOf cuts a name such as createdAt, created_at or "Created at" into small words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range width.Fold.String(name) {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		before = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
