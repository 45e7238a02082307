"""Match one text at a time against a pool."""

import contextlib
import dataclasses
import decimal
import json
import secrets
import weakref
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NotRequired, Self, TypedDict, Unpack

from ._client import Client, record_error
from ._data import is_table
from ._data.json_rows import is_missing, plain
from ._errors import Error, RecordError
from ._index_ids import IndexIDs
from ._job import Job
from ._options import IndexOptions
from ._scratch import Scratch

Action = Literal["kept", "held", "dropped"]
Text = str | Sequence[str]
"""Where the pool's text has several columns, their values in order."""


class Record(TypedDict):
    """The arguments of `match` or `add`, for one record of many."""

    text: Text
    content: NotRequired[Mapping[str, Any] | None]
    id: NotRequired[Hashable]


@dataclasses.dataclass(frozen=True)
class Match:
    """A record of the index, as `dedup` would report it."""

    id: Hashable
    row: int | None  # its position in the pool, if that was given in memory
    text: str
    verdict: Literal["same", "reworded", "similar", "variant", "conflict", "none"]
    reason: str
    similarity: float
    decided: bool  # a person's decision drops the text for this match


class Matches(list[Match]):
    """The matches of a text, the best first. `action` is what `dedup` would do with the text."""

    action: Action


@dataclasses.dataclass(frozen=True)
class Check:
    """What `check_and_add` did."""

    added: bool
    id: Hashable  # None unless it was added
    matches: Matches


class Index:
    """A pool in the memory of a private `neardup serve`. Safe for concurrent use.

    It lasts until `close` or the end of a `with`, and so do additions and removals: the pool itself is never changed.
    `data` and the keywords are as for `dedup`.
    """

    def __init__(self, data: Any = (), **options: Unpack[IndexOptions]) -> None:
        job = Job("serve", data, options, IndexOptions.__optional_keys__)
        token = secrets.token_urlsafe(32)
        with contextlib.ExitStack() as resources:
            scratch = resources.enter_context(Scratch())
            arguments, names = job.stage(scratch, ["--listen=127.0.0.1:0", "--quiet"])
            self._server, ready = job.serve(arguments, names, scratch, {"NEARDUP_TOKEN": token})
            resources.callback(self._server.stop)
            self._client = Client(json.loads(ready)["url"], token)
            resources.callback(self._client.close)
            self._ids = IndexIDs(job.data, names)
            self._pool = job.data
            self._close = weakref.finalize(self, resources.pop_all().close)

    def match(self, text: Text, content: Mapping[str, Any] | None = None, *, limit: int = 1) -> Matches:
        """Return a list of up to `limit` matches, which is empty if the text is new.

        `content` has the values that must agree for a drop, such as the answer, by column.
        """
        return self.match_many([{"text": text, "content": content}], limit=limit)[0]

    def match_many(self, records: Iterable[Text | Record], *, limit: int = 1) -> list[Matches]:
        """Match each of many, in far fewer requests. They are not compared with each other."""
        requests = [self._request(row, record) for row, record in enumerate(_listed(records))]
        replies = self._open().post("match", "records", requests, limit=limit)
        return [self._matches(result) for reply in replies for result in reply["results"]]

    def add(self, text: Text, content: Mapping[str, Any] | None = None, *, id: Hashable = None) -> Hashable:
        """Add a record without a check, and return its id: the one given, or else "added:1" and so on."""
        return self.add_many([{"text": text, "content": content, "id": id}])[0]

    def add_many(self, records: Iterable[Text | Record]) -> list[Hashable]:
        """Add each of many. If one is refused, those before it are removed again."""
        listed = _listed(records)
        requests = [self._new_request(row, record) for row, record in enumerate(listed)]
        replies = self._open().post("add", "records", requests)
        server_ids = (server_id for reply in replies for server_id in reply["ids"])
        own_ids = [record.get("id") for record in listed]
        added: list[Hashable] = []
        try:
            with self._ids.adding(own_ids):
                for server_id, own_id in zip(server_ids, own_ids, strict=True):
                    added.append(self._ids.added(server_id, own_id))
        except RecordError:  # of a later batch than the first
            self.remove(*added)
            raise
        return added

    def check_and_add(
        self, text: Text, content: Mapping[str, Any] | None = None, *, id: Hashable = None, add_held: bool = False
    ) -> Check:
        """Add a record unless it has a match, in one atomic step. With `add_held`, only a drop keeps it out."""
        request = self._new_request(0, {"text": text, "content": content, "id": id})
        with self._ids.adding([id]):
            [reply] = self._open().post("check-and-add", "records", [request], add_held=add_held)
            [result] = reply["results"]
            new_id = self._ids.added(result["id"], id) if result["added"] else None
        return Check(result["added"], new_id, self._matches(result))

    def remove(self, *ids: Hashable) -> int:
        """Remove all records that have one of the ids, and return how many there were."""
        server_ids = [server_id for own_id in ids for server_id in self._ids.on_server(own_id)]
        count = sum(int(reply["removed"]) for reply in self._open().post("remove", "ids", server_ids))
        for own_id in ids:
            self._ids.removed(own_id)
        return count

    def health(self) -> dict[str, Any]:
        """Describe the index: its `records`, `text_columns`, `content_columns` and `settings`."""
        return dict(self._open().get("health"))

    def close(self) -> None:
        """End the server, and remove its files."""
        self._close()

    def __len__(self) -> int:
        return int(self.health()["records"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> Client:
        if not self._close.alive:
            raise Error("the index is closed")
        return self._client

    def _request(self, row: int, record: Record) -> dict[str, Any]:
        if "text" not in record or record.keys() - Record.__annotations__.keys():
            raise record_error(row, "a dict here has the key text, and may have content and id")
        request: dict[str, Any] = {"text": _text(row, record["text"])}
        content = record.get("content") or {}
        if content:
            request["content"] = {self._pool.column_name(label): _cell(value) for label, value in content.items()}
        return request

    def _new_request(self, row: int, record: Record) -> dict[str, Any]:
        request = self._request(row, record)
        own_id = record.get("id")
        if own_id is None:
            own_id = self._ids.make()
        if own_id is None:
            return request
        if self._ids.is_of_pool_row(own_id):
            raise record_error(row, f"the id {own_id!r} is in use")
        return request | {"id": str(own_id)}

    def _matches(self, result: Mapping[str, Any]) -> Matches:
        matches = Matches()
        matches.action = result["action"]
        for found in result["matches"]:
            place = self._ids.locate(found["id"])
            similarity = float(found["similarity"])
            matches.append(
                Match(
                    place.id, place.row, found["text"], found["verdict"], found["reason"], similarity, found["decided"]
                )
            )
        return matches


def _listed(records: Iterable[Any]) -> list[Record]:
    if isinstance(records, str | Mapping) or is_table(records):
        raise TypeError(f"give a list of texts or of dicts, not a {type(records).__name__}")
    return [record if isinstance(record, dict) else {"text": record} for record in records]  # type: ignore[misc]


def _text(row: int, text: Any) -> str | list[str]:
    if isinstance(text, str) or is_missing(text):
        return _cell(text)
    cells = plain(text)
    if not isinstance(cells, list) or any(isinstance(cell, list | dict) for cell in cells):
        raise record_error(row, "its text is neither a string nor a list of single values")
    return [_cell(cell) for cell in cells]


def _cell(value: Any) -> str:
    """Spell a value as the command does when it reads one."""
    value = plain(value)
    if isinstance(value, float):  # the shortest digits, without an exponent
        return format(decimal.Decimal(repr(float(value))), "f").removesuffix(".0")
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
