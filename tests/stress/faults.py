"""Choosing faults by the seed, and judging how a command has taken one."""

import math
import os
import random
import re
from collections import Counter
from pathlib import Path
from typing import Iterable, TypeVar

from harness import Ran

T = TypeVar("T")
SHARE = int(os.environ.get("RP_SHARE", "100")) / 100
RIGHT, ERROR, STOPPED = OUTCOMES = "right result", "clear error", "stopped"


class Faults:
    """The dice of one test, and its count of faults by kind and outcome."""

    def __init__(self, test: str) -> None:
        self.dice = random.Random(os.environ.get("RP_SEED", "1") + test)
        self.counts: Counter[tuple[str, str]] = Counter()

    def some(self, points: Iterable[T], share: float = 1) -> list[T]:
        """This run's share of them, in order."""
        every = list(points)
        chosen = self.dice.sample(range(len(every)), math.ceil(len(every) * share * SHARE))
        return [every[index] for index in sorted(chosen)]

    def note(self, kind: str, outcome: str) -> None:
        self.counts[kind, outcome] += 1

    def judge(self, kind: str, ran: Ran, message: str) -> bool:
        """Whether the command succeeded. If not, it must have said `message`, and not crashed."""
        assert not re.search("terminate|Abort|Segmentation|std::|Bus error", ran.err), ran
        assert ran.status == 0 or (ran.status > 0 and re.search(message, ran.err)), ran
        self.note(kind, ERROR if ran.status else RIGHT)
        return ran.status == 0


def tree(root: str | Path = ".") -> set[str]:
    """The files and directories below `root`, less the timestamps of run directories."""
    return {re.sub(r"/\d{10}-", "/", os.path.relpath(f"{parent}/{name}", root))
            for parent, directories, files in os.walk(root) for name in directories + files}


def assert_no_temporary_files() -> None:
    assert not tree(os.environ["TMPDIR"])


def limited(option: str, value: int, words: list[str]) -> list[str]:
    """The command under `ulimit -OPTION VALUE`, which it cannot raise."""
    return ["sh", "-c", f'ulimit -c 0 && ulimit -{option} {value} && exec "$@"', "sh", *words]
