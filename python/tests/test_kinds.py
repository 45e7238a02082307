"""Each kind of data gives the command's result, and comes back as it went in."""

import collections
import dataclasses
import datetime
import decimal
import gzip
import json
import os
import sys
from pathlib import Path

import datasets
import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

import neardup

Q = "水在标准大气压下的沸点是多少"
OTHER = "会员到期以后怎么续费"

BANK = [
    {"序号": 1, "题目": Q, "答案": "100", "tags": ["a"], "meta": {"answer": "x"}},
    {"序号": 2, "题目": Q + "？", "答案": "100", "tags": ["b"], "meta": {"answer": "x"}},
    {"序号": 3, "题目": Q, "答案": "90", "tags": [], "meta": {"answer": "x"}},
    {"序号": 4, "题目": None, "答案": "100", "tags": None, "meta": {"answer": "x"}},
    {"序号": 5, "题目": Q, "答案": None, "tags": ["c"], "meta": {"answer": "x"}},
    {"序号": 6, "题目": Q, "答案": "100", "tags": ["a"], "meta": {"answer": "y"}},
    {"序号": 7, "题目": OTHER, "答案": "", "tags": ["a"], "meta": {"answer": "x"}},
]

KINDS = {
    "list": list,
    "pandas": pandas.DataFrame,
    "polars": polars.DataFrame,
    "arrow": pyarrow.Table.from_pylist,
    "batch": pyarrow.RecordBatch.from_pylist,
    "dataset": datasets.Dataset.from_list,
}
each_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


def column(table, name):
    if isinstance(table, list):
        return [row[name] for row in table]
    return [getattr(value, "as_py", lambda value=value: value)() for value in table[name]]


def verdicts(report):
    return list(zip(*(column(report, name) for name in ["row", "match_row", "verdict", "action"]), strict=True))


def command_verdicts(rows):
    return [(int(row["id"]) - 1, int(row["match_id"]) - 1, row["verdict"], row["action"]) for row in rows]


@each_kind
@pytest.mark.parametrize(
    ("options", "flags", "kept"),
    [
        ({}, [], [1, 3, 4, 6, 7]),
        ({"agree": "none"}, ["--agree=none"], [1, 4, 7]),
        ({"disregard": ["meta"], "keep": "max:序号"}, ["--disregard=meta", "--keep=max:序号"], [3, 4, 6, 7]),
    ],
)
def test_other_columns_agree_as_in_the_command(make, options, flags, kept, command_report):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(BANK), "bank.parquet")
    data = make(BANK)
    result = neardup.dedup(data, **options)
    assert verdicts(result.report) == command_verdicts(command_report("dedup", "bank.parquet", *flags))
    assert type(result.kept) is type(result.dropped) is type(data)
    assert column(result.kept, "序号") == kept
    assert sorted(kept + column(result.dropped, "序号")) == column(BANK, "序号")


@each_kind
def test_nothing_to_report(make):
    result = neardup.dedup(make([{"text": Q}, {"text": OTHER}]))
    assert (len(result.kept), len(result.dropped), len(result.held), len(result.report)) == (2, 0, 0, 0)
    assert column(result.report, "verdict") == []


@each_kind
def test_no_rows(make):
    result = neardup.dedup(make([]))
    assert (len(result.kept), result.summary["records"]) == (0, 0)


@each_kind
def test_ids_may_be_missing_or_repeated(make):
    rows = [{"key": "b", "text": OTHER}, {"key": "b", "text": Q}, {"key": None, "text": Q}, {"key": "b", "text": Q}]
    result = neardup.dedup(make(rows), id="key")
    assert column(result.kept, "text") == [OTHER, Q]
    assert column(result.report, "match_id") == ["b", "b"]
    assert column(result.report, "row") == [2, 3]


@each_kind
def test_a_pool_with_ids_of_another_type(make):
    Path("pool.txt").write_text(Q, encoding="utf-8")
    data = make([{"text": Q}, {"text": OTHER}, {"text": OTHER}])
    report = neardup.dedup(data, against="pool.txt").report
    assert [str(match) for match in column(report, "match_id")] == ["pool.txt:1", "1"]
    assert column(report, "against") == [True, False]


@each_kind
def test_a_pool_in_memory(make):
    pool = make([{"key": 7, "answer": "1", "question": OTHER}, {"key": 8, "answer": "1", "question": Q}])
    data = [{"key": 1, "question": Q, "answer": "1"}, {"key": 2, "question": OTHER, "answer": "2"}]
    result = neardup.dedup(data, against=pool, id="key", text="question")
    assert result.kept == data[1:]
    assert [(row["id"], row["match_id"], row["match_row"]) for row in result.report] == [(1, 8, 1), (2, 7, 0)]


@pytest.mark.parametrize(
    "make",
    [list, tuple, numpy.array, pandas.Series, polars.Series, pyarrow.array, lambda t: pyarrow.chunked_array([t])],
)
def test_one_column(make):
    data = make([Q, "", Q + "?", "two\nlines", "two\r\nlines"])
    kept = neardup.dedup(data).kept
    assert type(kept) is type(data)
    assert [str(text) for text in kept] == [Q, "", "two\nlines"]


