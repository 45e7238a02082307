"""Time datasketch's or rensa's index as the benchmark times engine.Index: text in, best match out.

usage: peer_index.py datasketch|rensa FILE char:K THRESHOLD BANDS ROWS

A peer neither normalises texts nor gives verdicts. Its candidates are confirmed by their exact similarity.
"""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

Query = Callable[[set[str]], Iterable[int]]  # gives the numbers of the candidates

HELD_OUT = 100  # every such line is asked about, and not indexed
BATCH = 10_000


def build_datasketch(sets: list[set[str]], _threshold: float, bands: int, rows: int) -> Query:
    from datasketch import MinHash, MinHashLSH

    index = MinHashLSH(num_perm=bands * rows, params=(bands, rows))
    # The generator makes the permutations once, and hashes each set as a batch. A copy of empty does likewise.
    signatures = MinHash.generator(([s.encode() for s in own] for own in sets), num_perm=bands * rows)
    with index.insertion_session() as session:
        for number, signature in enumerate(signatures):
            session.insert(number, signature, check_duplication=False)
    empty = MinHash(num_perm=bands * rows)

    def query(own: set[str]) -> Iterable[int]:
        signature = empty.copy()
        signature.update_batch([s.encode() for s in own])
        candidates: list[int] = index.query(signature)
        return candidates

    return query


def build_rensa(sets: list[set[str]], threshold: float, bands: int, rows: int) -> Query:
    from rensa import RMinHash, RMinHashLSH

    index = RMinHashLSH(threshold, bands * rows, bands)
    for start in range(0, len(sets), BATCH):
        batch = [list(own) for own in sets[start : start + BATCH]]
        index.insert_matrix(RMinHash.digest_matrix_from_token_sets(batch, bands * rows, 0), start)

    def query(own: set[str]) -> Iterable[int]:
        signature = RMinHash(bands * rows, 0)
        signature.update(list(own))
        candidates: list[int] = index.query(signature)
        return candidates

    return query


def timed(match: Callable[[str], int | None], texts: list[str]) -> tuple[list[int], list[int | None]]:
    """Return the times of the matches in nanoseconds, the shortest first, and the answers."""
    times, answers = [], []
    for text in texts:
        start = time.perf_counter_ns()
        answers.append(match(text))
        times.append(time.perf_counter_ns() - start)
    return sorted(times), answers


def main(peer: str, path: str, spec: str, least: str, bands: str, rows: str) -> None:
    gc.disable()  # there are no cycles to find, and millions of sets to search for them
    k, threshold = int(spec.removeprefix("char:")), float(least)
    pool = Path(path).read_bytes().decode().removesuffix("\n").split("\n")
    questions = pool[HELD_OUT - 1 :: HELD_OUT]
    del pool[HELD_OUT - 1 :: HELD_OUT]
    build = {"datasketch": build_datasketch, "rensa": build_rensa}[peer]
    build([{"imports"}], threshold, int(bands), int(rows))

    def shingles(text: str) -> set[str]:
        return {text[i : i + k] for i in range(max(len(text) - k + 1, 1))}

    start = time.perf_counter_ns()
    sets = [shingles(text) for text in dict.fromkeys(pool)]
    query = build(sets, threshold, int(bands), int(rows))
    built = time.perf_counter_ns() - start

    def match(text: str) -> int | None:
        own = shingles(text)
        best, highest = None, threshold
        for number in query(own):
            shared = len(own & sets[number])
            similarity = shared / (len(own) + len(sets[number]) - shared)
            if similarity >= highest:
                best, highest = number, similarity
        return best

    times, _ = timed(match, questions)
    times_of_copies, answers = timed(match, [pool[i * len(pool) // len(questions)] for i in range(len(questions))])
    if None in answers:
        sys.exit("the index has not found a text that it holds")
    middle, tail = len(times) // 2, len(times) * 99 // 100
    asked = {"median": times[middle], "tail": times[tail], "of_copies": times_of_copies[middle]}
    Path("out.asked").write_text(json.dumps(asked))
    Path("out.elapsed").write_text(f"{built}ns")


if __name__ == "__main__":
    main(*sys.argv[1:])
