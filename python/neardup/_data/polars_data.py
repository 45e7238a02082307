"""polars' frames and series."""

import functools
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import polars

from .base import Columns, InMemory, of_one_type
from .json_rows import as_records
from .sequence import OneColumn


class _Polars(InMemory):
    def __init__(self, original: Any, name: str) -> None:
        super().__init__(original.clone(), name, getattr(original, "columns", ()))

    def select(self, mask: bytes) -> Any:
        return self.original.filter(polars.Series(list(mask), dtype=polars.UInt8).cast(polars.Boolean))

    def table(self, columns: Columns) -> Any:
        return polars.DataFrame(of_one_type(columns))


class PolarsFrame(_Polars):
    def write_parquet(self, path: Path) -> bool:
        if polars.Object in self.original.dtypes:
            return False
        renamed = self.original.rename(dict(zip(self.labels, self.names, strict=True)))
        try:
            renamed.write_parquet(path, compression="uncompressed", statistics=False)
        except polars.exceptions.InvalidOperationError:  # as for a struct without fields
            return False
        return True

    def rows(self) -> Sequence[Any]:
        return as_records(self.names, self.original.iter_rows())

    def column(self, label: Hashable) -> Sequence[Any]:
        return list(self.original.get_column(label).to_list())


class PolarsSeries(_Polars, OneColumn):
    @functools.cached_property
    def values(self) -> Sequence[Any]:
        return list(self.original.to_list())
