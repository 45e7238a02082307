package main

import (
	"strings"
	"sync"
)

// chinese is the catalogue, from an English format or noun to the Chinese one. Its terms are those of
// the review page. It is built on first use, to spare the start of every other run.
var chinese = sync.OnceValue(func() map[string]string {
	return map[string]string{
		// Counted nouns, with their measure words.
		"band":             "个分段",
		"decision":         "条判定",
		"file":             "个文件",
		"item":             "道测试题",
		"malformed record": "条格式有误的记录",
		"pair":             "对",
		"record":           "条记录",
		"row":              "行",
		"task":             "个任务",

		// Joints.
		", ":          "、",
		" (%s)":       "（%s）",
		"%s: %s":      "%s：%s",
		"and %d more": "另外 %d 列",
		" and no ":    "、",

		// What was read.
		"standard input":                      "标准输入",
		"standard output":                     "标准输出",
		", against %s from %s":                "，对照题库 %[2]s 中的 %[1]s 条",
		"Read %s from %s%s; the run took %s.": "从 %[2]s 读取了 %[1]s%[3]s；用时 %[4]s。",
		"The reader of %s left before the end. The other outputs are complete.": "" +
			"读取 %s 的程序提前退出了。其他输出是完整的。",
		"Passed over %s.":                         "跳过了 %s。",
		"Passed over %s with no text to compare.": "有 %s没有可比较的文本，已跳过。",
		"Checked %s of over %s characters for copies only: too long for the %s preset. To compare them, " +
			"run with --preset document.": "有 %s超过 %s 个字符，对预设 %s 来说太长，只检查了是否有副本。" +
			"要比较它们，请加 --preset document。",

		// What came of it.
		"Found %s, %s of them copies.": "找到 %s，其中 %s 对是副本。",
		"%s %s":                        "%[2]s %[1]s 条",
		"%s by decision":               "人工判定 %s 条",
		"Would drop %s%s and keep %s, holding %s of those for review%s. No records were written.": "" +
			"将删除 %s 条%s，保留 %s 条，其中 %s 条待审%s。本次没有写出任何记录。",
		"Marked %s%s as dropped and %s%s as held, and wrote every record to %s.": "" +
			"已将 %s 条标为删除%s，%s 条标为待审%s，全部记录已写入 %s。",
		"Dropped %s%s, and wrote %s to %s.": "删除了 %s 条%s，%s 条已写入 %s。",
		"Held %s for review%s, in %s.":      "另有 %s 条待审%s，已写入 %s。",
		"Held %s of those for review%s.":    "其中 %s 条待审%s。",

		// Test items.
		"%s: found %s of %s (%.1f%%), in %s.": "%[1]s：%[3]s中找到 %[2]s 道（%.1[4]f%%），涉及 %[5]s。",
		"  Too short to search for, and so matched only against a whole field or turn: %s.": "" +
			"  其中 %s 道太短，只与整个字段或整轮对话比较。",
		"  With few words of their own, and so found only if unchanged: %s.": "" +
			"  其中 %s 道独有的字词太少，只有原样出现才能找到。",
		"  Different from other items only in symbols, and so never found: %s.": "" +
			"  其中 %s 道与其他题只有符号不同，无法查找。",
		"All %s benchmarks":                                   "全部 %s 个测试集",
		"  With no words to search for: %s.":                  "  其中 %s 道没有可查找的字词。",
		"Would drop %s and keep %s. No records were written.": "将删除 %s 条，保留 %s 条。本次没有写出任何记录。",
		"Marked %s as dropped, and wrote every record to %s.": "已将 %s 条标为删除，全部记录已写入 %s。",
		"The items that were not found are in %s.":            "未被找到的测试题已写入 %s。",
		"Settings: shingle %s, and any shared run is enough.": "设置：片段 %s，有一个相同片段即删除。",
		"Settings: shingle %s, coverage of at least %v.":      "设置：片段 %s，覆盖率至少 %v。",
		"The item and the passage for each are in %s.":        "每条对应的测试题和原文见 %s。",

		// Content.
		"For a drop, these had to agree too: %s.": "这些列也一致才会删除：%s。",
		"For a drop, these had to agree too: %s. They held no record.": "" +
			"这些列也一致才会删除：%s。没有记录因此待审。",
		"The pool has no %s, so that did not count against its records. " +
			"To hold those instead, name the content with --agree.": "题库中没有 %s，所以与题库比较时没有考虑。" +
			"要让这些记录改为待审，请用 --agree 指定必须一致的列。",
		"Held %s for that alone: %s. If a column does not matter, %s.": "有 %s仅因此待审：%s。如果某一列无关紧要，%s。",
		"%s held %s":              "%s 不同的 %s 条",
		"leave it out of --agree": "请把它从 --agree 中去掉",
		"pass over just that one; %s would drop them all": "请只忽略那一列；加 %s 会把它们全部删除",

		// Decisions.
		"This run did not follow the decisions in %s. To apply them, add %s.": "" +
			"本次运行没有应用 %s 中的判定。要应用它们，请加 %s。",
		"Read %s from %s.": "从 %[2]s 读取了 %[1]s。",
		"%s, line %d: passed over, since it is cut short.": "%s 第 %d 行不完整，已跳过。",
		"%s, line %d: a record was kept, since %s.":        "%s 第 %d 行：保留了一条记录，因为%s。",
		"%s in all ended that way; --summary lists them.":  "这样的情况共有 %s；--summary 会全部列出。",
		"it contradicts other decisions, which call two of these texts different": "" +
			"这条判定与其他判定矛盾：其中两条文本已被判为不同",
		"the text that it keeps is itself dropped, or would be in a circle of decisions": "" +
			"这条判定要保留的文本本身已被删除，或者几条判定构成了循环",
		"the text that it drops is in the pool, which never changes": "这条判定要删除的文本在题库中，而题库不会被改动",
		"the text that it drops was called new":                      "这条判定要删除的文本已被判为新题",
		"both of its texts match a third, so only one of them was dropped for it": "" +
			"这条判定的两条文本都与第三条匹配，只有其中一条因此被删除",

		// Settings and recall.
		"Settings: %s.":                     "设置：%s。",
		"preset %s":                         "预设 %s",
		" (by typical length)":              "（按典型长度选定）",
		", no normalising":                  "，不做归一化",
		"%s, shingle %s, threshold %v":      "%s，切片 %s，阈值 %v",
		"Recall: %s.":                       "召回率：%s。",
		"the exact method finds every pair": "exact 方法一对也不漏",
		"%s of %s find a pair at the threshold with chance %s": "%s，每段 %s，恰好在阈值上的文本对被找到的概率为 %s",
		"Audit: none of the %s sampled has a partner, so there was no recall to measure.": "" +
			"抽检：抽取的 %s都没有匹配，无法测量召回率。",
		"Audit: the run found %s of the %s that an exact search finds for %s: recall %s, " +
			"between %s and %s with 99%% confidence.": "抽检：对 %[3]s做精确搜索得到 %[2]s，本次运行找到其中 %[1]s 对：" +
			"召回率 %[4]s，99%% 置信区间为 %[5]s 至 %[6]s。",

		// Groups.
		"id %s": "编号 %s",
		"The duplicates are %.1f%% of the records. The largest groups: %s.": "重复记录占 %.1f%%。最大的几组：%s。",
		"The duplicates are %.1f%% of the records.":                         "重复记录占 %.1f%%。",
		"Wrote the count of every group to %s.":                             "每一组的记录数见 %s。",

		// What to do next.
		"No report was written, since there is no -o to name it after. To get one, add --report FILE.": "" +
			"没有生成报告，因为没有 -o，无从命名。需要报告请加 --report FILE。",
		"No report was written, since the output is no file. To get one, add --report FILE.": "" +
			"没有生成报告，因为输出不是文件。需要报告请加 --report FILE。",
		"Next: settle the held records with `neardup review %s`, or read that report in a spreadsheet.": "" +
			"下一步：用 `neardup review %s` 审核待审记录，或用 Excel、WPS 打开这份报告。",
		"Nothing needs review. %s lists what was dropped.": "没有需要审核的记录。删除的记录列在 %s 中。",
		"Nothing matched. `neardup plan` shows what a lower --threshold would find.": "" +
			"没有找到匹配。用 `neardup plan` 可以查看调低 --threshold 后能找到什么。",
		"`neardup plan` shows what a lower --threshold would find.": "" +
			"用 `neardup plan` 可以查看调低 --threshold 后能找到什么。",

		// While the run lasts.
		"reading %s":                   "正在读取 %s",
		"comparing %s":                 "正在比较 %s",
		"%.0f%% done, in the stage %q": "已完成 %.0f%%，当前阶段 %q",
		"stage %s: %s on Slurm":        "阶段 %s：在 Slurm 上运行 %s",
		"The run does not fit in %s of memory, so it works in the temporary folder %s.": "" +
			"%s 内存放不下本次运行，改用临时文件夹 %s。",
		"Starting afresh: the work in %s was for other inputs, settings or another version.": "" +
			"从头开始：%s 中的中间结果属于其他输入、设置或版本。",
		"Resuming: %s in %s finished.": "断点续跑：%[2]s 中已完成 %[1]s。",
		"Wrote no output yet. Stage by stage, run `neardup task %s STAGE INDEX` " +
			"for each INDEX from 0 to below the count.": "尚未写出输出。请逐个阶段运行 `neardup task %s STAGE INDEX`，" +
			"INDEX 从 0 取到该阶段的任务数减 1。",
		"Then repeat this command without --cluster, to write the outputs.": "然后去掉 --cluster 再运行本命令，写出输出。",
	}
})

