"""decontaminate, with each kind of training data and of test set."""

from pathlib import Path

import pandas
import pytest
from test_kinds import column, each_kind

import neardup

SUM = "A plane travels 1200 miles in 3 hours. At the same rate, how many hours would it take to travel 2000 miles?"
EXAM = "在标准大气压下，把一千克二十摄氏度的水加热到沸腾，至少需要吸收多少焦耳的热量？"
UNSEEN = "Which river runs through the capital of the country that borders both Spain and the Atlantic Ocean?"

TRAIN = [
    {"key": "a", "title": "Weather", "body": "It will rain all week in the north, and the south stays dry."},
    {"key": "b", "title": "Homework", "body": f"Today's problem. {SUM.upper()} The answer is 5."},
    {"key": "b", "title": f"练习：{EXAM}", "body": None},
]
TEST = [{"name": 10, "question": UNSEEN}, {"name": 20, "question": EXAM}, {"name": 30, "question": SUM}]


@each_kind
def test_each_kind(make):
    data = make(TRAIN)
    result = neardup.decontaminate(data, make(TEST), id="key", against_id="name", clean_test=True)
    assert type(result.kept) is type(result.clean_test) is type(data)
    assert (column(result.kept, "key"), column(result.dropped, "key")) == (["a"], ["b", "b"])
    assert column(result.clean_test, "name") == [10]
    found = [column(result.report, name) for name in ["id", "row", "match_id", "match_row", "coverage", "benchmark"]]
    assert found == [["b", "b"], [1, 2], [30, 20], [2, 1], [1, 1], ["against", "against"]]


def test_several_test_sets():
    tests = {"sums/en": [UNSEEN, SUM, UNSEEN, SUM], "exam": pandas.DataFrame({"题目": [EXAM]}, index=["q1"])}
    result = neardup.decontaminate([f"{SUM} {EXAM}", "nothing"], tests, clean_test=True)
    assert result.kept == ["nothing"]
    assert [(b["path"], b["found"]) for b in result.summary["benchmarks"]] == [("sums/en", 2), ("exam", 1)]
    assert result.clean_test["sums/en"] == [UNSEEN, UNSEEN]
    assert result.clean_test["exam"].empty

    report = neardup.decontaminate(TRAIN, [pandas.DataFrame(TEST[:1]), pandas.DataFrame(TEST[1:])]).report
    assert [(row["benchmark"], row["match_id"]) for row in report] == [("against[1]", 1), ("against[1]", 0)]


def test_a_test_file_with_numbers_for_ids():
    pandas.DataFrame(TEST).to_csv("test.csv", index=False)
    result = neardup.decontaminate(TRAIN, "test.csv", against_id="name", clean_test="unseen.csv")
    assert [(row["id"], row["match_id"], row["match_row"]) for row in result.report] == [
        (1, "30", None),
        (2, "20", None),
    ]
    assert pandas.read_csv(result.clean_test)["name"].tolist() == [10]


def test_training_files():
    pandas.DataFrame(TRAIN).to_parquet("train.parquet")
    result = neardup.decontaminate(Path("train.parquet"), against=[SUM, EXAM], text="body", output="clean.parquet")
    assert pandas.read_parquet(result.kept)["title"].tolist() == ["Weather", TRAIN[2]["title"]]
    assert [(row["id"], row["match_id"]) for row in result.report] == [("2", 0)]


def test_an_empty_report_has_the_columns_of_a_full_one():
    frame = pandas.DataFrame(TRAIN)
    assert list(neardup.decontaminate(frame, [UNSEEN]).report) == list(neardup.decontaminate(frame, [SUM]).report)


@pytest.mark.parametrize(
    ("against", "options", "kind", "message"),
    [
        ([], {}, neardup.Error, "no item"),
        ({}, {}, neardup.UsageError, "`against`"),
        ({"exam": [EXAM, "\ud800"]}, {}, neardup.RecordError, "^exam, row 1"),
        ([SUM], {"clean_test": "unseen.txt"}, neardup.UsageError, "`clean_test`"),
        ([SUM], {"max_drop": 0}, neardup.TooManyDroppedError, "`max_drop`"),
        (TEST, {"against_id": "typo"}, neardup.UsageError, "typo"),
    ],
)
def test_mistakes(against, options, kind, message):
    with pytest.raises(kind, match=message):
        neardup.decontaminate(TRAIN, against, **options)
