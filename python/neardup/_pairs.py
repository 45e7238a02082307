"""List every near-duplicate pair."""

import functools
import re
from collections.abc import Hashable, Iterator
from typing import Any, Unpack

from ._data.base import Columns
from ._job import Job
from ._names import Names
from ._options import PairsOptions
from ._scratch import Scratch
from ._tables import as_table


class PairsResult:
    """What `pairs` found. Iterating gives `(a, b, similarity)`.

    Attributes:
        summary: The counts, settings and timings.
        messages: The command's closing lines, which say how the data was read.
    """

    def __init__(self, job: Job, names: Names, lines: list[str], summary: dict[str, Any], messages: list[str]) -> None:
        self.summary = summary
        self.messages = messages
        self._job = job
        self._names = names
        self._lines = lines

    @functools.cached_property
    def pairs(self) -> Any:
        """A table of the ids `a` and `b` and their `similarity`. For data in memory, also `a_row` and `b_row`."""
        columns: Columns = {"a": [], "b": [], "similarity": []}
        for a, b, similarity in map(_parse, self._lines):
            columns["a"].append(a)
            columns["b"].append(b)
            columns["similarity"].append(similarity)
        return as_table(columns, self._job, self._names, {"a": "a_row", "b": "b_row"}, pool_column="a")

    def __iter__(self) -> Iterator[tuple[Hashable, Hashable, float]]:
        for a, b, similarity in map(_parse, self._lines):
            earlier = self._names.locate(a, may_be_of_pool=self._names.has_pool)
            later = self._names.locate(b, may_be_of_pool=False)
            yield earlier.id, later.id, similarity

    def __len__(self) -> int:
        return len(self._lines)

    def __repr__(self) -> str:
        return f"<neardup: {len(self):,} pairs among {self.summary['records']:,} records>"


def pairs(data: Any, **options: Unpack[PairsOptions]) -> PairsResult:
    """List every pair of records whose similarity reaches the threshold, as `neardup pairs` does.

    A copy is listed once, against the first occurrence of its text. Only the text is compared,
    so this is no list of what may be dropped.
    """
    job = Job("pairs", data, options, PairsOptions.__optional_keys__)
    with Scratch() as scratch:
        arguments, names = job.stage(scratch, [f"--summary={scratch.summary}"])
        messages = job.run(arguments, names, scratch)
        lines = scratch.stdout.read_bytes().decode().split("\n")[1:-1]
        return PairsResult(job, names, lines, names.read_summary(scratch.summary), messages)


def _parse(line: str) -> tuple[str, str, float]:
    a, b, similarity = line.split("\t")
    return _unescape(a), _unescape(b), float(similarity)


def _unescape(command_id: str) -> str:
    if "\\" not in command_id:
        return command_id
    return re.sub(r"\\(x..|u....|.)", lambda found: found[0].encode().decode("unicode_escape"), command_id)
