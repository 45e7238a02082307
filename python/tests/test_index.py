"""Index, and the server behind it."""

import concurrent.futures
import datetime
import os
import signal
from pathlib import Path

import pandas
import polars
import pytest

import neardup

Q = "水在标准大气压下的沸点是多少"
OTHER = "会员到期以后怎么续费"


def test_matches_are_those_of_dedup(sample):
    pool = sample[::2]
    verdicts = set()
    with neardup.Index(pool) as index:
        for text, matches in zip(sample, index.match_many(sample), strict=True):
            report = neardup.dedup([text], against=pool).report
            expected = [(row["match_id"], row["verdict"], row["reason"], row["similarity"]) for row in report]
            assert [(m.id, m.verdict, m.reason, round(m.similarity, 6)) for m in matches] == expected
            assert matches.action == (report[0]["action"] if report else "kept")
            assert index.match(text) == matches
            verdicts |= {match.verdict for match in matches}
        assert index.match("nothing like it") == index.match("") == index.match(None) == []
    assert verdicts >= {"same", "conflict", "similar"}


def test_the_closest_few():
    with neardup.Index([OTHER, "视频" + OTHER, Q]) as index:
        assert [match.text for match in index.match(OTHER, limit=5)] == [OTHER, "视频" + OTHER]
        with pytest.raises(neardup.UsageError, match="limit"):
            index.match(OTHER, limit=0)


def test_adding_and_removing():
    with neardup.Index() as index:
        assert (index.add(Q), index.add(OTHER, id=7), len(index)) == ("added:1", 7, 2)
        assert [(match.id, match.row) for match in index.match(OTHER)] == [(7, None)]
        with pytest.raises(neardup.RecordError, match="7"):
            index.add("another", id=7)
        assert (index.remove(7, "added:1", "unknown"), len(index), index.match(Q)) == (2, 0, [])


def test_a_frame_with_its_own_ids_and_content():
    frame = pandas.DataFrame({"question": [Q, OTHER, "hello there"], "answer": [100, 1, 2]}, index=[5, 9, 9])
    with neardup.Index(frame) as index:
        assert index.match(Q, {"answer": 100}).action == index.match(Q, {"answer": 100.0}).action == "dropped"
        assert [(match.id, match.row, match.verdict) for match in index.match(Q, {"answer": 90})] == [
            (5, 0, "conflict")
        ]
        with pytest.raises(neardup.RecordError, match="in use"):
            index.add("another", id=9)
        assert index.remove(9) == 2
        assert index.add("another", id=9) == index.match("another")[0].id == 9
        assert index.remove(9) == 1


@pytest.mark.parametrize(
    "answer",
    [
        *(1e-7, 1e23, -0.0, 2.5, float("inf"), float("-inf")),
        datetime.datetime(2024, 1, 2),
        datetime.datetime(2024, 1, 2, 3, 4, 50, 600),
        datetime.datetime.fromisoformat("2024-01-02T03:00:00.5+08:00"),
        pandas.Timestamp(10),
        datetime.time(1, 2, 3, 500),
    ],
    ids=repr,
)
@pytest.mark.parametrize("make", [list, pandas.DataFrame])
def test_content_agrees_with_the_same_value_in_the_pool(make, answer):
    with neardup.Index(make([{"question": Q, "answer": answer}])) as index:
        assert index.match(Q, {"answer": answer}).action == "dropped"


def test_a_made_id_is_none_of_the_pool():
    saved = [{"key": "added:1", "question": Q}, {"key": "added:7", "question": OTHER}]
    with neardup.Index(saved, id="key") as index:
        assert (index.add("one more"), index.check_and_add("and another").id) == ("added:8", "added:9")
        assert (index.remove("added:8"), index.match("one more"), len(index)) == (1, [], 3)


