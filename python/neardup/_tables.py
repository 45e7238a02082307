"""Read the command's tables, with ids as the caller knows them."""

import json
from collections.abc import Sequence
from typing import Any

from ._data import InMemory
from ._data.base import Columns
from ._job import Job
from ._names import Names


def parse_json_lines(lines: bytes, names_if_empty: Sequence[str]) -> Columns:
    rows: list[dict[str, Any]] = json.loads(b"[" + lines.rstrip().replace(b"\n", b",") + b"]")
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else names_if_empty)}


def as_table(columns: Columns, job: Job, names: Names, rows_of: dict[str, str], pool_column: str) -> Any:
    """Translate the columns of ids. For data in memory, add those of positions that `rows_of` names.

    The ids in `pool_column` may be of a pool. If there is one, the column `against` then says which are.
    """
    is_in_memory = isinstance(job.data, InMemory)
    for id_column, row_column in rows_of.items():
        may_be_of_pool = names.has_pool and id_column == pool_column
        places = [names.locate(command_id, may_be_of_pool=may_be_of_pool) for command_id in columns[id_column]]
        columns[id_column] = [place.id for place in places]
        if is_in_memory:
            columns[row_column] = [place.row for place in places]
        if is_in_memory and may_be_of_pool and "benchmark" not in columns:
            columns["against"] = [place.source is not job.data for place in places]
    if "benchmark" in columns:
        columns["benchmark"] = [names.without_paths(path) for path in columns["benchmark"]]
    return job.data.table(columns)
