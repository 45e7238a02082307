"""What dedup and decontaminate have in common: they remove records, and report why."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

from ._data import Files, InMemory
from ._errors import Error, TooManyDroppedError, UsageError
from ._job import Job
from ._scratch import Scratch
from ._tables import as_table, parse_json_lines

Kept = TypeVar("Kept")

_INVERT = bytes.maketrans(b"\0\1", b"\1\0")


class Removal(Generic[Kept]):
    """The result of a run.

    Attributes:
        kept: The data without the dropped records, as the same kind of object. For files, the path of the output.
        summary: The counts, settings and timings.
        messages: The command's closing lines, which say how the data was read and compared.
    """

    kept: Kept
    summary: dict[str, Any]
    messages: list[str]

    _REPORT_COLUMNS: ClassVar[Sequence[str]]
    _DROPPED_ROW: ClassVar[re.Pattern[bytes]]  # finds its number in the report

    def __init__(self, job: Job) -> None:
        self._job = job
        scratch = Scratch()
        is_temporary = isinstance(job.data, Files) and not {"output", "dry_run"} & _given(job)
        try:
            self._run(scratch, is_temporary)
            kept = self._temporary_output(scratch) if is_temporary else self._kept()
        except BaseException:
            scratch.remove()
            raise
        if not is_temporary:
            scratch.remove()
        self.kept = cast(Kept, kept)

    def _run(self, scratch: Scratch, is_temporary: bool) -> None:
        flags = [f"--report={scratch.report}", f"--summary={scratch.summary}", *self._own_flags(scratch)]
        if is_temporary:
            flags.append(scratch.output_flag)
        elif isinstance(self._job.data, InMemory):
            flags.append("--dry-run")
        arguments, self._names = self._job.stage(scratch, flags)
        try:
            self.messages = self._job.run(arguments, self._names, scratch)
        except TooManyDroppedError as refusal:
            self._read(scratch)
            refusal.report = self.report
            refusal.summary = self.summary
            raise
        self._read(scratch)

    def _own_flags(self, scratch: Scratch) -> list[str]:
        return []

    def _read(self, scratch: Scratch) -> None:
        self.summary = self._names.read_summary(scratch.summary)
        self._report_lines = scratch.report.read_bytes()

    def _kept(self) -> Any:
        data = self._job.data
        if not isinstance(data, InMemory):
            return self._path_of("output") if self.summary["written"] else None
        self._dropped_mask = self._mask(self._DROPPED_ROW, "dropped")
        return data.select(self._dropped_mask.translate(_INVERT))

    def _temporary_output(self, scratch: Scratch) -> Path:
        inputs = cast(Files, self._job.data).paths
        files = list(scratch.output.iterdir())
        is_one_file = len(inputs) == len(files) == 1 and not os.path.isdir(inputs[0])
        return scratch.leave_only(files[0] if is_one_file else scratch.output)

    def _mask(self, pattern: re.Pattern[bytes], count: str) -> bytes:
        """Mark the rows that the pattern finds. That takes a fraction of the time of parsing the report."""
        mask = bytearray(len(cast(InMemory, self._job.data)))
        for number in pattern.findall(self._report_lines):
            mask[int(number) - 1] = 1
        if len(mask) != self.summary["records"] or mask.count(1) != self.summary[count]:
            raise Error(f"the report of neardup {self.summary['version']} does not fit the data, or this package")
        return bytes(mask)

    def _path_of(self, keyword: str) -> Path:
        if keyword not in self._job.options:
            raise UsageError(f"for files, the {keyword} records are saved only if `{keyword}` names a path")
        return Path(self._job.directory, self._job.options[keyword])

    @functools.cached_property
    def dropped(self) -> Kept:
        """The dropped records, like `kept`."""
        data = self._job.data
        return cast(Kept, data.select(self._dropped_mask) if isinstance(data, InMemory) else self._path_of("dropped"))

    @functools.cached_property
    def report(self) -> Any:
        """The command's report, as the data's kind of table; for a list or a path, as a list of dicts."""
        columns = parse_json_lines(self._report_lines, self._REPORT_COLUMNS)
        return as_table(columns, self._job, self._names, {"id": "row", "match_id": "match_row"}, "match_id")

    def __repr__(self) -> str:
        counts = [
            f"{self.summary[key]:,} {key}" for key in ("records", "kept", "dropped", "held") if key in self.summary
        ]
        return f"<neardup: {', '.join(counts)}>"


def _given(job: Job) -> set[str]:
    return {keyword for keyword, value in job.options.items() if value}


def row_pattern(rest: bytes = b"") -> re.Pattern[bytes]:
    """Match the start of a report's row, and capture its number. No text can pass for it: its quotes are escaped."""
    return re.compile(rb'\{"id":"(?:[^"]*:)?(\d+)",' + rest)
