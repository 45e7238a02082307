"""Deduplicate with rensa, as its README says under "Keep unique documents". See shards.py for the usage."""

from itertools import chain

from rensa import RMinHash, RMinHashDeduplicator
from shards import Task, sketch_all, write_kept

SLOTS = 128
BANDS = 16  # at 0.8 it would take 8, which are hardly faster and miss a tenth of the duplicates
SEED = 42


def sketch(sets: list[list[str]]) -> list[RMinHash]:
    sketches: list[RMinHash] = RMinHash.from_token_sets(sets, num_perm=SLOTS, seed=SEED)
    return sketches


def deduplicator(task: Task) -> RMinHashDeduplicator:
    return RMinHashDeduplicator(threshold=task.threshold, num_perm=SLOTS, use_lsh=True, num_bands=BANDS, seed=SEED)


def main(task: Task) -> None:
    sketches = chain.from_iterable(sketch_all(task, sketch))
    write_kept(task, deduplicator(task).add_pairs((str(number), own) for number, own in enumerate(sketches)))


if __name__ == "__main__":
    main(Task.from_arguments())
