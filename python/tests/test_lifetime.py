"""Progress, Ctrl-C and the review page. conftest.py checks that each test leaves nothing behind."""

import io
import json
import os
import signal
import sys
import urllib.parse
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


def ask(link, operation, **request):
    """Do what the review page does."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    headers = {"Origin": "http://" + urllib.parse.urlsplit(link).netloc}
    with opener.open(urllib.request.Request(link + operation, json.dumps(request).encode(), headers)) as reply:
        return json.load(reply)


def test_a_review_decides_the_next_run(python, temporary):
    texts = ["会员到期以后怎么续费", "视频会员到期以后怎么续费"]
    child = python(f"print(neardup.dedup({texts!r}).review(browser=False))")
    link = child.stdout.readline().strip()
    assert link.startswith("http://127.0.0.1:")

    place = {"view": "groups", "filter": {"status": "open", "order": "commonest"}}
    listing = ask(link, "list", **place)
    place |= {"edition": listing["edition"], "item": listing["items"][0], "pair": -1}
    screen = ask(link, "screen", **place)
    [offer] = [offer for offer in screen["offers"] if offer["action"] == "same"]
    ask(link, "act", **place | {"pair": screen["pair"]}, action="same", stamp=offer["stamp"], tab="test")
    assert ask(link, "apply", stamp=ask(link, "outputs")["stamp"])["dropped"] == 1

    os.killpg(child.pid, signal.SIGINT)
    decisions = Path(child.communicate()[0].strip())
    assert list(temporary.iterdir()) == []
    assert list(Path.cwd().iterdir()) == [decisions]
    assert neardup.dedup(texts, decisions=decisions).kept == texts[:1]


def test_a_browser_is_not_given_the_link_as_an_argument(monkeypatch, capsys):
    def browse(url):
        link = capsys.readouterr().out.strip()
        assert urllib.parse.urlsplit(link).path not in url
        page = Path(urllib.request.url2pathname(urllib.parse.urlsplit(url).path))
        assert link in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", browse)
    neardup.dedup(["会员到期以后怎么续费", "视频会员到期以后怎么续费"]).review()
