"""Talk to `neardup serve`, whose API is in internal/serve/openapi.json."""

import json
import os
import time
import urllib.parse
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._errors import Error, RecordError, UsageError

if TYPE_CHECKING:
    from http.client import HTTPConnection

# Within the server's limits: 1,000 records and 8 MiB, and two idle minutes.
_BATCH_ITEMS = 1000
_BATCH_BYTES = 4 << 20
_IDLE_SECONDS = 60


class Client:
    """Safe for concurrent use: each request takes a connection of its own. No proxy is ever used."""

    def __init__(self, url: str, token: str) -> None:
        self._address = urllib.parse.urlsplit(url).netloc
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._idle: list[tuple[HTTPConnection, float, int]] = []  # since when, and in which process

    def get(self, operation: str) -> Any:
        return self._request("GET", operation, None, 0)

    def post(self, operation: str, key: str, items: Iterable[Any], **settings: Any) -> Iterator[Any]:
        """Send the items as the list `key`, in as many requests as they need, and yield each reply."""
        start = json.dumps({**settings, key: []}).encode().removesuffix(b"]}")
        sent = 0
        for batch in _batches(items):
            yield self._request("POST", operation, start + b",".join(batch) + b"]}", sent)
            sent += len(batch)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def _request(self, method: str, operation: str, body: bytes | None, first_row: int) -> Any:
        from http.client import HTTPConnection, HTTPException  # slow to import

        connection = self._idle_connection() or HTTPConnection(self._address)
        try:
            connection.request(method, f"/v1/{operation}", body, self._headers)
            response = connection.getresponse()
            reply = json.loads(response.read())
        except BaseException as error:  # after Ctrl-C too, or the next request would get this one's reply
            connection.close()
            if isinstance(error, OSError | HTTPException):
                raise Error(f"the index does not answer: {error}") from error
            raise
        self._idle.append((connection, time.monotonic(), os.getpid()))
        if response.status != 200:
            raise _refusal(reply, response.status, first_row)
        return reply

    def _idle_connection(self) -> "HTTPConnection | None":
        while True:
            try:
                connection, since, process = self._idle.pop()
            except IndexError:
                return None
            if process == os.getpid() and time.monotonic() - since < _IDLE_SECONDS:
                return connection
            connection.close()


def _batches(items: Iterable[Any]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for row, item in enumerate(items):
        encoded = _encode(item, row)
        if len(batch) == _BATCH_ITEMS or batch and size + len(encoded) > _BATCH_BYTES:
            yield batch
            batch = []
            size = 0
        batch.append(encoded)
        size += len(encoded)
    if batch:
        yield batch


def _encode(item: Any, row: int) -> bytes:
    try:
        encoded = json.dumps(item, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise record_error(row, "it has a lone surrogate, and so is no valid text") from error
    if len(encoded) > _BATCH_BYTES:
        raise record_error(row, f"it is longer than {_BATCH_BYTES >> 20} MiB")
    return encoded


def record_error(row: int, cause: str) -> RecordError:
    return RecordError(f"records, row {row}: {cause}", "records", row, row)


def _refusal(reply: Mapping[str, Any], status: int, first_row: int) -> Error:
    if "record" in reply:
        return record_error(first_row + reply["record"], reply["message"])
    return UsageError(reply["message"]) if status < 500 else Error(reply["message"])
