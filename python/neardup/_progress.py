"""Show how far a long run has come."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

Progress = Callable[[str, float], object]
"""Is told the stage, and the share of the work that is done, from 0 to 1."""

BAR_DELAY = 1.0  # seconds; shorter work needs no bar
LOG_INTERVAL = 5.0
_BAR_WIDTH = 30


@contextlib.contextmanager
def shown(progress: Progress | None, quiet: bool) -> Iterator[Progress]:
    """Yield the caller's own function, or else one that writes to standard error."""
    if progress is not None:
        yield progress
    elif quiet or sys.stderr is None:
        yield lambda stage, done: None
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        with contextlib.closing(_Bar()) as bar:
            yield bar.draw
    else:
        yield _Log().write


class _Bar:
    def __init__(self) -> None:
        self._due = time.monotonic() + BAR_DELAY
        self._line = ""

    def draw(self, stage: str, done: float) -> None:
        if time.monotonic() >= self._due:
            filled = "=" * round(done * _BAR_WIDTH)
            self._line = f"neardup {stage:<11} [{filled:<{_BAR_WIDTH}}] {done:4.0%}"
            print("\r" + self._line, end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._line:
            print("\r" + " " * len(self._line) + "\r", end="", file=sys.stderr, flush=True)


class _Log:
    def __init__(self) -> None:
        self._due = time.monotonic() + LOG_INTERVAL

    def write(self, stage: str, done: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + LOG_INTERVAL
            print(f'neardup: {done:.0%} done, in the stage "{stage}"', file=sys.stderr, flush=True)
