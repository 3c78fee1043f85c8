"""Measuring the memory of a command."""

from pathlib import Path

import pytest

from harness import SANITIZED, run


def peak_mib(*words: object) -> float:
    run("/usr/bin/time", "-f", "%M", "-o", "peak", *words)
    if SANITIZED:
        pytest.skip("the sanitizer's own memory would be counted")
    return int(Path("peak").read_text()) / 1024