def test_texts_stay_texts():
    texts = ["text", "[1, 2]", '{"text": "a"}', "1. 题目", "A. 选项", "答案：A", "-", "--help", "\0", '{"id":"1",']
    assert neardup.dedup(iter(texts)).kept == texts


def test_missing_texts_are_kept():
    texts = [None, float("nan"), pandas.NA, None, Q, Q]
    assert neardup.dedup(texts).kept == texts[:5]


def test_rows_of_a_list_are_the_very_objects():
    Row = collections.namedtuple("Row", "question answer")
    Item = dataclasses.make_dataclass("Item", ["question", "answer"])
    for make, text in [(Row, None), (Item, None), (lambda *cells: cells, 0)]:
        rows = [make(Q, "A"), make(Q, "B"), make(Q, "A")]
        assert list(map(id, neardup.dedup(rows, text=text).kept)) == list(map(id, rows[:2]))


def test_bare_chats():
    def chat(system):
        return [{"role": "system", "content": system}, {"role": "user", "content": Q}]

    assert neardup.dedup([chat("be brief"), chat("be rude"), chat("be brief")]).kept == [
        chat("be brief"),
        chat("be rude"),
    ]
    assert neardup.dedup([chat("alone")]).summary["records"] == 1


class Picture:
    def __init__(self, pixels):
        self.pixels = pixels

    def __repr__(self):
        return "<a picture>"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Picture(1), Picture(2)),
        (b"\xff\x00A", b"\xff\x00a"),
        (numpy.zeros(2000), numpy.eye(1, 2000, 1000)[0]),
        (2**70, 2**70 + 1),
        (float("inf"), float("-inf")),
        (decimal.Decimal("0.1"), decimal.Decimal("0.2")),
        (datetime.date(2024, 1, 1), datetime.date(2024, 1, 2)),
        (datetime.date(2024, 1, 1), datetime.datetime(2024, 1, 1, 5, tzinfo=datetime.UTC)),
        ({(1, 2): "a"}, {(1, 2): "b"}),
        ({1, 2}, {1, 3}),
        (1, "one"),
        (1j, 2j),
        (pandas.Period("2024-01"), pandas.Period("2024-02")),
        (pandas.Interval(0, 1), pandas.Interval(0, 2)),
        (pandas.Timedelta(1), pandas.Timedelta(2)),
    ],
    ids=lambda value: type(value).__name__,
)
@pytest.mark.parametrize("make", [list, pandas.DataFrame])
def test_values_that_differ_keep_their_rows(make, one, other):
    data = make([{"text": Q, "answer": value} for value in [one, other, one]])
    assert column(neardup.dedup(data).report, "action") == ["held", "dropped"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (pandas.Timestamp(1), pandas.Timestamp(2)),
        (pandas.Timedelta(1), pandas.Timedelta(2)),
        (datetime.datetime.fromisoformat("2024-01-01T08:00+08:00"), datetime.datetime(2024, 1, 1)),
        (datetime.time.fromisoformat("08:00+08:00"), datetime.time.fromisoformat("08:00Z")),
        ([pandas.Timestamp(1)], [pandas.Timestamp(2)]),
    ],
    ids=repr,
)
def test_times_in_a_column_of_objects_keep_their_rows(one, other):
    frame = pandas.DataFrame({"text": Q, "answer": pandas.Series([one, other, one], dtype=object)})
    assert column(neardup.dedup(frame).report, "action") == ["held", "dropped"]


@pytest.fixture(params=["with pyarrow", "without"])
def maybe_pyarrow(request, monkeypatch):
    """Returns dedup, as it runs where pyarrow is installed or is not."""

    def dedup(data, **options):
        with monkeypatch.context() as patch:
            if request.param == "without":
                patch.setattr("importlib.util.find_spec", lambda name: None)
            return neardup.dedup(data, **options)

    return dedup


