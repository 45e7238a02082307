"""Remove duplicates."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, Unpack, cast, overload

from . import _review
from ._data import InMemory
from ._errors import UsageError
from ._job import Job
from ._options import DedupOptions, FilePath
from ._removal import Kept, Removal, row_pattern
from ._scratch import Scratch
from ._tables import as_table, parse_json_lines

_Data = TypeVar("_Data")

_GROUP_COLUMNS = ("id", "text", "count", "held_count", "wording_count", "other_wordings")


def _rows_with(action: bytes) -> re.Pattern[bytes]:
    return row_pattern(rb'"match_id":"[^"\\]*(?:\\.[^"\\]*)*","verdict":"\w+","action":"' + action)


class DedupResult(Removal[Kept]):
    """What `dedup` found: `kept`, `dropped`, `held`, `report`, `summary` and `messages`."""

    _REPORT_COLUMNS = (
        *("id", "match_id", "verdict", "action", "similarity", "difference"),
        *("text", "match_text", "decision", "reason", "likelihood"),
    )
    _DROPPED_ROW = _rows_with(b"dropped")

    def __init__(self, job: Job) -> None:
        self._has_groups = job.options.pop("groups", False)
        if not isinstance(self._has_groups, bool):
            raise UsageError("`groups` is True or False; the table is then the result's `groups`")
        super().__init__(job)

    def _own_flags(self, scratch: Scratch) -> list[str]:
        return [f"--groups={scratch.groups}"] if self._has_groups else []

    def _read(self, scratch: Scratch) -> None:
        super()._read(scratch)
        self._group_lines = scratch.groups.read_bytes() if self._has_groups else b""

    @functools.cached_property
    def held(self) -> Kept:
        """The records that wait for a review, like `kept`. They are in `kept` too, unless `held` named a path."""
        data = self._job.data
        if isinstance(data, InMemory):
            return cast(Kept, data.select(self._mask(_rows_with(b"held"), "held")))
        return cast(Kept, self._path_of("held"))

    @functools.cached_property
    def groups(self) -> Any:
        """A table of the kept records with their counts, the commonest first. It needs `groups=True`."""
        if not self._has_groups:
            raise UsageError("the groups are counted only with groups=True")
        columns = parse_json_lines(self._group_lines, _GROUP_COLUMNS)
        return as_table(columns, self._job, self._names, {"id": "row"}, pool_column="id")

    def review(self, decisions: FilePath | None = None, *, port: int | None = None, browser: bool = True) -> Path:
        """Serve the review page until Ctrl-C, and return the path of the decisions, to be given to the next `dedup`.

        Each decision is saved at once: in `decisions`, else in the file that `dedup` was given,
        else in decisions.jsonl in the folder in which `dedup` ran.
        """
        return _review.review(self._job, decisions, port, browser)


# A path is tried first: it would also pass for any other data.
@overload
def dedup(data: FilePath | Sequence[Path], **options: Unpack[DedupOptions]) -> DedupResult[Path]: ...
@overload
def dedup(data: _Data, **options: Unpack[DedupOptions]) -> DedupResult[_Data]: ...
def dedup(data: Any, **options: Unpack[DedupOptions]) -> DedupResult[Any]:
    """Drop the sure duplicates and hold the doubtful ones, as `neardup dedup` does.

    `data` is a list, a pandas or polars frame, an Arrow table, a Hugging Face dataset or a path, and so is `against`.
    The keywords are the command's flags, such as `text="question"`, `drop="reworded"` or `threshold=0.8`.
    A row is dropped only if its other columns agree too, evident bookkeeping aside; see `agree` and `disregard`.
    """
    return DedupResult(Job("dedup", data, options, DedupOptions.__optional_keys__))
