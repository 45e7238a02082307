"""Run the command as a child that ends when we do. cmd/neardup/parent.go is the other side."""

import contextlib
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import IO

from ._binary import find_binary
from ._errors import Error
from ._progress import Progress
from ._scratch import Scratch

_PROGRESS_MARK = "\x1e"
_POLL_SECONDS = 0.01
_STOP_SECONDS = 30  # it may have jobs on Slurm to cancel

if sys.platform == "win32":
    _OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _OWN_GROUP = 0


class Process:
    """A running command. It is ended by `stop`, by the garbage collector, or by the death of this process."""

    def __init__(
        self, arguments: Sequence[str], scratch: Scratch, directory: str, variables: Mapping[str, str]
    ) -> None:
        """Start it in `directory`. The scratch folder takes its output and its temporary files."""
        self._output = scratch.stdout
        self.messages: list[str] = []
        own = dict.fromkeys(["NEARDUP_PARENT_FOLDER", "TMPDIR", "TMP"], str(scratch.path))
        with self._output.open("wb") as output:
            self._child = _start([find_binary(), *arguments], output, directory, {**os.environ, **own, **variables})
        self.stop = weakref.finalize(self, _stop, self._child, os.getpid())

        # A thread reads, so that a server never blocks on a full pipe, and Ctrl-C reaches our waiting on Windows.
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._has_ended = False
        threading.Thread(target=_read_lines, args=(self._child.stderr, self._lines), daemon=True).start()

    def wait(self, progress: Progress) -> int:
        """Return its exit status."""
        while not self._has_ended:
            self._listen(progress)
        return self._child.wait()

    def first_line(self, progress: Progress) -> str | None:
        """Wait for the line with which a server says that it is ready. None means that it has ended."""
        while not self._has_ended:
            line, line_break, _ = self._output.read_bytes().partition(b"\n")
            if line_break:
                return line.decode()
            self._listen(progress)
        return None

    def _listen(self, progress: Progress) -> None:
        try:
            line = self._lines.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return
        if line is None:
            self._has_ended = True
        elif line.startswith(_PROGRESS_MARK):
            done, _, stage = line.removeprefix(_PROGRESS_MARK).partition(" ")
            progress(stage, float(done))
        else:
            self.messages.append(line)


def _start(command: list[str], output: IO[bytes], directory: str, variables: dict[str, str]) -> subprocess.Popen[bytes]:
    try:
        # In a group of its own, an index survives a Ctrl-C that was meant for something else.
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=directory,
            env=variables,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )
    except OSError as error:
        raise Error(f"cannot start the command neardup: {error}") from error


def _read_lines(stream: IO[bytes], lines: queue.SimpleQueue[str | None]) -> None:
    with stream:
        for line in stream:
            lines.put(line.decode(errors="replace").rstrip("\r\n"))
    lines.put(None)


def _stop(child: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:  # a forked process leaves it to its parent
        return
    # Closing alone would go unnoticed while a forked process has the pipe too.
    if child.stdin is not None:
        with contextlib.suppress(OSError), child.stdin:
            child.stdin.write(b"\n")
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_STOP_SECONDS)
    finally:  # also on a second Ctrl-C
        child.kill()
        child.wait()
