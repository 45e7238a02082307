"""Write rows as JSON, which needs no library and takes values of any type."""

import dataclasses
import datetime
import decimal
import enum
import hashlib
import json
import math
import numbers
import os
import pickle
import sys
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .names import unique_names

_ROWS_AT_ONCE = 10_000
_INFINITIES = {math.inf: "+Inf", -math.inf: "-Inf"}  # as the command spells those of Parquet


class Unwritable(Exception):
    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def write_json(rows: Sequence[Any], path: Path) -> None:
    """Write an array with a row on each line, so that the line of an error is its row."""
    # A lone surrogate becomes invalid UTF-8, which the command treats as `on_error` says.
    with path.open("w", encoding="utf-8", errors="surrogatepass", newline="") as file:
        file.write("[")
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            file.write(",\n" if start else "")
            file.write(_lines(rows[start : start + _ROWS_AT_ONCE], start))
        file.write("]")


def _lines(rows: Sequence[Any], start: int) -> str:
    if set(map(type, rows)) == {str}:  # the usual case, in one call
        return json.dumps(rows, ensure_ascii=False, separators=(",\n", ":"))[1:-1]
    lines = []
    for number, row in enumerate(rows, start):
        try:
            lines.append(_encode(row))
        except (TypeError, ValueError, AttributeError, RecursionError, pickle.PicklingError) as error:
            raise Unwritable(number, f"a value cannot be compared: {error}") from error
    return ",\n".join(lines)


def _encode(row: Any) -> str:
    try:
        return _ENCODER.encode(row)
    except (TypeError, ValueError):  # a NaN, or a key that is no string
        return _ENCODER.encode(plain(row))


def plain(value: Any) -> Any:
    """Return a value in the types of JSON. Values that differ must still differ, or a row would be lost."""
    if isinstance(value, str | int):
        return value
    if is_missing(value):
        return None
    if isinstance(value, float):
        return _INFINITIES.get(value, value)
    if isinstance(value, Mapping):
        return dict(zip(unique_names(value), map(plain, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, datetime.date | datetime.time):
        return _time_text(value)
    if isinstance(value, decimal.Decimal | uuid.UUID | datetime.timedelta | os.PathLike | enum.Enum):
        return str(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return _text_or_digest(bytes(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "iloc") and value.ndim == 1:  # a Series, whose labels say something too
        return [plain(list(value.index)), plain(value.to_numpy())]
    if getattr(getattr(value, "dtype", None), "kind", "") == "m":  # a duration's number means nothing without its unit
        return plain(value.astype(str).tolist())
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        converted = value.tolist()
        return str(value) if type(converted) is type(value) else plain(converted)
    if isinstance(value, numbers.Number):
        return str(value)
    # Such as a picture, whose text would not show all of it.
    return _digest(pickle.dumps(value))


def is_missing(value: Any) -> bool:
    if value is None or isinstance(value, float) and math.isnan(value):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def _time_text(value: datetime.date | datetime.time) -> str:
    """Spell it as the command does one in Parquet, so that the two agree: in UTC, and without trailing zeros."""
    if isinstance(value, datetime.datetime) and value.utcoffset() is not None:
        try:
            return _time_text(value.astimezone(datetime.UTC).replace(tzinfo=None)) + "Z"
        except OverflowError:  # on the first and the last day of the calendar
            return value.isoformat()
    text = value.isoformat()
    return text.rstrip("0") if "." in text and getattr(value, "tzinfo", None) is None else text


def _text_or_digest(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _digest(data)


def _digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def as_records(names: list[str], rows: Iterable[Iterable[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(names, row, strict=True)) for row in rows]


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=plain)
