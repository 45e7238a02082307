"""Translate between the caller's ids, which may be of any type, and the server's, which are strings."""

import functools
from collections.abc import Hashable

from ._data import Data, InMemory
from ._names import Names, Place


class IndexIDs:
    def __init__(self, pool: Data, names: Names) -> None:
        self._pool = pool
        self._names = names
        self._given: dict[str, Hashable] = {}  # the ids of added records that are no strings

    @functools.cached_property
    def _rows(self) -> dict[Hashable, list[int]]:
        """The rows of a pool in memory by their ids, as long as they are in the index."""
        rows: dict[Hashable, list[int]] = {}
        if isinstance(self._pool, InMemory):
            for row, row_id in enumerate(self._pool.ids):
                rows.setdefault(row_id, []).append(row)
        return rows

    def locate(self, server_id: str) -> Place:
        if server_id in self._given:
            return Place(self._given[server_id], None, None)
        return self._names.locate(server_id, may_be_of_pool=True)

    def is_of_pool_row(self, own_id: Hashable) -> bool:
        """Whether the id is taken in a way that the server cannot know."""
        return own_id in self._rows

    def on_server(self, own_id: Hashable) -> list[str]:
        rows = self._rows.get(own_id, [])
        return [f"{self._names.path_of(self._pool)}:{row + 1}" for row in rows] or [str(own_id)]

    def added(self, server_id: str, own_id: Hashable) -> Hashable:
        """Note the id that the caller gave, if any, and return the one by which they know the record."""
        if own_id is None or isinstance(own_id, str):
            return server_id
        self._given[server_id] = own_id
        return own_id

    def removed(self, own_id: Hashable) -> None:
        if self._rows.pop(own_id, None) is None:
            self._given.pop(str(own_id), None)
