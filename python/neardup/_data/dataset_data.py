"""Hugging Face's datasets."""

import itertools
from typing import Any

import datasets
import pyarrow
import pyarrow.compute

from .arrow_data import ArrowTable
from .base import Columns


class Dataset(ArrowTable):
    def as_arrow(self) -> Any:
        # This follows a shuffle or a selection, decodes no pictures, and copies nothing otherwise.
        table = self.original.with_format("arrow")[:]
        # Two datasets may number the same labels differently.
        for place, name in enumerate(table.column_names):
            feature = self.original.features[name]
            if isinstance(feature, datasets.ClassLabel):
                table = table.set_column(place, name, _label_names(table.column(place), feature.names))
        return table

    def select(self, mask: bytes) -> Any:
        return self.original.select(list(itertools.compress(range(len(mask)), mask)))

    def table(self, columns: Columns) -> Any:
        return datasets.Dataset(super().table(columns))


def _label_names(codes: Any, names: list[str]) -> Any:
    known = pyarrow.compute.if_else(pyarrow.compute.greater_equal(codes, 0), codes, None)  # -1 is for no label
    return pyarrow.array(names, pyarrow.string()).take(known)
