"""The keyword arguments. Each is the flag of that name, with _ for -; `neardup COMMAND --help` explains them.

None, like a missing keyword, leaves the command's default.
"""

import os
from collections.abc import Hashable, Sequence
from typing import Any, Literal, TypedDict

from ._progress import Progress

FilePath = str | os.PathLike[str]
Column = Hashable
Columns = Column | Sequence[Column]
Format = Literal["text", "blocks", "csv", "tsv", "jsonl", "json", "parquet", "xlsx", "document"]


class _Reading(TypedDict, total=False):
    text: Columns
    id: Column
    header: bool | Literal["yes", "no"] | None
    format: Format | None
    encoding: str | None
    sheet: str | None
    on_error: Literal["stop", "keep"] | None


class _ReadingAgainst(TypedDict, total=False):
    against_text: Columns
    against_id: Column
    against_header: bool | Literal["yes", "no"] | None
    against_format: Format | None
    against_encoding: str | None
    against_sheet: str | None


class _Running(TypedDict, total=False):
    threads: int | None
    quiet: bool | None
    progress: Progress | None


class _Matching(TypedDict, total=False):
    preset: Literal["auto", "question", "post", "document"] | None
    shingle: str | None
    threshold: float | None
    normalize: bool | Literal["default", "none"] | None
    ignore: str | Sequence[str] | None
    kernel: Literal["auto", "avx512", "avx2", "neon", "go"] | None


class _Judging(TypedDict, total=False):
    drop: Literal["same", "reworded", "similar"] | None
    agree: Columns
    disregard: Columns
    rules: FilePath | None
    conflicts: bool | Literal["on", "off"] | None
    decisions: FilePath | None


class _Searching(TypedDict, total=False):
    method: Literal["minhash", "exact", "reference"] | None
    recall: float | None
    bands: int | None
    rows: int | None
    seed: int | None
    audit: bool | None


class _Scaling(TypedDict, total=False):
    memory: str | None
    work_dir: FilePath | None
    cluster: Literal["slurm", "manual"] | None
    sbatch: str | Sequence[str] | None


class _Writing(TypedDict, total=False):
    output: FilePath | None
    dropped: FilePath | None
    annotate: bool | None
    dry_run: bool | None
    max_drop: int | str | None


class PairsOptions(_Reading, _ReadingAgainst, _Running, _Matching, _Searching, _Scaling, total=False):
    """The keywords of `pairs`."""

    against: Any


class DedupOptions(PairsOptions, _Judging, _Writing, total=False):
    """The keywords of `dedup`."""

    only_against: bool | None
    keep: str | None
    weight: Column
    groups: bool | None
    held: FilePath | None


class DecontaminateOptions(_Reading, _ReadingAgainst, _Running, _Scaling, _Writing, total=False):
    """The keywords of `decontaminate`."""

    shingle: str | None
    threshold: float | None
    clean_test: bool | FilePath | None


class IndexOptions(_Reading, _Running, _Matching, _Judging, total=False):
    """The keywords of `Index`."""
