"""Find the command that was installed with this package."""

import functools
import os
from pathlib import Path

from ._errors import Error

_NAME = "neardup.exe" if os.name == "nt" else "neardup"


def find_binary() -> str:
    """Return its path. The PATH is not searched, since another version may come first there."""
    return os.environ.get("NEARDUP_BINARY") or _installed()


@functools.cache
def _installed() -> str:
    from importlib import metadata  # slow to import

    site = Path(__file__).parent.parent
    own = list(metadata.distributions(name="neardup", path=[str(site)]))
    candidates = [site / "bin" / _NAME]  # as `pip install --target` leaves it
    for distribution in own or metadata.distributions(name="neardup"):  # an editable one is recorded elsewhere
        candidates += [Path(file.locate()) for file in distribution.files or [] if file.name == _NAME]
    for path in candidates:
        if path.is_file():
            return str(path.resolve())
    raise Error("the command neardup was not installed with this package; install it again, or set NEARDUP_BINARY")
