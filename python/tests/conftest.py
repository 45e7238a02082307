"""The tests run the checkout's package with the checkout's command, unless NEARDUP_BINARY names another."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import neardup_build
import pytest


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory):
    path = os.environ.get("NEARDUP_BINARY") or neardup_build.compile_command("test", tmp_path_factory.mktemp("bin"))
    os.environ |= {"NEARDUP_BINARY": str(path), "LC_ALL": "C.UTF-8", "PYTHONPATH": str(neardup_build.PROJECT)}
    return str(path)


@pytest.fixture(autouse=True)
def temporary(tmp_path, tmp_path_factory, monkeypatch):
    """Give each test its own folders, and hold every test to leaving no file and no process behind."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    yield folder
    if list(folder.glob("neardup*")):
        gc.collect()
    assert list(folder.glob("neardup*")) == []
    assert processes_using(folder) == []


def processes_using(folder):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True, errors="replace")
    return [line for line in listing.splitlines() if f"{folder}/" in line]


@pytest.fixture
def all_gone(temporary):
    """Wait until the command has cleaned up after a Python that was killed."""

    def wait():
        deadline = time.monotonic() + 60
        while (list(temporary.iterdir()) or processes_using(temporary)) and time.monotonic() < deadline:
            time.sleep(0.02)
        return not list(temporary.iterdir()) and not processes_using(temporary)

    return wait


@pytest.fixture
def command_report(binary):
    """Run the command itself, and return the rows of its report."""

    def run(*arguments):
        subprocess.run([binary, *arguments, "--dry-run", "--report=command.jsonl", "--quiet"], check=True)
        return [json.loads(line) for line in Path("command.jsonl").read_bytes().splitlines()]

    return run


@pytest.fixture
def python():
    """Start a program in another Python, in a process group of its own as in a terminal."""
    children = []

    def start(program):
        prelude = "import neardup, signal, time; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        command = [sys.executable, "-B", "-u", "-c", prelude + program]
        children.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True))
        return children[-1]

    yield start
    for child in children:
        with child:
            child.kill()


@pytest.fixture
def sample():
    return (neardup_build.CHECKOUT / "testdata/sample.txt").read_text(encoding="utf-8").splitlines()
