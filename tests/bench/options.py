"""The options and surroundings that both tables share."""

import argparse
import os
from pathlib import Path

from bench.inputs import Cache


def parser(description: str | None, rows: str) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(prog="bench", description=description)
    result.add_argument("--rows", default="", help=f"a regex, sought in '{rows}'")
    result.add_argument("--runs", type=int, default=5, help="timed runs after the warm-up")
    result.add_argument("--directory", type=Path, required=True, help="for inputs and outputs")
    result.add_argument("--make-data", type=Path, required=True, help="the inputs' generator")
    return result


def prepare(options: argparse.Namespace, scale: float) -> tuple[Cache, Path]:
    """Sets the variables that contenders use. Gives the inputs, and the directory to work in."""
    # The benchmark removes what it finds in its directories, so they have a name of its own.
    home = options.directory.resolve() / "ripplemake-bench"
    make_data = options.make_data.resolve()
    os.environ.update(CORES=str(len(os.sched_getaffinity(0))), LC_ALL="C", MAKE_DATA=str(make_data))
    return Cache(home / "inputs", make_data, scale), home / "work"
