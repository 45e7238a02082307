"""Adapt the options that name columns to data in memory."""

from typing import Any

from ._data import Data, InMemory

SOLE_COLUMN = object()  # of plain texts, which has no label


def hand_columns_down(options: dict[str, Any], data: Data, pool: Data) -> None:
    """A pool without `against_text` is read by the data's columns. Say so where the command could not tell."""
    if "against_text" in options:
        return
    if options.keys() & {"text", "id"} and pool.is_plain_texts:
        options["against_text"] = SOLE_COLUMN
        return
    hides_id = isinstance(data, InMemory) and "id" in options  # see take_over_ids
    if hides_id and (not isinstance(pool, InMemory) or pool.has_column(options["id"])):
        options.setdefault("against_id", options["id"])


def take_over_ids(options: dict[str, Any], data: Data, pools: list[Data], has_content: bool) -> None:
    """Have the command call rows in memory by their numbers, since ids may be missing or repeated.

    InMemory looks the ids up. The id column is still no content.
    """
    if not isinstance(data, InMemory):
        return
    if "id" in options:
        label = options.pop("id")
        data.name_rows_by(label, "id")
        if has_content and data.column_names(options.get("agree", "auto")) == ["auto"]:
            options["disregard"] = [*data.labels_in(options.get("disregard", [])), label]

    in_memory = [pool for pool in pools if isinstance(pool, InMemory)]
    if "against_id" in options and in_memory and len(in_memory) == len(pools):
        label = options.pop("against_id")
        # Of several test sets, some may lack it. That all do is an error.
        for pool in [pool for pool in in_memory if pool.has_column(label)] or in_memory:
            pool.name_rows_by(label, "against_id")
