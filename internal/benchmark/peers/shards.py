"""What the drivers of the deduplicating rivals share.

usage of each: DRIVER SHARDS KEPT en|zh char:K|word:K THRESHOLD
"""

import gc
import os
import string
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from multiprocessing import Pool
from pathlib import Path
from typing import TypeVar

import orjson

Sketches = TypeVar("Sketches")

CORES = len(os.sched_getaffinity(0))
BATCH = 200  # texts whose shingles are held at once; more would fall out of the cache
PUNCTUATION = string.punctuation + "，。！？、；：“”‘’（）《》【】…—"
TO_SPACES = str.maketrans(PUNCTUATION, " " * len(PUNCTUATION))


@dataclass(frozen=True)
class Task:
    source: Path
    kept: Path
    language: str
    unit: str
    length: int
    threshold: float

    @classmethod
    def from_arguments(cls) -> "Task":
        source, kept, language, shingle, threshold = sys.argv[1:]
        unit, length = shingle.split(":")
        return cls(Path(source), Path(kept), language, unit, int(length), float(threshold))

    def shards(self) -> list[Path]:
        return sorted(self.source.iterdir())

    def shingles(self, text: str) -> list[str]:
        """Cut a text nearly as neardup does, for a library that leaves this to its caller."""
        words, k = text.lower().translate(TO_SPACES).split(), self.length
        if self.unit == "char" or self.language == "zh":
            joined = "".join(words)
            return [joined[i : i + k] for i in range(len(joined) - k + 1)] or [joined or text]
        return list(map(" ".join, zip(*(words[i:] for i in range(k))))) or [" ".join(words) or text]


def lines_of(shard: Path) -> list[bytes]:
    return shard.read_bytes().splitlines(keepends=True)


def text_of(line: bytes) -> str:
    text: str = orjson.loads(line)["text"]
    return text


def sketch_shard(task: Task, sketch: Callable[[list[list[str]]], Sketches], shard: Path) -> list[Sketches]:
    texts = list(map(text_of, lines_of(shard)))
    return [sketch([task.shingles(text) for text in texts[i : i + BATCH]]) for i in range(0, len(texts), BATCH)]


def sketch_all(task: Task, sketch: Callable[[list[list[str]]], Sketches]) -> list[Sketches]:
    """Sketch batch after batch. Python's shingling takes most of the time, so every core gets a process."""
    gc.disable()  # there are no cycles to find
    with Pool(CORES) as pool:
        return [batch for shard in pool.imap(partial(sketch_shard, task, sketch), task.shards()) for batch in shard]


def write_kept(task: Task, keep: Iterable[bool]) -> None:
    task.kept.mkdir()
    flags = iter(keep)
    for shard in task.shards():
        lines = lines_of(shard)
        (task.kept / shard.name).write_bytes(b"".join(compress(lines, list(islice(flags, len(lines))))))
