"""The exceptions."""

from collections.abc import Hashable
from typing import Any


class Error(Exception):
    """Anything that neardup refuses or fails at."""


class UsageError(Error, ValueError):
    """An argument is wrong, or does not fit the data."""


class RecordError(Error, ValueError):
    """One record cannot be read.

    Attributes:
        source: "data", "against", "records", or the path of a file.
        row: Its position from 0. In a file, its line or row from 1.
        id: What the report would call it, or None in a file.
    """

    # The defaults let it be unpickled, as when it comes from a worker process.
    def __init__(self, message: str, source: str = "", row: int = 0, id: Hashable = None) -> None:
        super().__init__(message)
        self.source = source
        self.row = row
        self.id = id


class TooManyDroppedError(Error):
    """More would be dropped than `max_drop` allows. `report` and `summary` say what."""

    report: Any
    summary: dict[str, Any]
