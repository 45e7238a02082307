"""Deduplicate with rensa's rho pipeline, as its own benchmark sets it. See shards.py for the usage.

Rho samples the shingles, and only flags every record of a group. The few that it flags go through
the deduplicator, which says which of them stay.
"""

from array import array
from itertools import accumulate, chain, compress

from rensa import RMinHash, RMinHashLSH
from rensa_dedup import SEED, SLOTS, deduplicator
from shards import Task, lines_of, sketch_all, text_of, write_kept

BANDS = 8


def hashed(sets: list[list[str]]) -> tuple["array[int]", list[int]]:
    return array("Q", list(chain.from_iterable(RMinHash.hash_token_sets(sets)))), list(map(len, sets))


def main(task: Task) -> None:
    hashes = array("Q")
    sizes: list[int] = []
    for batch, batch_sizes in sketch_all(task, hashed):
        hashes += batch
        sizes += batch_sizes
    offsets = array("Q", accumulate(sizes, initial=0))
    matrix = RMinHash.digest_matrix_from_flat_token_hashes_rho(hashes, offsets, SLOTS, SEED)
    flags = RMinHashLSH(task.threshold, SLOTS, BANDS).query_duplicate_flags_matrix_one_shot(matrix)
    flagged = compress(enumerate(chain.from_iterable(map(lines_of, task.shards()))), flags)
    stays = iter(deduplicator(task).add_pairs((str(number), task.shingles(text_of(line))) for number, line in flagged))
    write_kept(task, (not flag or next(stays) for flag in flags))


if __name__ == "__main__":
    main(Task.from_arguments())
