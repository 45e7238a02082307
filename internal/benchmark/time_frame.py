"""Time `neardup.dedup(frame).kept`, from a frame in memory to a frame in memory.

usage: time_frame.py pandas|polars PARQUET_FILE ELAPSED_FILE
"""

import importlib
import sys
import time
from pathlib import Path

import neardup


def main(library: str, parquet_file: str, elapsed_file: str) -> None:
    frame = importlib.import_module(library).read_parquet(parquet_file)
    start = time.perf_counter()
    kept = neardup.dedup(frame).kept
    elapsed = time.perf_counter() - start
    if not 0 < len(kept) < len(frame):
        sys.exit(f"{len(kept)} of {len(frame)} rows were kept")
    Path(elapsed_file).write_text(f"{elapsed:f}s")


if __name__ == "__main__":
    main(*sys.argv[1:])