def test_a_match_has_the_id_of_a_record_that_is_just_being_added(monkeypatch):
    with neardup.Index() as index:
        post = index._client.post
        seen = []

        def post_and_match(operation, *arguments, **settings):
            for reply in post(operation, *arguments, **settings):
                if operation != "match":  # as another thread may, before the reply is read
                    seen.extend(match.id for match in index.match(Q))
                yield reply

        monkeypatch.setattr(index._client, "post", post_and_match)
        index.remove(index.add(Q, id=3))
        index.check_and_add(Q, id=4)
        assert seen == [3, 4]


def test_a_text_of_several_columns():
    bank = polars.DataFrame({"key": ["k"], "题目": [Q], "A": [90], "B": [100]})
    with neardup.Index(bank, id="key") as index:
        assert index.health()["text_columns"] == ["题目", "A", "B"]
        assert [(match.id, match.verdict) for match in index.match([Q, 90, 100])] == [("k", "same")]


def test_a_file():
    Path("pool.csv").write_text(f"key,text\n007,{Q}\n", encoding="utf-8")
    with neardup.Index("pool.csv", id="key") as index:
        assert index.match(Q)[0].id == "007"
        assert index.remove("007") == 1


def test_more_than_fits_in_a_request():
    texts = [f"{number} " + "字" * 3000 for number in range(1100)]
    with neardup.Index(preset="question") as index:
        ids = index.add_many({"text": text, "id": number} for number, text in enumerate(texts))
        assert ids == [matches[0].id for matches in index.match_many(texts)] == list(range(1100))
        with pytest.raises(neardup.RecordError) as caught:
            index.match_many([Q] * 1050 + [{"text": Q, "content": {"unknown": "x"}}])
        assert caught.value.row == 1050


def test_one_of_many_threads_adds_a_text():
    with neardup.Index([OTHER]) as index, concurrent.futures.ThreadPoolExecutor(8) as threads:
        checks = list(threads.map(index.check_and_add, [Q] * 64))
        [accepted] = [check for check in checks if check.added]
        assert {check.matches[0].id for check in checks if not check.added} == {accepted.id}
        assert not index.check_and_add("视频" + OTHER).added
        assert index.check_and_add("视频" + OTHER, id=3, add_held=True).id == 3


@pytest.mark.parametrize("record", [5, "\ud800", {"question": Q}, [{"role": "user", "content": Q}]])
def test_a_bad_record_is_named(record):
    with neardup.Index() as index:
        with pytest.raises(neardup.RecordError, match="^records, row 1"):
            index.add_many([Q, record])
        assert len(index) == 0


def test_a_bad_pool_is_named():
    with pytest.raises(neardup.RecordError, match="^data, row 1"):
        neardup.Index([Q, "\ud800"])


def test_it_ends_when_closed_or_forgotten(temporary):
    index = neardup.Index([Q])
    index.close()
    index.close()
    with pytest.raises(neardup.Error, match="closed"):
        index.match(Q)
    assert len(neardup.Index([Q])) == 1
    assert list(temporary.iterdir()) == []


def test_it_survives_ctrl_c_and_a_fork_but_not_its_python(python, all_gone):
    child = python(
        """
import os, sys
index = neardup.Index(["a question"])
len(index)
if os.fork() == 0:
    print(len(index))
    sys.exit()
os.wait()
try:
    print("ready")
    time.sleep(600)
except KeyboardInterrupt:
    print(index.match("a question")[0].verdict)
    time.sleep(600)
"""
    )
    assert [child.stdout.readline(), child.stdout.readline()] == ["1\n", "ready\n"]
    os.killpg(child.pid, signal.SIGINT)
    assert child.stdout.readline() == "same\n"
    child.kill()
    assert all_gone()


def test_a_refused_add_many_adds_nothing():
    with neardup.Index([Q]) as index:
        index.add(OTHER, id="taken")
        with pytest.raises(neardup.RecordError):
            index.add_many([*(f"question {n}" for n in range(1500)), {"text": "one more", "id": "taken"}])
        assert len(index) == 2
