"""A private temporary folder that goes when it is no longer used."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    _LocalPath = Path
else:
    _LocalPath = type(Path())  # before Python 3.12, Path itself cannot be subclassed


class Scratch:
    """The folder is removed by `remove` or the end of a `with`, by the garbage collector, or as Python exits."""

    def __init__(self) -> None:
        # The command knows this prefix: it removes such a folder if we are killed.
        self.path = Path(tempfile.mkdtemp(prefix="neardup-python-")).absolute()
        self.remove = weakref.finalize(self, _remove, self.path, os.getpid())

        # What the command writes there.
        self.stdout = self.path / "stdout"
        self.report = self.path / "report.jsonl"
        self.summary = self.path / "summary.json"
        self.groups = self.path / "groups.jsonl"
        self.output = self.path / "kept"
        self.output_flag = f"--output={self.output}{os.sep}"  # a folder takes any format
        self.clean_test = self.path / "unseen"
        self.clean_test_flag = f"--clean-test={self.clean_test}{os.sep}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def leave_only(self, output: Path) -> Path:
        """Remove the files beside the output, and return its path. The folder stays as long as that object does."""
        for path in self.path.iterdir():
            if path.is_file():
                path.unlink()
        holder = _HoldingPath(output)
        holder.scratch = self
        return holder


class _HoldingPath(_LocalPath):
    scratch: Scratch

    def __repr__(self) -> str:
        return repr(Path(self))

    def __reduce__(self) -> Any:
        if hasattr(self, "scratch"):  # a path made from this one has none
            raise TypeError("this temporary file goes with its path; name a lasting one with output=")
        return Path, (str(self),)


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked process leaves it to its parent
        shutil.rmtree(path, ignore_errors=True)
