"""Files, keywords and errors."""

import pickle
import re
import subprocess
from pathlib import Path

import pandas
import pytest

import neardup
from neardup import _options

Q = "水在标准大气压下的沸点是多少"


def test_the_sample(sample):
    result = neardup.dedup(sample, groups=True)
    assert repr(result) == "<neardup: 18 records, 14 kept, 4 dropped, 6 held>"
    assert result.held == [sample[row["id"]] for row in result.report if row["action"] == "held"]
    assert (result.groups[0]["id"], result.groups[0]["count"]) == (0, 3)
    assert result.summary["largest_groups"][0] == {"id": 0, "count": 3}
    assert "neardup-python" not in f"{result.summary} {result.messages} {result.report}"


def test_empty_tables_have_the_columns_of_full_ones():
    full = neardup.dedup(pandas.Series([Q, Q]), groups=True)
    empty = neardup.dedup(pandas.Series([]), groups=True)
    assert list(empty.report) == list(full.report)
    assert list(empty.groups) == list(full.groups)


@pytest.mark.parametrize(
    ("command", "options", "others"),
    [
        ("dedup", _options.DedupOptions, {"report", "summary"}),
        ("pairs", _options.PairsOptions, {"summary"}),
        ("decontaminate", _options.DecontaminateOptions, {"report", "summary", "against"}),
        ("serve", _options.IndexOptions, {"listen", "token_file", "stop_with_stdin"}),
    ],
)
def test_keywords_follow_the_flags(binary, command, options, others):
    usage = subprocess.check_output([binary, command, "--help"], text=True)
    flags = {flag.replace("-", "_") for flag in re.findall(r"(?m)^ +(?:-\w, )?--([a-z-]+)", usage)}
    assert options.__optional_keys__ - {"progress"} == flags - {"help", "config"} - others


def test_keywords_reach_the_command():
    options = {"threshold": 0.5, "conflicts": False, "normalize": False, "ignore": ["a,b", "--x"], "seed": 0}
    settings = neardup.dedup([Q], audit=True, rules="none", drop=None, **options).summary["settings"]
    assert (settings["threshold"], settings["conflicts"], settings["verbatim"]) == (0.5, False, True)
    assert (settings["ignore"], settings["rules"], settings["drop"]) == (["a,b", "--x"], "none", "same")


@pytest.mark.parametrize("text", ["a,b", ["a", "b"], ("a", "b")])
def test_several_columns(text):
    rows = [{"a": Q, "b": "x"}, {"a": Q, "b": "x"}]
    assert neardup.dedup(rows, text=text).report[0]["text"] == Q + " │ x"


def test_a_pool_of_plain_texts():
    assert neardup.dedup([{"q": Q}, {"q": "new"}], text="q", against=[Q]).kept == [{"q": "new"}]
    assert neardup.dedup([Q, "new", "new"], against=[Q], only_against=True).kept == ["new", "new"]


def test_a_pool_that_cannot_match_is_a_warning():
    with pytest.warns(UserWarning, match="different numbers of columns") as caught:
        neardup.dedup([{"question": Q, "A": "90", "B": "100"}], against=[Q])
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="no record of `against` has a text"):
        neardup.dedup([Q], against=[""])


def test_a_file_with_an_output(sample):
    Path("-pool.txt").write_text("\n".join(sample) + "\n", encoding="utf-8")
    result = neardup.dedup("-pool.txt", output="clean.txt", dropped=Path("gone.txt"))
    assert result.kept == Path.cwd() / "clean.txt"
    assert result.kept.read_text(encoding="utf-8").splitlines() == neardup.dedup(sample).kept
    assert len(result.dropped.read_bytes().splitlines()) == 4
    assert (result.report[0]["id"], result.report[0]["match_id"]) == ("2", "1")
    assert sorted(path.name for path in Path.cwd().iterdir()) == ["-pool.txt", "clean.txt", "gone.txt"]
    assert neardup.dedup("-pool.txt", dry_run=True).kept is None


def test_a_temporary_output_lasts_as_long_as_its_path(temporary):
    Path("pool.csv").write_text(f"id,text\n1,{Q}\n2,{Q}\n", encoding="utf-8")
    kept = neardup.dedup(Path("pool.csv")).kept
    assert pandas.read_csv(kept)["id"].tolist() == [1]
    del kept
    assert list(temporary.iterdir()) == []


