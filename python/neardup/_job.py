"""One use of the command: its data, its flags, and what it says, in the caller's terms."""

import inspect
import os
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from . import _progress
from ._columns import hand_columns_down, take_over_ids
from ._data import Data, wrap
from ._errors import Error, TooManyDroppedError, UsageError
from ._flags import as_keywords, checked, flags_for
from ._names import Names
from ._process import Process
from ._scratch import Scratch

_ERRORS: dict[int, type[Error]] = {2: UsageError, 3: TooManyDroppedError}  # by exit status
_COMPLAINT = "neardup: "


class Job:
    """It can be staged and run again, as a review does."""

    def __init__(
        self,
        command: str,
        data: Any,
        options: Mapping[str, Any],
        keywords: Collection[str],
        tests: list[Data] | None = None,
    ) -> None:
        """`tests` are pools that, unlike that of the keyword `against`, are not read by the data's columns."""
        self.options = checked("Index" if command == "serve" else command, options, keywords)
        self.data = wrap(data, "data")
        self.pools = tests or []
        if "against" in self.options:
            self.pools = [wrap(self.options.pop("against"), "against")]
            hand_columns_down(self.options, self.data, self.pools[0])
        self.directory = os.getcwd()  # which relative paths are taken from
        self._quiet = bool(self.options.pop("quiet", False))
        self._progress = self.options.pop("progress", None)
        self._command = command
        self._keywords = keywords
        take_over_ids(self.options, self.data, self.pools, has_content="disregard" in keywords)

    def stage(self, scratch: Scratch, own_flags: Sequence[str]) -> tuple[list[str], Names]:
        """Write what is in memory, and return the command's arguments."""
        arguments = [self._command, *flags_for(self.options, self.data, self.pools), *own_flags]
        names = Names(self.data, has_pool=bool(self.pools))
        for pool in self.pools:
            arguments += [f"--against={path}" for path in names.stage(pool, scratch.path)]
        return [*arguments, "--", *names.stage(self.data, scratch.path)], names

    def run(self, arguments: list[str], names: Names, scratch: Scratch) -> list[str]:
        """Run the command to its end, and return its closing lines."""
        process = Process(arguments, scratch, self.directory, {})
        try:
            with _progress.shown(self._progress, self._quiet) as progress:
                status = process.wait(progress)
        finally:
            process.stop()
        if status != 0:
            raise self._failure(status, process.messages, names, scratch)
        return self._closing_lines(process.messages, names, scratch)

    def serve(
        self, arguments: list[str], names: Names, scratch: Scratch, variables: Mapping[str, str]
    ) -> tuple[Process, str]:
        """Start a server, and return it with the line that it prints when it is ready."""
        process = Process(arguments, scratch, self.directory, variables)
        try:
            with _progress.shown(self._progress, self._quiet) as progress:
                line = process.first_line(progress)
                if line is None:
                    raise self._failure(process.wait(progress), process.messages, names, scratch)
        except BaseException:
            process.stop()
            raise
        return process, line

    def _closing_lines(self, messages: list[str], names: Names, scratch: Scratch) -> list[str]:
        lines = [as_keywords(names.without_paths(line), self._keywords) for line in messages]
        lines = [line for line in lines if scratch.path.name not in line]  # advice on files that will be gone
        for line in lines:
            # Beside warnings proper, the notes which say that a pool cannot match as it is read.
            if line.startswith(_COMPLAINT) or re.search("`against_text`( names its column)?$", line):
                warnings.warn(line.removeprefix(_COMPLAINT), stacklevel=_callers_level())
        return lines

    def _failure(self, status: int, messages: list[str], names: Names, scratch: Scratch) -> Error:
        starts = [number for number, line in enumerate(messages) if line.startswith(_COMPLAINT)]
        if not starts:  # it crashed, or was killed
            return Error("\n".join([f"neardup ended with the status {status}", *messages[-20:]]))
        lines = [line for line in messages[starts[-1] :] if not line.startswith("See 'neardup")]
        message = as_keywords("\n".join(lines).removeprefix(_COMPLAINT), self._keywords)
        message = message.replace(str(scratch.report), "this exception's report")
        return names.record_error(message) or _ERRORS.get(status, Error)(names.without_paths(message))


def _callers_level() -> int:
    """Return the stacklevel at which a warning points at the first line outside this package."""
    level = 0
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    return level
