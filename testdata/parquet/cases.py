"""Write Parquet files of every kind for TestOtherReadersAgree.

usage: cases.py FOLDER

Each case is a folder of inputs that go into one output. One that must be
refused also has a file named "refusal", with words of the error.
"""

import datetime
import decimal
import json
import random
import shutil
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 60
LEVELS = ["low", "unused", "medium", "high"]


def texts(rows: int = ROWS) -> list[str]:
    return [f"the text of question {i}" for i in range(rows)]


def cycle(values: list[Any], kind: Any = None, rows: int = ROWS) -> Any:
    return pa.array([values[i % len(values)] for i in range(rows)], kind)


def arrow_types(rows: int = ROWS) -> Any:
    moment = datetime.datetime(2024, 1, 5, 9, 30, tzinfo=datetime.UTC)
    zoned = pa.timestamp("us", "Asia/Shanghai")
    amounts = [decimal.Decimal("-1.25"), None, decimal.Decimal("3.50")]
    columns = {
        "null": ([None], pa.null()),
        "nulls": ([[None], [], None], pa.list_(pa.null())),
        "no strings": ([None], pa.string()),
        "bool": ([True, False, None, True, True, False, False], pa.bool_()),
        "int8": ([-128, 127, None], pa.int8()),
        "uint32": ([2**32 - 1, 0, 7], pa.uint32()),
        "uint64": ([2**64 - 1, 0, None, 2**63], pa.uint64()),
        "half": ([np.float16(-1.5), None, np.float16(2)], pa.float16()),
        "double": ([float("nan"), -0.0, 0.0, float("inf"), None], pa.float64()),
        "decimal": (amounts, pa.decimal128(7, 2)),
        "wide decimal": (amounts, pa.decimal128(38, 2)),
        "date": ([moment.date(), None], pa.date32()),
        "time": ([moment.time()], pa.time64("us")),
        "zoned": ([moment, None], zoned),
        "duration": ([90, None, -1], pa.duration("s")),
        "large": (["", "题干", None], pa.large_string()),
        "binary": ([b"\xff\x00", b"", None], pa.binary()),
        "fixed": ([b"abc", None, b"\xffbc"], pa.binary(3)),
        "uuid": ([uuid.UUID(int=7).bytes, None], pa.uuid()),
        "vector": ([[1.0, 2.0], [3.0, None]], pa.list_(pa.float32(), 2)),
        "lists": ([[[1], [], None, [2, None]], None, []], pa.large_list(pa.list_(pa.int32()))),
        "map": ([[("a", 1), ("b", None)], [], None], pa.map_(pa.string(), pa.int64())),
        "struct": ([{"at": moment}, None, {"at": None}], pa.struct([("at", zoned)])),
        "dictionary": (["b", "a", None, "c"], pa.dictionary(pa.int32(), pa.string())),
        "tags": ([["y", "x"], [], ["z"]], pa.list_(pa.dictionary(pa.int32(), pa.string()))),
    }
    arrays = {name: cycle(values, kind, rows) for name, (values, kind) in columns.items()}
    table = pa.table({"text": texts(rows), **arrays})
    noted = pa.field("noted", pa.int64(), nullable=False, metadata={"unit": "kg", "PARQUET:field_id": "0"})
    return table.append_column(noted, pa.array(range(rows))).replace_schema_metadata({"source": "a test"})


def frame(index: Any = None, rows: int = ROWS, levels: list[str] = LEVELS) -> Any:
    used = [level for level in reversed(levels) if level != "unused"]
    return pd.DataFrame(
        {
            "text": texts(rows),
            "note": None,
            "count": pd.array([None if i % 4 == 0 else 2**60 + i for i in range(rows)], "Int64"),
            "level": pd.Categorical([used[i % len(used)] for i in range(rows)], levels, ordered=True),
            "author": pd.Categorical([f"author {(rows - i) % 100}" for i in range(rows)]),
            "asked": pd.date_range("2024-03-30", periods=rows, freq="h", tz="Europe/Berlin"),
            "took": pd.to_timedelta(range(rows), unit="s"),
        }
    ).set_axis(pd.RangeIndex(rows) if index is None else index)


class Case:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.paths: Iterator[Path] = (folder / f"{letter}.parquet" for letter in "abcdef")

    def add(self, *tables: Any, **options: Any) -> "Case":
        for table in tables:
            if isinstance(table, pd.DataFrame):
                table.to_parquet(next(self.paths), **options)
            else:
                pq.write_table(table, next(self.paths), **options)
        return self

    def refused(self, words: str) -> None:
        (self.folder / "refusal").write_text(words)


def write_arrow(root: Path) -> None:
    types = arrow_types()
    for codec in ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]:
        Case(root / f"types in {codec}").add(types, compression=codec, write_page_checksum=True)
    Case(root / "version 2 pages").add(types, data_page_version="2.0", use_dictionary=False)
    Case(root / "small groups").add(types, row_group_size=7, write_page_index=True)
    Case(root / "no Arrow schema").add(types, store_schema=False, store_decimal_as_integer=True)
    Case(root / "no rows").add(types.slice(0, 0))
    Case(root / "int96").add(types.select(["text", "zoned"]), use_deprecated_int96_timestamps=True)
    Case(root / "many pages").add(arrow_types(9000), data_page_size=3000, write_batch_size=77, use_dictionary=False)
    encodings = {
        "text": "DELTA_BYTE_ARRAY",
        "large": "DELTA_LENGTH_BYTE_ARRAY",
        "no strings": "DELTA_LENGTH_BYTE_ARRAY",
        "fixed": "DELTA_BYTE_ARRAY",
        "uint32": "DELTA_BINARY_PACKED",
        "uint64": "DELTA_BINARY_PACKED",
        "double": "BYTE_STREAM_SPLIT",
        "bool": "RLE",
    }
    Case(root / "encodings").add(types, use_dictionary=False, column_encoding=encodings)
    Case(root / "joined codecs").add(types, compression="zstd").add(types, data_page_version="2.0")
    Case(root / "joined string widths").add(
        pa.table({"text": texts()}), pa.table({"text": pa.array(texts(), pa.large_string())})
    )


