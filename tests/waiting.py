"""Waiting for what other processes do, with no assumption about how long it takes."""

import time
from pathlib import Path
from typing import Callable


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def shell_until(path: Path) -> str:
    """A shell command that waits for a file, and fails in the end."""
    return f"timeout 120 sh -c 'until test -e \"$0\"; do sleep 0.01; done' '{path.absolute()}'"


def has_ended(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return True
