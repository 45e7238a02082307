"""What the two drivers of datatrove share."""

from pathlib import Path

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.base import PipelineStep
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from shards import CORES

WORK = "out.work"  # the benchmark clears away whatever is named out.*

# Under the short name zh it would split Chinese at spaces.
LANGUAGES = {"en": "eng_Latn", "zh": "cmn_Hani"}


def run(name: str, *steps: PipelineStep, tasks: int = CORES) -> None:
    # A forked worker need not import everything again.
    executor = LocalPipelineExecutor(
        list(steps), tasks=tasks, workers=min(tasks, CORES), logging_dir=f"{WORK}/logs/{name}", start_method="fork"
    )
    executor.run()


def run_filter(source: Path, step: PipelineStep, kept: Path) -> None:
    run("filter", JsonlReader(str(source)), step, JsonlWriter(str(kept), compression=None))
