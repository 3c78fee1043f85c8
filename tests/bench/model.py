"""What the benchmark is made of: inputs, contenders that read them, and rows that compare two."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

# Reads a scratch directory, and gives a value that is equal for equal answers.
Answer = Callable[[Path], object]


class Failure(Exception):
    """A command failed, or its answer was wrong."""


@dataclass(frozen=True)
class Input:
    """A directory of files from make_data."""

    name: str
    kind: str
    extension: str
    records: int
    files: int = 1
    # What SCALE changes: "size" of each file, "count" of files, or "nothing".
    scales: str = "size"
    # Runs in the directory once the files are made, and what it adds to their names.
    finish: str = ":"
    suffix: str = ""

    @property
    def directory(self) -> str:
        """The path as a contender sees it. It is relative, and so needs no quoting."""
        return f"../../inputs/{self.name}"

    @property
    def glob(self) -> str:
        return f"{self.directory}/*.{self.extension}{self.suffix}"


@dataclass(frozen=True)
class Contender:
    """One way to do a job. Its commands run in bash, in a scratch directory of its own."""

    name: str
    inputs: tuple[Input, ...]
    # The timed part.
    command: str
    answer: Answer
    # Runs in each new scratch directory.
    setup: str = ":"
    # If given, the directory is kept between runs, and this runs before each. $ROUND counts them.
    change: str | None = None
    # Runs once, untimed, to give the right answer where a row's other side cannot.
    witness: "Contender | None" = None


@dataclass(frozen=True)
class Row:
    job: str
    ours: Contender
    peer: Contender
    # The least that the peer's time divided by ours may be.
    speedup: float | None
    # The most memory that we may use: in MB, and as a multiple of the peer's.
    megabytes: int | None = None
    memory_share: float | None = None
    # False if the peer only sets a scale.
    same_answer: bool = True
    # Runs, in a directory of its own, for as long as the job is measured.
    server: Callable[[Path], AbstractContextManager[object]] = nullcontext

    @property
    def title(self) -> str:
        """The text that ROWS is matched against."""
        return f"{self.job} {self.ours.name} {self.peer.name}"


@dataclass(frozen=True)
class Result:
    seconds: float
    megabytes: float
    answer: object


def against(job: str, ours: list[Contender], peer: Contender, speedup: float) -> list[Row]:
    return [Row(job, contender, peer, speedup) for contender in ours]