// chineseNotes are the reading notes that follow a file's name. The first that fits is taken.
// %s is their only verb.
var chineseNotes = []struct{ english, chinese string }{
	{"comparing the column %s", "比较的列是 %s"},
	{"comparing the columns %s together", "合在一起比较的列是 %s"},
	{
		"comparing the only column, first row included; %s yes makes that row a header",
		"比较仅有的一列，包括第一行；加 %s yes 可把第一行当作表头",
	},
	{
		"%s leaves out the options in %s, so questions that differ only there count as the same; " +
			"name them too, if they matter",
		"%s 没有包含选项列 %s，只有选项不同的题会算作相同；如果选项重要，请一并指定",
	},
	{
		"what stands above the header, from %s on, is a title and is not compared",
		"表头上方从 %s 开始的内容是标题，不参与比较",
	},
	{
		"reading a bank with several lines to a question, and comparing stems and options; " +
			"%s text makes each line a record",
		"按一题多行的题库读取，比较题干和选项；加 %s text 可把每一行当作一条记录",
	},
	{
		"each line of its text files is a record; %s %s makes each file one",
		"其中文本文件的每一行是一条记录；加 %s %s 可把每个文件当作一条记录",
	},
	{"reading the sheet %s; %s picks one of %s, or all", "读取的工作表是 %s；可用 %s 从 %s 中选择，或用 all 读取全部"},
	{
		"reading a Word document as plain text; a copy has marks in place of pictures and formulas, " +
			"and lacks headers, comments, bold, italics and colours, so an answer shown only by those " +
			"is neither compared nor kept",
		"Word 文档按纯文本读取；输出中图片和公式以标记代替，没有页眉、批注、加粗、斜体和颜色，" +
			"只靠这些标出的答案既不参与比较，也不会保留",
	},
	{"reading the sheets %s", "读取的工作表是 %s"},
	{
		"NOT reading the sheets %s, which are hidden or have no header that names the text",
		"没有读取工作表 %s：它们被隐藏了，或者表头没有指明文本列",
	},
	{
		"a new table with the columns of all inputs; titles, headings and all else around the records are left out",
		"这是一张新表，包含所有输入的列；标题、小标题等记录以外的内容不保留",
	},
	{
		"a workbook's cells become the text that they show, without formulas or the digits that a format hides",
		"工作簿的单元格变为它所显示的文本，不带公式，也不带被格式隐藏的数位",
	},
	{
		"some cells of %s, first %s, are NOT as a spreadsheet shows them: a number in a rare " +
			"format is written as it is stored, and a formula that was never calculated as %s",
		"%s 的部分单元格（第一个是 %s）与电子表格显示的不同：格式少见的数字按存储的值写出，从未计算过的公式写成 %s",
	},
	{
		"the sheets %s of %s are NOT in it; %s all takes every visible sheet that has a header",
		"其中没有 %[2]s 的工作表 %[1]s；加 %[3]s all 可读取每个有表头的可见工作表",
	},
	{
		"the pictures of %s are NOT in it, only a digest of each; -%s FOLDER/ keeps them",
		"其中没有 %s 的图片，只有每张图片的摘要；用 -%s FOLDER/ 可以保留图片",
	},
	{
		"a digest stands for bytes that are no text, and numbers within a list or an object become text",
		"不是文本的字节以摘要代替，列表或对象中的数字变为文本",
	},
	{
		"all values become text, and a list or an object, unless it holds the options, is written as JSON",
		"所有值都变为文本；选项以外的列表或对象写成 JSON",
	},
	{
		"a value that a spreadsheet would run, such as =A1, gets an apostrophe in front",
		"会被电子表格当作公式执行的值（如 =A1）前面加了单引号",
	},
	{
		"rows whose question is merged over several are all kept, and not compared; " +
			"put each question on one row to have it compared",
		"题目单元格跨行合并的行全部保留，不参与比较；要比较它们，请把每道题放在一行",
	},
	{
		"formulas that depend on other rows, as in %s, become their values where dropping rows would change them",
		"依赖其他行的公式（如 %s），如果删行会改变其结果，就改存为值",
	},
}

// chineseUnits rewrites the units of a duration, as in "12 ms" and "1h2m3s".
func chineseUnits() *strings.Replacer {
	return strings.NewReplacer(" ms", " 毫秒", " s", " 秒", "h", " 小时 ", "m", " 分 ", "s", " 秒")
}
