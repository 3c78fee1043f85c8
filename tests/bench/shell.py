"""Running a command, and measuring it."""

import os
import subprocess
from pathlib import Path

from bench.model import Failure


def run(argv: list[str], directory: Path, **variables: str) -> str:
    """Gives the command's output. Its temporary files go in the directory."""
    done = subprocess.run(
        argv, cwd=directory, env=os.environ | {"TMPDIR": str(directory)} | variables,
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise Failure(" ".join(done.stderr.split())[:200] or f"exit status {done.returncode}")
    return done.stdout


def bash(command: str) -> list[str]:
    return ["bash", "-e", "-o", "pipefail", "-c", command]


def timed(command: str, directory: Path) -> tuple[float, float]:
    """Gives the wall seconds, and the peak resident MB of the largest process."""
    # A direct child's peak would start from Python's own size, so GNU time stands between.
    peak = directory / "peak-kilobytes"
    clocked = f"start=$EPOCHREALTIME\n{command}\necho $start $EPOCHREALTIME > clock"
    os.sync()
    run(["/usr/bin/time", "-f", "%M", "-o", str(peak), *bash(clocked)], directory)
    start, end = map(float, (directory / "clock").read_text().split())
    return end - start, int(peak.read_text()) / 1024
