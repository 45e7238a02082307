"""Do the job of `neardup pairs --normalize none` with datasketch.

usage: datasketch_pairs.py FILE char:K|word:K THRESHOLD BANDS ROWS
"""

import gc
import json
import re
import sys
import unicodedata

from datasketch import MinHash, MinHashLSH


def word_pattern():
    """Match a run of letters, a number, or any other character but a space."""

    def category(initial, *ranges):
        chars = (chr(c) for r in ranges for c in r)
        return "".join(c for c in chars if unicodedata.category(c)[0] == initial)

    # Letters outside these ranges are Han or kana, each a word of its own.
    letter = category("L", range(0x2E80), range(0xFF00, 0xFF60))
    digit, mark = category("N", range(0x10000)), category("M", range(0x10000))
    word, number = f"[{letter}][{letter}{mark}]*", f"[{digit}][{digit}{mark}]*"
    return re.compile(rf"{word}(?:'{word})*|{number}(?:[.,]{number})*|\S[{mark}]*")


def shingler(spec):
    unit, k = spec.split(":")
    k = int(k)

    def starts(tokens):
        return range(max(len(tokens) - k + 1, 1))

    if unit == "char":
        return lambda text: {text[i : i + k].encode() for i in starts(text)}
    pattern = word_pattern()

    def word_shingles(text):
        words = pattern.findall(text)
        return {" ".join(words[i : i + k]).encode() for i in starts(words)}

    return word_shingles


def read(path):
    """Return the line number of each distinct text, and the pairs of copies."""
    first, copies = {}, []
    with open(path, encoding="utf-8", newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            text = json.loads(line)["text"] if path.endswith(".jsonl") else line.removesuffix("\n")
            if text.strip() and first.setdefault(text, number) != number:
                copies.append((first[text], number, 1.0))
    return first, copies


def similar_pairs(sets, threshold, bands, rows):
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


def main(path, spec, threshold, bands, rows):
    gc.disable()  # there are no cycles to find, and millions of sets to search for them
    first, pairs = read(path)
    shingles = shingler(spec)
    sets = {number: shingles(text) for text, number in first.items()}
    pairs.extend(similar_pairs(sets, float(threshold), int(bands), int(rows)))
    print("a\tb\tsimilarity")
    sys.stdout.writelines("%d\t%d\t%.6f\n" % pair for pair in sorted(pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
