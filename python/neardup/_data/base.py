"""What the package needs of each kind of data."""

import abc
import functools
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

from .._errors import RecordError, UsageError
from .json_rows import Unwritable, as_records, write_json
from .names import name_of, unique_names

Columns = dict[str, list[Any]]


class Data(abc.ABC):
    """An argument that holds records."""

    @property
    def is_plain_texts(self) -> bool:
        """Whether its records have no columns."""
        return False

    @abc.abstractmethod
    def stage(self, stem: Path) -> list[str]:
        """Return the paths at which the command finds the records. A copy is named by the stem and its format."""

    def column_name(self, label: Hashable) -> str:
        """Return what the command calls a column."""
        return str(label)

    def column_names(self, value: Any) -> list[str]:
        return [self.column_name(label) for label in self.labels_in(value)]

    def labels_in(self, value: Any) -> list[Any]:
        """Take apart an option: one label, several, or names with commas between them as in a flag."""
        if isinstance(value, str):
            return value.split(",") if "," in value and not self.has_column(value) else [value]
        is_one = not isinstance(value, Iterable) or isinstance(value, tuple) and self.has_column(value)
        return [value] if is_one else list(value)

    def has_column(self, label: Hashable) -> bool:
        """Whether it is known to have one of exactly this label."""
        return False

    def table(self, columns: Columns) -> Any:
        """Return a report or the like, as the kind of table that the caller works with."""
        return as_records(list(columns), zip(*columns.values(), strict=True))


class InMemory(Data):
    """Rows that the command gets a copy of. What comes back is selected from the original, by position."""

    def __init__(self, original: Any, name: str, labels: Iterable[Hashable] = ()) -> None:
        self.original = original
        self.name = name
        self.labels = list(labels)  # of the columns, if all rows have the same
        self.names = unique_names(self.labels)
        self.id_column: Hashable = None
        self.needs_json = False

    def __len__(self) -> int:
        return len(self.original)

    @abc.abstractmethod
    def select(self, mask: bytes) -> Any:
        """Return the rows whose byte is 1, as the same kind of object."""

    @abc.abstractmethod
    def rows(self) -> Sequence[Any]:
        """Return the rows as Python's own values."""

    def write_parquet(self, path: Path) -> bool:
        """Write the rows in this faster way, if they fit in it."""
        return False

    def stage(self, stem: Path) -> list[str]:
        if is_table(self.original) and len(self) > 0 and not self.labels:
            raise UsageError(f"{self.name} has rows, but no columns")
        path = stem.with_suffix(".parquet")
        if not self.needs_json and self.write_parquet(path):
            return [str(path)]
        path.unlink(missing_ok=True)
        path = stem.with_suffix(".json")
        try:
            write_json(self.rows(), path)
        except Unwritable as error:
            raise self.fault(error.row, str(error)) from error.__cause__
        return [str(path)]

    def fault(self, row: int, cause: str) -> RecordError:
        row_id = self.ids[row]
        called = "" if isinstance(row_id, int) and row_id == row else f" (id {row_id!r})"
        return RecordError(f"{self.name}, row {row}{called}: {cause}", self.name, row, row_id)

    def column_name(self, label: Hashable) -> str:
        if label in self.labels:
            return self.names[self.labels.index(label)]
        return name_of(label)

    def has_column(self, label: Hashable) -> bool:
        return label in self.labels

    @abc.abstractmethod
    def column(self, label: Hashable) -> Sequence[Any]:
        """Return the values of a column that it has."""

    def name_rows_by(self, label: Hashable, keyword: str) -> None:
        if not self.has_column(label) and len(self) > 0:
            raise UsageError(f"`{keyword}` is {label!r}, and {self.name} has no column of exactly that name")
        self.id_column = label

    @functools.cached_property
    def ids(self) -> Sequence[Any]:
        """What reports call each row."""
        if self.id_column is None or len(self) == 0:
            return self.default_ids()
        return self.column(self.id_column)

    def default_ids(self) -> Sequence[Any]:
        return range(len(self))


def is_table(value: object) -> bool:
    return hasattr(type(value), "columns") or hasattr(type(value), "column_names")


def of_one_type(columns: Columns) -> Columns:
    """Spell out a column of mixed types, as ids from two sources may be, for a library that cannot hold one."""
    uniform = dict(columns)
    for name, values in columns.items():
        if len(set(map(type, values)) - {type(None)}) > 1:
            uniform[name] = [None if value is None else str(value) for value in values]
    return uniform
