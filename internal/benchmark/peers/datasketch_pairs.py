"""Do the job of `neardup pairs --normalize none` with datasketch.

usage: datasketch_pairs.py FILE char:K|word:K THRESHOLD BANDS ROWS
"""

import gc
import json
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sized

from datasketch import MinHash, MinHashLSH

Pair = tuple[int, int, float]  # two line numbers and their similarity


def word_pattern() -> re.Pattern[str]:
    """Match a run of letters, a number, or any other character but a space."""

    def category(initial: str, *ranges: range) -> str:
        chars = (chr(c) for r in ranges for c in r)
        return "".join(c for c in chars if unicodedata.category(c)[0] == initial)

    # Letters outside these ranges are Han or kana, each a word of its own.
    letter = category("L", range(0x2E80), range(0xFF00, 0xFF60))
    digit, mark = category("N", range(0x10000)), category("M", range(0x10000))
    word, number = f"[{letter}][{letter}{mark}]*", f"[{digit}][{digit}{mark}]*"
    return re.compile(rf"{word}(?:'{word})*|{number}(?:[.,]{number})*|\S[{mark}]*")


def shingler(spec: str) -> Callable[[str], set[bytes]]:
    unit, size = spec.split(":")
    k = int(size)

    def starts(tokens: Sized) -> range:
        return range(max(len(tokens) - k + 1, 1))

    if unit == "char":
        return lambda text: {text[i : i + k].encode() for i in starts(text)}
    pattern = word_pattern()

    def word_shingles(text: str) -> set[bytes]:
        words = pattern.findall(text)
        return {" ".join(words[i : i + k]).encode() for i in starts(words)}

    return word_shingles


def read(path: str) -> tuple[dict[str, int], list[Pair]]:
    """Return the line number of each distinct text, and the pairs of copies."""
    first: dict[str, int] = {}
    copies: list[Pair] = []
    with open(path, encoding="utf-8", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            text = json.loads(line)["text"] if path.endswith(".jsonl") else line.removesuffix("\n")
            if text.strip() and first.setdefault(text, number) != number:
                copies.append((first[text], number, 1.0))
    return first, copies


def similar_pairs(sets: dict[int, set[bytes]], threshold: float, bands: int, rows: int) -> Iterator[Pair]:
    index = MinHashLSH(num_perm=bands * rows, params=(bands, rows))
    # The generator makes the permutations once, and hashes each set as a batch.
    signatures = MinHash.generator(sets.values(), num_perm=bands * rows)
    for (b, right), signature in zip(sets.items(), signatures):
        for a in index.query(signature):
            left = sets[a]
            shared = len(left & right)
            similarity = shared / (len(left) + len(right) - shared)
            if similarity >= threshold:
                yield a, b, similarity
        index.insert(b, signature, check_duplication=False)


def main(path: str, spec: str, threshold: str, bands: str, rows: str) -> None:
    gc.disable()  # there are no cycles to find, and millions of sets to search for them
    first, pairs = read(path)
    shingles = shingler(spec)
    sets = {number: shingles(text) for text, number in first.items()}
    pairs.extend(similar_pairs(sets, float(threshold), int(bands), int(rows)))
    print("a\tb\tsimilarity")
    sys.stdout.writelines(f"{a}\t{b}\t{similarity:.6f}\n" for a, b, similarity in sorted(pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
