"""Find near-duplicate text in lists, data frames, datasets and files.

    >>> neardup.dedup(["How do I renew?", "how do I renew", "Where is my order?"]).kept
    ['How do I renew?', 'Where is my order?']

The command `neardup` does all the matching. This package hands it the data, and reads its answers.
"""

from ._decontaminate import DecontaminateResult, decontaminate
from ._dedup import DedupResult, dedup
from ._errors import Error, RecordError, TooManyDroppedError, UsageError
from ._index import Check, Index, Match, Matches
from ._pairs import PairsResult, pairs

__all__ = [
    "Check",
    "DecontaminateResult",
    "DedupResult",
    "Error",
    "Index",
    "Match",
    "Matches",
    "PairsResult",
    "RecordError",
    "TooManyDroppedError",
    "UsageError",
    "decontaminate",
    "dedup",
    "pairs",
]
