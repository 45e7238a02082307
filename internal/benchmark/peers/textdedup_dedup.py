"""Deduplicate with text-dedup's MinHash, in its README's configuration. See shards.py for the usage."""

import os
from pathlib import Path

from shards import CORES, Task

# By default it removes every text of under five words, duplicate or not. Hence min_length.
CONFIGURATION = """
[input]
input_type = "local_files"
file_type = "json"
read_arguments = {{ path = "json", data_files = "{task.source}/*.jsonl", split = "train" }}

[algorithm]
algorithm_name = "minhash"
text_column = "text"
num_proc = {cores}
batch_size = 10000
num_perm = 240
threshold = {task.threshold}
ngram_size = {task.length}
min_length = 0
check_false_positive = true

[output]
output_dir = "out.dataset"

[debug]
enable_profiling = false
"""


def main(task: Task) -> None:
    # These are read on import. With the cache of an earlier run there would be nothing left to do.
    os.environ.update(HF_HOME=str(Path("out.cache").absolute()), HF_HUB_OFFLINE="1")
    from datasets import load_from_disk
    from text_dedup import minhash
    from text_dedup.config.base import load_config_from_toml

    path = Path("out.toml")
    path.write_text(CONFIGURATION.format(task=task, cores=CORES))
    minhash.main(load_config_from_toml(path))

    # It saves Arrow files, which the benchmark cannot read. The ids are enough to score it.
    task.kept.mkdir()
    ids = load_from_disk("out.dataset").data["id"].to_pylist()
    (task.kept / "ids.jsonl").write_text("".join(f'{{"id": {number}}}\n' for number in ids))


if __name__ == "__main__":
    main(Task.from_arguments())
