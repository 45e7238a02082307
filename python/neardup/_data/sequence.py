"""Lists and other sequences: of texts, of dicts, of tuples or of chats."""

import dataclasses
import functools
import itertools
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from .base import InMemory, is_table
from .json_rows import is_missing
from .names import name_of, unique_names


class OneColumn(InMemory):
    """Data with one value for each row, which is a text or else has the columns within it."""

    @functools.cached_property
    def values(self) -> Sequence[Any]:
        return list(self.original)

    @property
    def is_plain_texts(self) -> bool:
        return all(isinstance(value, str) or is_missing(value) for value in self.values)

    def rows(self) -> Sequence[Any]:
        if set(map(type, self.values)) == {str}:
            return self.values
        return [self._record(row, value) for row, value in enumerate(self.values)]

    def _record(self, row: int, value: Any) -> Any:
        """Return a row as the command reads one: a dict, a text, or None."""
        fields = _fields(value)
        if fields is not None:
            return fields if _are_names(*fields) else dict(zip(unique_names(fields), fields.values(), strict=True))
        if isinstance(value, str):
            return value
        if is_missing(value):
            return None
        raise self.fault(row, f"it is of the type {type(value).__name__}, and neither a text nor a record")

    def has_column(self, label: Hashable) -> bool:
        return any(label in (_fields(value) or {}) for value in self.values)

    def column(self, label: Hashable) -> Sequence[Any]:
        return [(_fields(value) or {}).get(label) for value in self.values]


class Items(OneColumn):
    """A tuple or a NumPy array comes back as one, and any other iterable as a list."""

    def __init__(self, original: Iterable[Any], name: str) -> None:
        self._is_array = isinstance(original, getattr(sys.modules.get("numpy"), "ndarray", ()))
        super().__init__(original if self._is_array or isinstance(original, tuple) else list(original), name)

    def select(self, mask: bytes) -> Any:
        if self._is_array:
            return self.original[[bool(byte) for byte in mask]]
        chosen = itertools.compress(self.original, mask)
        return tuple(chosen) if isinstance(self.original, tuple) else list(chosen)


def _fields(value: Any) -> Mapping[Any, Any] | None:
    """Return the columns of a row by their labels, or None if it is a single value."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0 and not is_table(value):
        is_chat = len(value) > 0 and all(isinstance(item, Mapping) for item in value)
        return {"messages": value} if is_chat else dict(enumerate(value))
    return None


@functools.lru_cache(maxsize=256, typed=True)
def _are_names(*labels: Hashable) -> bool:
    return all(name_of(label) == label for label in labels)
