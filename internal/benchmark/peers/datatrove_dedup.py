"""Deduplicate with the four stages of datatrove's MinHash, in its default banding. See shards.py for the usage."""

from datatrove.pipeline.dedup.minhash import (
    MinhashConfig,
    MinhashDedupBuckets,
    MinhashDedupCluster,
    MinhashDedupFilter,
    MinhashDedupSignature,
)
from datatrove.pipeline.readers import JsonlReader
from datatrove.utils.text import TextNormConfig
from datatrove_steps import LANGUAGES, WORK, run, run_filter
from shards import Task


def main(task: Task) -> None:
    # By default all numbers are alike, which would count against it as wrong drops.
    config = MinhashConfig(n_grams=task.length, norm_config=TextNormConfig(norm_numbers=False))
    signatures, buckets, removals = f"{WORK}/signatures", f"{WORK}/buckets", f"{WORK}/removals"
    sign = MinhashDedupSignature(signatures, config, LANGUAGES[task.language])
    run("signatures", JsonlReader(str(task.source)), sign)
    run("buckets", MinhashDedupBuckets(signatures, buckets, config=config), tasks=config.num_buckets)
    run("clusters", MinhashDedupCluster(buckets, removals, config), tasks=1)
    run_filter(task.source, MinhashDedupFilter(removals), task.kept)


if __name__ == "__main__":
    main(Task.from_arguments())
