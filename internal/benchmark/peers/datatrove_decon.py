"""Decontaminate with datatrove's n-gram filter, at its default of any shared 12-gram.

usage: datatrove_decon.py SHARDS KEPT en|zh TESTS

Its own indexer needs lighteval and keeps to one core. The same hashes are made here on all.
"""

import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import orjson
from datatrove.pipeline.decont import NGramsDecontFilter
from datatrove.utils.text import ngrams, simplify_text
from datatrove_steps import LANGUAGES, WORK, run_filter
from shards import CORES, lines_of

INDEX = Path(WORK, "index")


def index_share(language: str, questions: list[str], share: int) -> None:
    step = NGramsDecontFilter(str(INDEX), language=language)
    hashes: set[int] = set()
    for question in questions[share::CORES]:
        words = step.tokenizer.word_tokenize(simplify_text(question, step.config.norm_config))
        hashes.update(map(step.hash_func, map(" ".join, ngrams(words, step.config.n_grams))))
    np.array(list(hashes), dtype=step.config.hash_config.np_descr).tofile(INDEX / f"items-{share}.index.hashes")


def main(source: str, kept: str, language: str, tests: str) -> None:
    language = LANGUAGES[language]
    INDEX.mkdir(parents=True)
    questions = [orjson.loads(line)["question"] for path in Path(tests).iterdir() for line in lines_of(path)]
    with Pool(CORES) as pool:
        pool.map(partial(index_share, language, questions), range(CORES))
    run_filter(Path(source), NGramsDecontFilter(str(INDEX), language=language), Path(kept))


if __name__ == "__main__":
    main(*sys.argv[1:])
