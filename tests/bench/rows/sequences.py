"""Splitting FASTQ into files, against seqkit. A pipeline's split writes none, so it has no row."""

from pathlib import Path

from bench.inputs import READS
from bench.model import Contender, Row

PARTS = 8


def chunks(directory: Path) -> object:
    """The number of files, and a sum of the reads that does not depend on which file has which."""
    paths = list((directory / "chunks").iterdir())
    total = 0
    for path in paths:
        with path.open("rb") as lines:
            total += sum(map(hash, zip(lines, lines, lines, lines, strict=True)))
    return len(paths), total


def splitter(name: str, command: str) -> Contender:
    return Contender(name, (READS,), f"{command} {READS.glob}", chunks)


ROWS = [
    Row("fastq-split", splitter("command", f"rp-split --parts {PARTS} --dir chunks"),
        splitter("seqkit split2", f"seqkit split2 --quiet -j $CORES -p {PARTS} -O chunks"), 2),
]
