"""pandas' frames and series. Their index names the rows, and is not compared."""

import datetime
import functools
import importlib.util
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy
import pandas

from .base import Columns, InMemory
from .json_rows import as_records
from .sequence import OneColumn


class _Pandas(InMemory):
    def __init__(self, original: Any, name: str) -> None:
        # A view of our own, so that the caller's later changes in place do not shift our rows.
        super().__init__(original.copy(deep=False), name, original.columns if original.ndim == 2 else ())

    def select(self, mask: bytes) -> Any:
        return self.original.take(numpy.flatnonzero(numpy.frombuffer(mask, dtype=bool)))

    def default_ids(self) -> Sequence[Any]:
        return list(self.original.index.tolist())

    def table(self, columns: Columns) -> Any:
        return pandas.DataFrame({name: _series(values) for name, values in columns.items()})


class PandasFrame(_Pandas):
    def write_parquet(self, path: Path) -> bool:
        if importlib.util.find_spec("pyarrow") is None:
            return False
        import pyarrow

        from .arrow_data import write_table

        columns = [column for _, column in self.original.items()]
        try:
            arrays = [pyarrow.array(column, from_pandas=True) for column in columns]
        except (pyarrow.ArrowException, TypeError, ValueError, OverflowError):  # a column of mixed types
            return False
        if any(map(_may_have_lost_times, columns, arrays)):
            return False
        return write_table(pyarrow.table(arrays, names=self.names), path)

    def rows(self) -> Sequence[Any]:
        return as_records(self.names, self.original.itertuples(index=False, name=None))

    def column(self, label: Hashable) -> Sequence[Any]:
        return list(self.original.iloc[:, self.labels.index(label)].tolist())


class PandasSeries(_Pandas, OneColumn):
    @functools.cached_property
    def values(self) -> Sequence[Any]:
        return list(self.original.tolist())


def _may_have_lost_times(column: Any, array: Any) -> bool:
    """pyarrow fits all objects of a column to one type. It cuts off hours, nanoseconds and zones without a word."""
    if column.dtype != object or not re.search(r"(date32|time64|timestamp|duration)\[", str(array.type)):
        return False
    values = column.dropna().tolist()
    types = set(map(type, values))
    if types == {datetime.datetime}:
        return len({value.tzinfo is None for value in values}) > 1
    if types == {datetime.time}:
        return any(value.tzinfo is not None for value in values)
    return types not in ({datetime.date}, {datetime.timedelta})


def _series(values: list[Any]) -> Any:
    # pandas would turn whole numbers with gaps into floats, and so round long ids.
    has_gaps = set(map(type, values)) == {int, type(None)}
    return pandas.Series(pandas.array(values) if has_gaps else values)
