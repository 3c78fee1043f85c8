"""Measuring the memory of a command."""

from pathlib import Path

from harness import run


def peak_mib(*words: object) -> float:
    run("/usr/bin/time", "-f", "%M", "-o", "peak", *words)
    return int(Path("peak").read_text()) / 1024
