"""The kinds of data that can be given. No library is imported for this unless the caller has done so."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from .._errors import UsageError
from .base import Data, InMemory, is_table
from .files import Files
from .sequence import Items

__all__ = ["Data", "Files", "InMemory", "is_table", "wrap"]


def wrap(value: Any, name: str) -> Data:
    """Return the Data for an argument. Messages call it by the name."""
    if isinstance(value, str | os.PathLike):
        return Files([value])
    if isinstance(value, list | tuple) and value:
        if all(isinstance(item, os.PathLike) for item in value):
            return Files(value)
        _refuse_file_names(value, name)
    if _is(value, "pandas", "DataFrame", "Series"):
        from .pandas_data import PandasFrame, PandasSeries

        return PandasFrame(value, name) if value.ndim == 2 else PandasSeries(value, name)
    if _is(value, "polars", "DataFrame", "Series"):
        from .polars_data import PolarsFrame, PolarsSeries

        return PolarsFrame(value, name) if len(value.shape) == 2 else PolarsSeries(value, name)
    if _is(value, "pyarrow", "Table", "RecordBatch"):
        from .arrow_data import ArrowTable

        return ArrowTable(value, name)
    if _is(value, "pyarrow", "Array", "ChunkedArray"):
        from .arrow_data import ArrowArray

        return ArrowArray(value, name)
    if _is(value, "datasets", "Dataset"):
        from .dataset_data import Dataset

        return Dataset(value, name)
    if isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset | bytes | bytearray):
        return Items(value, name)
    raise TypeError(
        f"{name} is a {type(value).__name__}; give a list, a pandas or polars frame, an Arrow table, "
        "one split of a dataset, or a path"
    )


def _is(value: object, library: str, *classes: str) -> bool:
    module = sys.modules.get(library)
    return any(isinstance(value, getattr(module, name, ())) for name in classes)


def _refuse_file_names(items: Iterable[Any], name: str) -> None:
    """Comparing the names, in place of the files, would quietly find nothing."""
    if all(isinstance(item, str | os.PathLike) and _names_a_file(item) for item in items):
        raise UsageError(
            f"each string in {name} is the name of a file. Give pathlib.Path objects to read the files, "
            f"or iter({name}) to compare the names as texts"
        )


def _names_a_file(item: str | os.PathLike[str]) -> bool:
    return os.path.splitext(item)[1] != "" and os.path.isfile(item)
