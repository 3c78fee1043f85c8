"""A thousand short jobs, against GNU parallel."""

from pathlib import Path

from bench import ours
from bench.inputs import TINY_LOGS
from bench.model import Contender, Row

PROGRAM = "wc -lc"


def counts(directory: Path) -> object:
    (result,) = (directory / "out").glob("result.*")
    return [line.split()[:2] for line in result.read_text().splitlines()]


ENTRY: dict[str, object] = {
    "file": "application", "command": PROGRAM, "format": "lines", "output_format": "lines"}
PARALLEL = f"parallel -j $CORES --keep-order {PROGRAM} ::: {TINY_LOGS.glob} > out/result.txt"

ROWS = [
    Row("applications", ours.pipeline(ENTRY, counts, TINY_LOGS),
        Contender("GNU parallel", (TINY_LOGS,), PARALLEL, counts, setup="mkdir out"), 2),
]
