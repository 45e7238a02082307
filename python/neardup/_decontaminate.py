"""Remove the training records that contain a test item."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, Unpack, overload

from ._data import InMemory, is_table, wrap
from ._errors import UsageError
from ._job import Job
from ._options import DecontaminateOptions, FilePath
from ._removal import Kept, Removal, row_pattern
from ._scratch import Scratch

_Data = TypeVar("_Data")


class DecontaminateResult(Removal[Kept]):
    """What `decontaminate` found: `kept`, `dropped`, `report`, `summary` and `messages`.

    Attributes:
        clean_test: The test items that no record contains, like `against`; None unless `clean_test` asked for them.
    """

    clean_test: Any

    _REPORT_COLUMNS = ("id", "match_id", "coverage", "passage", "match_text", "benchmark", "item_count")
    _DROPPED_ROW = row_pattern()

    def __init__(self, job: Job, against: Any) -> None:
        self._against = against
        self._tests_to_clean = _tests_to_clean(job)
        super().__init__(job)

    def _own_flags(self, scratch: Scratch) -> list[str]:
        return [scratch.clean_test_flag] if self._tests_to_clean else []

    def _read(self, scratch: Scratch) -> None:
        super()._read(scratch)
        self.clean_test = self._path_of("clean_test") if "clean_test" in self._job.options else None
        if self._tests_to_clean:
            cleaned = [self._cleaned(test, scratch) for test in self._tests_to_clean]
            self.clean_test = _shaped_like(self._against, cleaned)

    def _cleaned(self, test: InMemory, scratch: Scratch) -> Any:
        """Select the items that the command's clean copy has. It keeps their order, and treats equal ones alike."""
        staged = Path(self._names.path_of(test))
        unseen = json.loads((scratch.clean_test / staged.name).read_bytes())
        unseen.reverse()
        mask = bytearray(len(test))
        for row, item in enumerate(json.loads(staged.read_bytes())):
            if unseen and unseen[-1] == item:
                unseen.pop()
                mask[row] = 1
        return test.select(bytes(mask))


def _tests_to_clean(job: Job) -> list[InMemory]:
    """Return the test sets in memory that `clean_test=True` asks for. A path is left to the command."""
    in_memory = [test for test in job.pools if isinstance(test, InMemory)]
    wanted = job.options.get("clean_test", False)
    if isinstance(wanted, bool):
        job.options.pop("clean_test", None)
    if wanted is False:
        return []
    if len(in_memory) != (len(job.pools) if wanted is True else 0):
        raise UsageError("`clean_test` is True if all test sets are in memory, or a path if all are files")
    for test in in_memory:
        test.needs_json = True  # which can be read back without a library
    return in_memory


def _is_several(against: Any) -> bool:
    return isinstance(against, list | tuple) and any(map(is_table, against))


def _by_name(against: Any) -> dict[str, Any]:
    if isinstance(against, Mapping):
        return {str(name): test for name, test in against.items()}
    if _is_several(against):
        return {f"against[{number}]": test for number, test in enumerate(against)}
    return {"against": against}


def _shaped_like(against: Any, tests: list[Any]) -> Any:
    if isinstance(against, Mapping):
        return dict(zip(against, tests, strict=True))
    return tests if _is_several(against) else tests[0]


# A path is tried first: it would also pass for any other data.
@overload
def decontaminate(
    data: FilePath | Sequence[Path], against: Any, **options: Unpack[DecontaminateOptions]
) -> DecontaminateResult[Path]: ...
@overload
def decontaminate(data: _Data, against: Any, **options: Unpack[DecontaminateOptions]) -> DecontaminateResult[_Data]: ...
def decontaminate(data: Any, against: Any, **options: Unpack[DecontaminateOptions]) -> DecontaminateResult[Any]:
    """Remove each record of `data` that contains an item of a test set, as `neardup decontaminate` does.

    Both are what `dedup` takes. `against` may also be a dict of several test sets by name, or a list of tables.
    """
    tests = [wrap(test, name) for name, test in _by_name(against).items()]
    job = Job("decontaminate", data, options, DecontaminateOptions.__optional_keys__ | {"against"}, tests)
    return DecontaminateResult(job, against)