@pytest.mark.parametrize(
    "index",
    [
        pandas.RangeIndex(10, 18, 2),
        pandas.Index(["x", "x", "y", "x"], name="key"),
        pandas.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1), ("a", 1)]),
        pandas.date_range("2024-01-01", periods=4, tz="Asia/Shanghai"),
    ],
)
def test_a_frame_keeps_its_index_and_types(index, maybe_pyarrow):
    frame = pandas.DataFrame(
        {
            "text": [Q, Q, numpy.nan, OTHER],
            "label": pandas.Categorical(["a", "a", "b", None], categories=["z", "b", "a"], ordered=True),
            "answer": pandas.array([2**60, None, 1, 1], dtype="Int64"),
            "value": numpy.array([0.1, numpy.nan, 1, 2], dtype="float32"),
            "created_at": pandas.to_datetime(["2024-01-01", "2024-01-02", None, None]),
        },
        index=index,
    )
    frame.attrs["origin"] = "here"
    before = frame.copy()
    result = maybe_pyarrow(frame)
    pandas.testing.assert_frame_equal(result.kept, frame.iloc[[0, 2, 3]])
    pandas.testing.assert_frame_equal(frame, before)
    assert result.kept.attrs == frame.attrs
    assert result.report[["id", "match_id"]].to_numpy().tolist() == [[index[1], index[0]]]


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        ([0, 1, 2], 1),
        (["3", "2", "0"], "2"),
        (["x", 'a,"b"', "x"], 'a,"b"'),
        (["x", "a.b", None], ["a.b"]),
        ([1, "1", 1.5], "1"),
        (pandas.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "x")]), ("a", "y")),
    ],
)
def test_labels_of_any_kind(labels, text, maybe_pyarrow):
    frame = pandas.DataFrame([["p", Q, "u"], ["p", Q, "v"], ["q", Q, "u"], ["p", Q, "u"]], columns=labels)
    result = maybe_pyarrow(frame, text=text)
    pandas.testing.assert_frame_equal(result.kept, frame.iloc[:3])
    assert set(result.report["text"]) == {Q}


def test_a_result_outlasts_changes_to_the_data():
    frame = pandas.DataFrame({"text": [OTHER, Q, Q]})
    result = neardup.dedup(frame)
    frame.index = ["x", "y", "z"]
    assert result.dropped.index.tolist() == result.report["id"].tolist() == [2]


def test_a_dataset_keeps_its_order_features_and_format():
    features = datasets.Features({"text": datasets.Value("string"), "label": datasets.ClassLabel(names=["no", "yes"])})
    stored = datasets.Dataset.from_dict({"text": [Q, OTHER, Q + "?", Q], "label": [0, 1, 0, 1]}, features)
    kept = neardup.dedup(stored.select([2, 3, 0]).with_format("numpy", columns=["text"])).kept
    assert (kept.features, kept.format["type"]) == (features, "numpy")
    assert kept.to_dict() == {"text": [Q + "?", Q], "label": [0, 1]}


def test_unusual_types_of_arrow_and_polars():
    table = pyarrow.table({"text": pyarrow.array([Q, Q], pyarrow.string_view()), "answer": [{}, {}]})
    table = table.replace_schema_metadata({"origin": "here"})
    assert neardup.dedup(table).kept.equals(table.slice(0, 1), check_metadata=True)
    for data in [table.to_batches()[0], table["text"], table["text"].chunk(0)]:
        assert neardup.dedup(data).kept.equals(data[:1])
    assert len(neardup.dedup(polars.DataFrame({"text": [Q, Q], "answer": [{}, {}]})).kept) == 1
    frame = polars.DataFrame({"text": [Q] * 3, "image": polars.Series(map(Picture, [1, 2, 1]), dtype=polars.Object)})
    assert [picture.pixels for picture in neardup.dedup(frame).kept["image"]] == [1, 2]


@each_kind
@pytest.mark.parametrize("name", ["alpaca_zh_demo", "dpo_zh_demo", "glaive_toolcall_en_demo", "kto_en_demo"])
def test_real_chats(make, name, command_report):
    if not os.environ.get("NEARDUP_SHARED"):
        pytest.skip("needs NEARDUP_SHARED")
    rows = json.loads(gzip.decompress(Path(os.environ["NEARDUP_SHARED"], f"files/chat/{name}.json.gz").read_bytes()))
    rows += rows[::7]
    Path("chats.json").write_text(json.dumps(rows))
    expected = command_verdicts(command_report("dedup", "chats.json"))
    assert len(expected) >= len(rows) // 8
    assert verdicts(neardup.dedup(make(rows)).report) == expected


def test_no_library_is_needed(python):
    child = python("import sys; neardup.dedup([{'text': 'a'}]).report; print(*sys.modules)")
    imported = {name.partition(".")[0] for name in child.communicate()[0].split()}
    assert "neardup" in imported
    assert {name for name in imported - sys.stdlib_module_names if not name.startswith("_")} == {"neardup"}


def test_class_labels_go_by_their_names():
    def labelled(label, names):
        features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=names))
        return datasets.Dataset.from_dict({"text": ["水的沸点是一百摄氏度吗"], "label": [label]}, features=features)

    data = labelled("yes", ["yes", "no"])
    assert len(neardup.dedup(data, against=labelled("no", ["no", "yes"])).kept) == 1
    assert len(neardup.dedup(data, against=labelled("yes", ["no", "yes"])).kept) == 0


@pytest.mark.parametrize(
    "values",
    [
        [pandas.Series([1], index=["a"]), pandas.Series([1], index=["b"])],
        [numpy.timedelta64(1, "ns"), numpy.timedelta64(1, "M")],
    ],
)
def test_labels_and_units_tell_values_apart(values):
    rows = [{"text": "水的沸点是一百摄氏度吗", "answer": value} for value in [*values, values[0]]]
    assert len(neardup.dedup(rows).kept) == 2
