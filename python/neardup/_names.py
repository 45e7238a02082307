"""Translate what the command calls a record into what the caller does."""

import functools
import json
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, NamedTuple

from ._data import Data, InMemory
from ._errors import RecordError


class Place(NamedTuple):
    id: Hashable
    row: int | None  # from 0; None in a file
    source: InMemory | None


class Names:
    """Knows which temporary file stands for which data."""

    def __init__(self, data: Data, has_pool: bool) -> None:
        self.has_pool = has_pool
        self._data = data
        self._staged: dict[str, InMemory] = {}

    def stage(self, data: Data, folder: Path) -> list[str]:
        paths = data.stage(folder / ("data" if data is self._data else f"against-{len(self._staged)}"))
        if isinstance(data, InMemory):
            self._staged[paths[0]] = data
        return paths

    def path_of(self, data: Data) -> str:
        return next(path for path, source in self._staged.items() if source is data)

    def locate(self, command_id: str, *, may_be_of_pool: bool) -> Place:
        """Look up an id. That of a row in memory is PATH:NUMBER, or for the data maybe just the number.

        A pool's file may have numbers for ids too.
        """
        path, _, number = command_id.rpartition(":")
        source = self._staged.get(path)
        if not path and not may_be_of_pool and isinstance(self._data, InMemory):
            source = self._data
        if source is None:
            return Place(command_id, None, None)
        row = int(number) - 1
        return Place(source.ids[row], row, source)

    def without_paths(self, text: str) -> str:
        for path, source in self._staged.items():
            text = re.sub(_place_pattern(re.escape(path)) + "?", functools.partial(_named, source), text)
        return text

    def read_summary(self, path: Path) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(path.read_bytes(), object_hook=self._summary_object)
        return summary

    def _summary_object(self, members: dict[str, Any]) -> dict[str, Any]:
        if members.keys() >= {"id", "count"}:
            members["id"] = self.locate(members["id"], may_be_of_pool=self.has_pool).id
        if "path" in members:
            members["path"] = self.without_paths(members["path"])
        if isinstance(members.get("against"), list):
            members["against"] = [self.without_paths(path) for path in members["against"]]
        return members

    def record_error(self, message: str) -> RecordError | None:
        """Return the exception for a message that starts with the place of a record."""
        found = re.match(_place_pattern("(?P<path>.+?)") + ": ", message)
        if found is None:
            return None
        source = self._staged.get(found["path"])
        if source is None:
            return RecordError(message, found["path"], int(found["number"]))
        # Advice on encodings is for files.
        cause = re.sub(r"; if the file is in another encoding[^(]*", " ", message[found.end() :])
        return source.fault(int(found["number"]) - 1, self.without_paths(cause).strip())


def _place_pattern(path: str) -> str:
    return path + r"(?:, (?:line|row) (?P<number>\d+))"


def _named(source: InMemory, found: re.Match[str]) -> str:
    if found["number"] is None:
        return source.name
    return f"{source.name}, row {int(found['number']) - 1}"
