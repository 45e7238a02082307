"""Name columns for the command. In Python a label may be anything, and may be repeated."""

import re
from collections.abc import Hashable, Iterable


def name_of(label: Hashable) -> str:
    if isinstance(label, tuple):
        name = " ".join(str(level) for level in label).strip()
    else:
        name = str(label)
    # The command would take a number for a position.
    return f"column {name}" if re.fullmatch(r"\+?[0-9]+", name) else name


def unique_names(labels: Iterable[Hashable]) -> list[str]:
    names: dict[str, None] = {}
    for label in labels:
        name = name_of(label)
        count = 1
        while name in names:
            count += 1
            name = f"{name_of(label)} ({count})"
        names[name] = None
    return list(names)
