"""Open the review page of a result."""

import contextlib
import sys
from pathlib import Path

from ._errors import Error, TooManyDroppedError
from ._job import Job
from ._options import FilePath
from ._scratch import Scratch


def review(job: Job, decisions: FilePath | None, port: int | None, browser: bool) -> Path:
    """The page needs the run's files, which a result does not keep. So the job is run again, to the same end."""
    path = Path(job.directory, job.options.get("decisions", "decisions.jsonl"))
    if decisions is not None:
        path = Path(decisions).absolute()
    with Scratch() as scratch:
        flags = [f"--report={scratch.report}", "--dry-run"]
        if "output" not in job.options:
            flags.append(scratch.output_flag)  # for the page's Apply
        arguments, names = job.stage(scratch, flags)
        with contextlib.suppress(TooManyDroppedError):  # the report is written all the same
            job.run(arguments, names, scratch)

        arguments = ["review", f"--decisions={path}", f"--port={port or 0}", "--", str(scratch.report)]
        server, link = job.serve(arguments, names, scratch, {})
        try:
            with contextlib.suppress(KeyboardInterrupt):
                _invite(link, path)
                if browser:
                    _open_privately(link, scratch)
                status = server.wait(lambda stage, done: None)
                raise Error(f"the review page's server ended with the status {status}; {path} has the decisions")
        finally:
            server.stop()
    return path


def _invite(link: str, decisions: Path) -> None:
    print(f"Each decision is saved at once in {decisions}.", file=sys.stderr)
    print("Open this link. When you are done, press Ctrl-C here, or interrupt the kernel:", file=sys.stderr, flush=True)
    print(link, flush=True)


def _open_privately(link: str, scratch: Scratch) -> None:
    """Lead the browser there by a private file. The link has the token, and any user can see a process's arguments."""
    import webbrowser  # slow to import

    page = scratch.path / "review.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={link}">', encoding="utf-8")
    webbrowser.open(page.as_uri())
