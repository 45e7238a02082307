"""Files and folders, which the command reads itself."""

import os
from collections.abc import Iterable
from pathlib import Path

from .._errors import UsageError
from .base import Data


class Files(Data):
    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self.paths = [os.fspath(path) for path in paths]
        if "-" in self.paths or "/dev/stdin" in self.paths:
            raise UsageError("standard input cannot be handed to neardup; give its lines as a list")

    def stage(self, stem: Path) -> list[str]:
        return self.paths
