"""Arrow's tables and arrays."""

import functools
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from .base import Columns, InMemory, of_one_type
from .json_rows import as_records
from .sequence import OneColumn

_ROWS_AT_ONCE = 1 << 17  # Ctrl-C is noticed between these


def write_table(table: Any, path: Path) -> bool:
    """Write Parquet in the quickest way, and return whether its types fit in that."""
    # Without its metadata, a table from pandas has no index that the command would look for.
    table = table.replace_schema_metadata()
    try:
        options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
        with pyarrow.parquet.ParquetWriter(path, table.schema, **options) as writer:
            for start in range(0, len(table), _ROWS_AT_ONCE):
                writer.write_table(table.slice(start, _ROWS_AT_ONCE))
    except (pyarrow.ArrowNotImplementedError, pyarrow.ArrowInvalid):
        return False
    return True


class ArrowTable(InMemory):
    def __init__(self, original: Any, name: str) -> None:
        super().__init__(original, name, original.column_names)

    def as_arrow(self) -> Any:
        return self.original if isinstance(self.original, pyarrow.Table) else pyarrow.table(self.original)

    def write_parquet(self, path: Path) -> bool:
        return write_table(self.as_arrow().rename_columns(self.names), path)

    def rows(self) -> Sequence[Any]:
        columns = [column.to_pylist() for column in self.as_arrow().columns]
        return as_records(self.names, zip(*columns, strict=True))

    def column(self, label: Hashable) -> Sequence[Any]:
        return list(self.as_arrow().column(self.labels.index(label)).to_pylist())

    def select(self, mask: bytes) -> Any:
        return _filter(self.original, mask)

    def table(self, columns: Columns) -> Any:
        return pyarrow.table(of_one_type(columns))


class ArrowArray(OneColumn):
    @functools.cached_property
    def values(self) -> Sequence[Any]:
        return list(self.original.to_pylist())

    def select(self, mask: bytes) -> Any:
        return _filter(self.original, mask)

    def table(self, columns: Columns) -> Any:
        return pyarrow.table(of_one_type(columns))


def _filter(original: Any, mask: bytes) -> Any:
    flags = pyarrow.Array.from_buffers(pyarrow.uint8(), len(mask), [None, pyarrow.py_buffer(mask)])
    try:
        return original.filter(flags.cast(pyarrow.bool_()))
    except pyarrow.ArrowNotImplementedError:  # as for the string views that polars makes
        runs = [original[run.start() : run.end()] for run in re.finditer(b"\x01+", mask)]
        return _join([original[:0], *runs])


def _join(parts: list[Any]) -> Any:
    if isinstance(parts[0], pyarrow.Table):
        return pyarrow.concat_tables(parts)
    if isinstance(parts[0], pyarrow.RecordBatch):
        return pyarrow.concat_batches(parts)
    if isinstance(parts[0], pyarrow.ChunkedArray):
        return pyarrow.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
    return pyarrow.concat_arrays(parts)
