"""Translate between the caller's ids, which may be of any type, and the server's, which are strings."""

import contextlib
import functools
import re
import threading
from collections.abc import Hashable, Iterable, Iterator

from ._data import Data, InMemory
from ._names import Names, Place

_MADE_ID = re.compile("added:([0-9]{1,18})")


class IndexIDs:
    def __init__(self, pool: Data, names: Names) -> None:
        self._pool = pool
        self._names = names
        self._given: dict[str, Hashable] = {}  # the ids of added records that are no strings
        self._under_way: dict[object, dict[str, Hashable]] = {}  # the same, for each call that awaits its reply
        self._making = threading.Lock()
        self._last_made: int | None = None  # until the pool's ids have been looked at

    @functools.cached_property
    def _rows(self) -> dict[Hashable, list[int]]:
        """The rows of a pool in memory by their ids, as long as they are in the index."""
        rows: dict[Hashable, list[int]] = {}
        if isinstance(self._pool, InMemory):
            for row, row_id in enumerate(self._pool.ids):
                rows.setdefault(row_id, []).append(row)
        return rows

    def locate(self, server_id: str) -> Place:
        # In this order, since another thread may move an id from the first to the last.
        for given in [*self._under_way.copy().values(), self._given]:
            own_id = given.get(server_id)
            if own_id is not None:
                return Place(own_id, None, None)
        return self._names.locate(server_id, may_be_of_pool=True)

    def is_of_pool_row(self, own_id: Hashable) -> bool:
        """Whether the id is taken in a way that the server cannot know."""
        return own_id in self._rows

    def on_server(self, own_id: Hashable) -> list[str]:
        rows = self._rows.get(own_id, [])
        return [f"{self._names.path_of(self._pool)}:{row + 1}" for row in rows] or [str(own_id)]

    def make(self) -> str | None:
        """Return a new id if the server, which does not know those of a pool in memory, might make one of them."""
        with self._making:
            if self._last_made is None:
                ids = self._pool.ids if isinstance(self._pool, InMemory) else ()
                self._last_made = 0 if isinstance(ids, range) else _highest_made(ids)
            if self._last_made == 0:
                return None
            self._last_made += 1
            return f"added:{self._last_made}"

    @contextlib.contextmanager
    def adding(self, own_ids: Iterable[Hashable]) -> Iterator[None]:
        """Know the ids meanwhile: another thread may match a record before the reply says that it was added."""
        call = object()
        self._under_way[call] = {str(own_id): own_id for own_id in own_ids if not isinstance(own_id, str | None)}
        try:
            yield
        finally:
            del self._under_way[call]

    def added(self, server_id: str, own_id: Hashable) -> Hashable:
        """Note the id that the caller gave, if any, and return the one by which they know the record."""
        if own_id is None or isinstance(own_id, str):
            return server_id
        self._given[server_id] = own_id
        return own_id

    def removed(self, own_id: Hashable) -> None:
        if self._rows.pop(own_id, None) is None:
            self._given.pop(str(own_id), None)


def _highest_made(ids: Iterable[Hashable]) -> int:
    made = (_MADE_ID.fullmatch(own_id) for own_id in ids if isinstance(own_id, str))
    return max((int(found[1]) for found in made if found), default=0)
