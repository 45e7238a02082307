package column

import (
	"strings"
	"testing"
)

func TestBookkeepingNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: "id ID _id index uuid question_id userId userid created_at updatedAt timestamp date user author source url category" +
			" tags difficulty score token_count num_answers answer_count meta metadata Unnamed:_0 __index_level_0__" +
			" 序号 编号 提问时间 用户ID 创建人 来源 分类 题目类型 难度 分值 浏览量 回答数 知识点" +
			" dump file_path language language_score int_score minhash_cluster_size top_langs added created version attributes" + // FineWeb, Dolma
			" hexsha size ext lang max_stars_repo_path max_stars_repo_licenses max_issues_count max_forks_repo_forks_event_min_datetime" + // The Stack
			" avg_line_length alphanum_fraction blob_id branch_name gha_license_id is_vendor length_bytes src_encoding",
		false: "answer answer_id correct_index label image_url image_id passage_id db_id name title note doi output target_scores" +
			" explains zeta num1 答案 解析 图片 图片编号 图片链接 正确选项 标签 诗人 备注",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := RoleOfName(name) != AllContent; got != want {
				t.Errorf("%s is bookkeeping: %v", name, got)
			}
		}
	}
}
