package engine_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/neardup/neardup/engine"
)

func ExampleDedup() {
	questions := []string{
		"会员到期以后怎么续费",
		"会员到期以后，怎么续费？",
		"视频会员到期以后怎么续费",
		"订单超过7天还能申请退货退款吗",
		"订单超过15天还能申请退货退款吗",
	}
	result, err := engine.Dedup(context.Background(), engine.Slice(questions), engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%d is %s with %d at %.2f; dropped: %v\n", f.Record, f.Verdict, f.Match, f.Similarity, f.Dropped)
	}
	for i := range result.Kept() {
		fmt.Println(questions[i])
	}
	// Output:
	// 1 is same with 0 at 1.00; dropped: true
	// 2 is similar with 0 at 0.82; dropped: false
	// 4 is conflict with 3 at 0.71; dropped: false
	// 会员到期以后怎么续费
	// 视频会员到期以后怎么续费
	// 订单超过7天还能申请退货退款吗
	// 订单超过15天还能申请退货退款吗
}

func ExamplePairs() {
	lines := strings.Lines("How do I reset my password?\nWhere is my order?\nHow can I reset my password?\n")
	options := engine.Options{Shingle: engine.Words(1), Threshold: 0.6}
	result, err := engine.Pairs(context.Background(), engine.Collect(lines), options)
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range result.Pairs {
		fmt.Printf("%d %d %.2f\n", p.A, p.B, p.Similarity)
	}
	// Output: 0 2 0.71
}

func ExampleCompare() {
	c, err := engine.Compare("I love eating apples", "apples eating love I", engine.Options{Shingle: engine.Words(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Similarity, c.Verdict)
	fmt.Println(c.Reason)
	// Output:
	// 1 conflict
	// the similarity reaches the threshold of 0.7, but the same characters stand in another order
}