def test_several_files_and_a_pool_in_memory():
    paths = [Path("a.txt"), Path("b.txt")]
    for path in paths:
        path.write_text(f"{Q}\nhello there\n", encoding="utf-8")
    result = neardup.dedup(paths, against=[Q])
    assert [(result.kept / path).read_text() for path in paths] == ["hello there\n", ""]
    assert [row["match_id"] for row in result.report] == [0, 0, "a.txt:2"]
    with pytest.raises(neardup.UsageError, match="pathlib.Path"):
        neardup.dedup([Q], against=["a.txt", "b.txt"])


def test_pairs(sample, binary):
    Path("pool.txt").write_text("\n".join(sample), encoding="utf-8")
    lines = subprocess.check_output([binary, "pairs", "pool.txt", "-q"], text=True).splitlines()[1:]
    expected = [(int(a) - 1, int(b) - 1, float(similarity)) for a, b, similarity in map(str.split, lines)]
    assert list(neardup.pairs(sample)) == expected != []

    found = neardup.pairs(pandas.Series([Q], index=["new"]), against=pandas.Series(["x", Q], index=["p", "q"]))
    assert found.pairs.to_dict("records") == [
        {"a": "q", "b": "new", "similarity": 1, "a_row": 1, "against": True, "b_row": 0}
    ]
    assert len(found) == found.summary["pairs"] == 1


def test_ids_of_pairs_are_unescaped():
    ids = ['"甲\t\\n', "\u2028\x01\\"]
    pandas.DataFrame({"id": ids, "text": Q}).to_parquet("pool.parquet")
    assert list(neardup.pairs("pool.parquet", id="id")) == [(*ids, 1)]


@pytest.mark.parametrize(
    ("data", "options", "place"),
    [
        (["a", "b\nc", "\ud800"], {}, ("data", 2, 2)),
        (["a", 5], {}, ("data", 1, 1)),
        (["a"], {"against": ["b", "\ud800"]}, ("against", 1, 1)),
        ([{"text": "a"}, {"text": "b", "x": lambda: 0}], {}, ("data", 1, 1)),
        (pandas.DataFrame({"text": Q, "n": ["1", "many"]}, index=["x", "y"]), {"keep": "max:n"}, ("data", 1, "y")),
    ],
)
def test_an_error_names_the_row(data, options, place):
    with pytest.raises(neardup.RecordError, match=f"^{place[0]}, row {place[1]}") as caught:
        neardup.dedup(data, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.source, error.row, error.id) == place
    assert "--" not in str(error)


def test_an_error_names_the_line_of_a_file():
    Path("pool.jsonl").write_text('{"text": "a"}\n{"text": \n')
    with pytest.raises(neardup.RecordError, match="^pool.jsonl, line 2") as caught:
        neardup.dedup("pool.jsonl")
    assert (caught.value.source, caught.value.row) == ("pool.jsonl", 2)


def test_malformed_rows_can_be_kept():
    assert neardup.dedup(["\ud800", Q, Q], on_error="keep").kept == ["\ud800", Q]


@pytest.mark.parametrize(
    ("data", "options", "kind", "message"),
    [
        ([Q], {"treshold": 1}, TypeError, "unexpected keyword argument 'treshold'"),
        ({"text": [Q]}, {}, TypeError, "data is a dict"),
        ([Q], {"threshold": 2}, neardup.UsageError, "`threshold`"),
        ([Q], {"drop": "all"}, neardup.UsageError, "`drop`"),
        ([Q], {"output": "x.txt"}, neardup.UsageError, "is for files"),
        ([Q], {"decisions": True}, neardup.UsageError, "takes a value"),
        ([{"text": Q}], {"id": "key"}, neardup.UsageError, "no column"),
        ([{"x": "--text", "y": Q}], {}, neardup.UsageError, '(?s)^data: .* with `text`.*such as "--text"'),
        (pandas.DataFrame(index=[Q]), {}, neardup.UsageError, "no columns"),
        ("missing.txt", {}, neardup.Error, "missing.txt"),
        ("-", {}, neardup.UsageError, "standard input"),
        ("pool.txt", {"output": "-"}, neardup.UsageError, "standard output"),
    ],
)
def test_mistakes(data, options, kind, message):
    with pytest.raises(kind, match=message):
        neardup.dedup(data, **options)


def test_too_many_dropped():
    with pytest.raises(neardup.TooManyDroppedError) as caught:
        neardup.dedup([Q, Q, Q], max_drop="50%")
    assert [row["id"] for row in caught.value.report] == [1, 2]
    assert caught.value.summary["dropped"] == 2
    assert "neardup-python" not in str(caught.value)


def test_a_chinese_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert neardup.dedup([Q, Q]).kept == [Q]
    with pytest.raises(neardup.RecordError, match="row 1"):
        neardup.dedup([Q, "\ud800"])
