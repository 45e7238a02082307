"""Turn keyword arguments into the command's flags."""

import os
import re
from collections.abc import Collection, Mapping
from typing import Any

from ._columns import SOLE_COLUMN
from ._data import Data, InMemory
from ._errors import UsageError

_COLUMN_LISTS = {"text", "against_text", "agree", "disregard"}
_REPEATED = {"ignore", "sbatch"}
# What a flag calls False and True.
_SWITCHES = {
    **dict.fromkeys(["audit", "annotate", "dry_run", "only_against"], ("false", "true")),
    "header": ("no", "yes"),
    "against_header": ("no", "yes"),
    "conflicts": ("off", "on"),
    "normalize": ("none", "default"),
}
_FOR_FILES = {"header", "format", "encoding", "sheet"}
_FOR_OUTPUTS = {"output", "dropped", "held", "annotate", "dry_run", "work_dir", "cluster", "sbatch"}


def checked(function: str, options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Return the options that are not None."""
    for keyword in options:
        if keyword not in known:
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}")
    return {keyword: value for keyword, value in options.items() if value is not None}


def flags_for(options: Mapping[str, Any], data: Data, pools: list[Data]) -> list[str]:
    """Spell each as --flag=value, so that no value is taken for a flag."""
    _refuse_file_options(options, data, pools)
    options = _with_columns_named(options, data, pools)
    flags: list[str] = []
    for keyword, value in options.items():
        flags += [f"--{keyword.replace('_', '-')}={word}" for word in _words(keyword, value)]
    return flags


def as_keywords(message: str, known: Collection[str]) -> str:
    """Rewrite the flags that a message names, outside its quotations."""

    def rewrite(found: re.Match[str]) -> str:
        keyword = (found[1] or "").replace("-", "_")
        return f"`{keyword}`" if keyword in known else found[0]

    quotation = r'"(?:[^"\\]|\\.)*"'
    message = re.sub(r'for "(--[a-z-]+)" flag:', r"for \1:", message, count=1)  # as the flag parser puts it
    return re.sub(quotation + r"|(?<![\w-])--([a-z-]+)", rewrite, message)


def _refuse_file_options(options: Mapping[str, Any], data: Data, pools: list[Data]) -> None:
    refused: set[str] = set()
    if isinstance(data, InMemory):
        refused |= _FOR_FILES | _FOR_OUTPUTS
    if any(isinstance(pool, InMemory) for pool in pools):
        refused |= {"against_" + keyword for keyword in _FOR_FILES}
    for keyword, value in options.items():
        if keyword in refused and (value is not False or keyword not in _FOR_OUTPUTS):
            raise UsageError(f"`{keyword}` is for files, and does not apply to data in memory")
        if keyword in _FOR_OUTPUTS | {"clean_test"} and str(value) in ("-", "/dev/stdout"):
            raise UsageError(f"`{keyword}` needs a file or a folder: neardup's standard output is not Python's")


def _with_columns_named(options: Mapping[str, Any], data: Data, pools: list[Data]) -> dict[str, Any]:
    """Replace the labels of columns by the names that the command sees."""
    named = dict(options)
    for keyword, value in options.items():
        owner = pools[0] if pools and keyword.startswith("against_") else data
        if keyword == "against_text" and value is SOLE_COLUMN:
            named[keyword] = ["1"]
        elif keyword in _COLUMN_LISTS:
            named[keyword] = owner.column_names(value)
        elif keyword == "weight":
            named[keyword] = owner.column_name(value)
        elif keyword == "keep" and ":" in str(value):
            order, _, column = value.partition(":")
            named[keyword] = f"{order}:{owner.column_name(column)}"
    if named.get("agree") == []:
        named["agree"] = ["none"]
    return named


def _words(keyword: str, value: Any) -> list[str]:
    """Return the value for each use of the flag."""
    if keyword in _COLUMN_LISTS:  # the command reads these as CSV
        return ['"' + name.replace('"', '""') + '"' for name in value]
    if keyword in _REPEATED and isinstance(value, list | tuple):
        return [str(item) for item in value]
    if isinstance(value, bool):
        if keyword not in _SWITCHES:
            raise UsageError(f"`{keyword}` takes a value, not {value}")
        return [_SWITCHES[keyword][value]]
    if isinstance(value, os.PathLike):
        return [os.fsdecode(value)]
    return [str(value)]