def write_pandas(root: Path) -> None:
    named = pd.RangeIndex(101, 101 + ROWS, name="qid")
    indexes = {
        "default": None,
        "named": named,
        "named from 0": pd.RangeIndex(ROWS, name="qid"),
        "falling": pd.RangeIndex(2**62, 2**62 - 3 * ROWS + 1, -3),
        "named like a column": named.rename("text"),
        "numbered": named.rename(7),
        "stored": pd.Index([f"q{i}" for i in range(ROWS)], name="qid"),
        "two-level": pd.MultiIndex.from_arrays([named, texts()], names=["qid", None]),
    }
    for name, index in indexes.items():
        Case(root / f"{name} index").add(frame(index))
    Case(root / "no index").add(frame(named), index=False)
    Case(root / "index over groups").add(frame(pd.RangeIndex(5, 30_005), 30_000), row_group_size=20_000)
    with_nan = frame(named)
    with_nan.attrs["mean"] = float("nan")
    Case(root / "attributes that are not JSON").add(with_nan)
    plain = frame(named)[["text", "note"]]
    Case(root / "numbered columns").add(plain.set_axis([0, 1], axis="columns"))
    Case(root / "two-level columns").add(plain.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]), axis=1))
    Case(root / "joined default indexes").add(frame(), frame())
    Case(root / "joined named indexes").add(frame(named), frame(named + 1000))
    Case(root / "joined slices").add(frame(), frame(pd.RangeIndex(ROWS, 2 * ROWS)))
    Case(root / "joined fewer levels").add(frame(), frame(levels=["low", "high"]))


def write_duckdb(root: Path) -> None:
    query = """
        select md5(i::varchar) as text, (hash(i) % 4294967296)::uinteger as unsigned,
            ((hash(i) % 4294967296)::bigint - 2147483648)::integer as signed, hash(i) as long,
            [unsigned, null] as list, md5(i::varchar)::uuid as id, to_days(i::integer) as span,
            (signed / 100)::decimal(12, 2) as price, map {'k': signed} as pairs, i / 7 as ratio, null as nothing
        from range(5000) as numbers(i)"""
    duckdb.sql(query).write_parquet(str(next(Case(root / "DuckDB").paths)))
    made = next(Case(root / "DuckDB's version 2").paths)
    duckdb.execute(f"copy ({query}) to ? (format parquet, parquet_version v2)", [str(made)])
    for path in [made, root / "duckdb_v2_int32" / "a.parquet"]:  # whose integers pyarrow refuses
        twin = path.with_suffix(".twin")
        duckdb.read_parquet(str(path)).write_parquet(str(twin))
        pq.write_table(pq.read_table(twin).cast(pq.read_schema(path)), twin)


def copy_samples(root: Path) -> None:
    for sample in Path(__file__).parent.glob("*.parquet"):
        shutil.copyfile(sample, next(Case(root / sample.stem).paths))


def write_refused(root: Path) -> None:
    def typed(values: list[Any], kind: Any, **metadata: Any) -> Any:
        table = pa.table({"text": texts(), "value": cycle(values, kind)})
        return table.replace_schema_metadata({key: json.dumps(value) for key, value in metadata.items()})

    def labels(*names: str) -> Any:
        features = {"value": {"_type": "ClassLabel", "names": names}}
        return typed([0], pa.int64(), huggingface={"info": {"features": features}})

    def authors(seed: int) -> Any:
        numbers = random.Random(seed).sample(range(10**6), 100)
        return pd.DataFrame({"text": texts(100), "author": pd.Categorical(map(str, numbers))})

    pairs = {
        "zones": (typed([0], pa.timestamp("us", "Asia/Tokyo")), typed([0], pa.timestamp("us", "UTC")), "Asia/Tokyo"),
        "units": (typed([1], pa.duration("s")), typed([1], pa.duration("ns")), "durations in seconds"),
        "halves": (typed([b"ab"], pa.binary(2)), typed([np.float16(1)], pa.float16()), "16-bit floats"),
        "labels": (labels("spam", "ham"), labels("ham", "spam"), "ClassLabel"),
        "index names": (frame(), frame(pd.RangeIndex(ROWS, name="qid")), "the pandas index"),
        "gaps": (frame().assign(count=1), frame(), "Int64"),
        "orders": (frame(), frame(levels=LEVELS[::-1]), 'the order of the categories of "level"'),
        "category counts": (authors(1), authors(2), "more than the 127"),
    }
    for name, (first, second, words) in pairs.items():
        Case(root / f"different {name}").add(first, second).refused(words)


if __name__ == "__main__":
    for write in [copy_samples, write_arrow, write_pandas, write_duckdb, write_refused]:
        write(Path(sys.argv[1]))
