"""Hugging Face's datasets."""

import itertools
from typing import Any

import datasets

from .arrow_data import ArrowTable
from .base import Columns


class Dataset(ArrowTable):
    def as_arrow(self) -> Any:
        # This follows a shuffle or a selection, decodes no pictures, and copies nothing otherwise.
        return self.original.with_format("arrow")[:]

    def select(self, mask: bytes) -> Any:
        return self.original.select(list(itertools.compress(range(len(mask)), mask)))

    def table(self, columns: Columns) -> Any:
        return datasets.Dataset(super().table(columns))
