"""Deduplicate with FastSketchLSH, in its README's sizes. See shards.py for the usage.

The library only flags every record that shares a band with another. Of those, one is dropped
here if its estimated similarity to an earlier kept record reaches the threshold.
"""

import numpy as np
from FastSketchLSH import LSH, FastSimilaritySketch
from numpy.typing import NDArray
from shards import Task, sketch_all, write_kept

SLOTS = 128
BANDS = 16
SKETCHER = FastSimilaritySketch(size=SLOTS, seed=42)


def sketch(sets: list[list[str]]) -> NDArray[np.uint64]:
    sketches: NDArray[np.uint64] = SKETCHER.batch(sets, num_threads=1)
    return sketches


def main(task: Task) -> None:
    sketches = np.concatenate(sketch_all(task, sketch))
    index = LSH(num_perm=SLOTS, num_bands=BANDS)
    flagged = np.flatnonzero(index.insert_and_query_duplicates(sketches))
    keep = [True] * len(sketches)
    for number in flagged.tolist():
        own = sketches[number]
        earlier = (other for other in index.query(own) if other < number and keep[other])
        keep[number] = all(np.count_nonzero(sketches[other] == own) < task.threshold * SLOTS for other in earlier)
    write_kept(task, keep)


if __name__ == "__main__":
    main(Task.from_arguments())
