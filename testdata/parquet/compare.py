"""Check that pyarrow, pandas and DuckDB read outputs as the kept rows of their inputs.

usage: compare.py < JOBS

JOBS is a JSON list. Each job has "inputs", "output", the numbers of the "kept"
rows, and the names of the "added" columns.
"""

import json
import sys
import traceback
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

# The metadata that describes the rows or lists the columns.
REWRITTEN = {b"pandas", b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema"}


def counts_rows(index: Any) -> bool:
    """Report whether an index is the one that pandas gives to a table without any."""
    return isinstance(index, pd.RangeIndex) and (index.name, index.start, index.step) == (None, 0, 1)


def ranges_in(path: str) -> int:
    description = pq.read_schema(path).pandas_metadata or {"index_columns": []}
    return sum(isinstance(level, dict) for level in description["index_columns"])


def has_dictionary(path: str, name: str) -> bool:
    groups = pq.read_metadata(path).to_dict()["row_groups"]
    return any(c["path_in_schema"] == name and c["has_dictionary_page"] for g in groups for c in g["columns"])


def check_pyarrow(inputs: list[str], output: str, kept: list[int], added: list[str]) -> None:
    tables = [pq.read_table(readable(path)) for path in inputs]
    got = pq.read_table(output, page_checksum_verification=True)
    got.validate(full=True)
    schema = tables[0].schema
    extra = got.column_names[len(schema) :]
    index_columns = ranges_in(inputs[0]) - ranges_in(output)
    assert extra[index_columns:] == added, extra
    assert all(got[name].type == pa.string() for name in added)
    for i, field in enumerate(schema):
        assert got.field(i).equals(field, check_metadata=True), (got.field(i), field)
        values = [value for table in tables for value in table[i].to_pylist()]
        # Spelled out, a NaN equals itself, and 0.0 does not equal -0.0.
        assert repr(got[i].to_pylist()) == repr([values[row] for row in kept]), field.name
    for key, value in (schema.metadata or {}).items():
        assert key in REWRITTEN or got.schema.metadata[key] == value, key


def check_statistics(output: str) -> None:
    file = pq.ParquetFile(output)
    for g in range(file.num_row_groups):
        table, group = file.read_row_group(g), file.metadata.row_group(g)
        for column in map(group.column, range(group.num_columns)):
            if column.path_in_schema not in table.column_names or not column.statistics.has_min_max:
                continue
            values = table[column.path_in_schema]
            if pa.types.is_dictionary(values.type):
                values = values.cast(values.type.value_type)
            if pa.types.is_duration(values.type):
                values = values.cast(pa.int64())
            bounds = pc.min_max(values).as_py()
            stated = column.statistics
            assert (stated.min, stated.max) == (bounds["min"], bounds["max"]), column.path_in_schema
            assert stated.null_count == values.null_count, column.path_in_schema


def check_pandas(inputs: list[str], output: str, kept: list[int], added: list[str]) -> None:
    frames = [pd.read_parquet(readable(path)) for path in inputs]
    got, everything = pd.read_parquet(output), pd.concat(frames)
    want = everything.iloc[kept].copy()
    if all(counts_rows(frame.index) for frame in frames):
        want = want.reset_index(drop=True)
    if added:
        assert list(got.columns.get_level_values(0)[-len(added) :]) == added
        got = got.iloc[:, : -len(added)]
        assert list(map(str, got.columns.get_level_values(0))) == list(map(str, want.columns.get_level_values(0)))
        got.columns = want.columns
    for name, dtype in frames[0].dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            # A category goes if only rows that are left out have it.
            gone = set(everything[name]) - set(want[name])
            listed = dict.fromkeys(c for frame in frames for c in frame[name].cat.categories)
            staying = [c for c in listed if c not in gone and kept]
            # Without a dictionary a file does not have the order of its categories.
            arranged = list if has_dictionary(inputs[0], name) else sorted
            assert arranged(got[name].cat.categories) == arranged(staying), name
            assert got[name].cat.ordered == dtype.ordered, name
            got[name], want[name] = got[name].astype(object), want[name].astype(object)
    # Without any gap among the kept rows, pandas reads as integers what it read as floats.
    described = pq.read_schema(inputs[0]).pandas_metadata is not None
    pd.testing.assert_frame_equal(got, want, check_dtype=described, check_index_type=False, check_exact=True)
    # The class of the index may differ: a range is no longer one once it is stored.
    assert not kept or got.index.to_frame().dtypes.equals(want.index.to_frame().dtypes)


def check_duckdb(inputs: list[str], output: str, kept: list[int], added: list[str]) -> None:
    def read(path: str) -> tuple[list[tuple[str, str]], list[Any]]:
        table = duckdb.read_parquet(path)
        columns = list(zip(table.columns, map(str, table.types), strict=True))
        return columns, table.select("columns(*)::varchar").fetchall()

    columns = read(inputs[0])[0]
    rows = [row for path in inputs for row in read(path)[1]]
    got_columns, got = read(output)
    assert got_columns[: len(columns)] == columns
    assert got_columns[len(got_columns) - len(added) :] == [(name, "VARCHAR") for name in added]
    assert [row[: len(columns)] for row in got] == [rows[row] for row in kept]


def readable(path: str) -> str:
    """Return an input, or its twin with the same rows if pyarrow refuses the input itself."""
    twin = Path(path).with_suffix(".twin")
    return str(twin) if twin.exists() else path


def main() -> int:
    failures = 0
    for job in json.load(sys.stdin):
        try:
            for check in [check_pyarrow, check_pandas, check_duckdb]:
                check(**job)
            check_statistics(job["output"])
        except Exception:  # noqa: BLE001 - whatever a reader raises is a failure of that job
            failures += 1
            print(job["output"], traceback.format_exc(limit=2), sep="\n")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
