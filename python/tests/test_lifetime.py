"""Progress, Ctrl-C and the review page. conftest.py checks that each test leaves nothing behind."""

import io
import os
import signal
import sys
import urllib.request
from pathlib import Path

import pytest

import neardup
from neardup import _progress

# The run cannot end, since no one reads its output.
BLOCKED = """
import os
os.mkfifo("pipe")
open("pool.txt", "w").write("a question")
try:
    neardup.dedup("pool.txt", against=["another"], output="pipe", progress=lambda *_: print("running"))
except KeyboardInterrupt:
    print("interrupted")
    time.sleep(600)
"""


def test_ctrl_c_ends_the_run_at_once(python, temporary):
    child = python(BLOCKED)
    assert child.stdout.readline() == "running\n"
    os.killpg(child.pid, signal.SIGINT)
    assert "interrupted\n" in iter(child.stdout.readline, "")
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_python_leaves_nothing(python, all_gone, ending):
    child = python(BLOCKED)
    assert child.stdout.readline() == "running\n"
    os.killpg(child.pid, ending)
    assert all_gone()


def test_progress_goes_to_a_function(capfd):
    calls = []
    neardup.dedup(["a"], progress=lambda stage, done: calls.append((stage, done)))
    assert calls
    assert all(stage.isalpha() and 0 <= done <= 1 for stage, done in calls)
    assert capfd.readouterr() == ("", "")


def test_an_error_in_that_function_ends_the_run():
    with pytest.raises(ZeroDivisionError):
        neardup.dedup(["a"], progress=lambda stage, done: 1 / 0)


@pytest.mark.parametrize(("is_terminal", "start"), [(True, "\rneardup "), (False, "neardup: ")])
def test_progress_is_shown_unless_quiet(monkeypatch, is_terminal, start):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(_progress, "BAR_DELAY", 0)
    monkeypatch.setattr(_progress, "LOG_INTERVAL", 0)
    neardup.dedup(["a"], quiet=True)
    assert stream.getvalue() == ""
    neardup.dedup(["a"])
    assert stream.getvalue().startswith(start)
    assert "%" in stream.getvalue()


def test_review(python, sample, temporary):
    child = python(f"print(neardup.dedup({sample!r}).review(browser=False))")
    link = child.stdout.readline().strip()
    assert link.startswith("http://127.0.0.1:")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(link) as page:
        assert b"<html" in page.read()

    os.killpg(child.pid, signal.SIGINT)
    assert Path(child.communicate()[0].strip()) == Path.cwd() / "decisions.jsonl"
    assert list(temporary.iterdir()) == []
