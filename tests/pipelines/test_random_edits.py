"""After any change, and any kill, the results are those of a clean run.

RP_STRESS=N runs N times as many seeds.
"""

import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

from events import BEST, COUNT, ODD, events
from harness import write
from project import Entry, Project

SEEDS = 4 * int(os.environ.get("RP_STRESS", "1"))
STEPS = 15


class Meddler:
    """Changes a project as its user and a web server might."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.live = seed % 2 == 1
        self.project = Project([COUNT])
        self.edit_pipeline()
        for _ in range(4):
            self.add()

    def text(self, lines: int | None = None) -> str:
        return events(self.dice.random(), self.dice.randrange(40) if lines is None else lines)

    def inputs(self) -> list[Path]:
        return sorted(Path("data").iterdir())

    def some_input(self) -> Path:
        return self.dice.choice(self.inputs())

    def some_name(self) -> Path:
        return Path(f"data/{self.dice.randrange(30)} $x.log")

    def add(self) -> None:
        write(self.some_name(), self.text())

    def copy(self) -> None:
        write(self.some_name(), self.some_input().read_bytes())

    def remove(self) -> None:
        if len(self.inputs()) > 1:
            self.some_input().unlink()

    def rename(self) -> None:
        self.some_input().rename(self.some_name())

    def edit_in_place(self) -> None:
        path = self.some_input()
        before = path.stat()
        with path.open("r+") as file:
            file.write(self.text(before.st_size // 20))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def append(self) -> None:
        """A live log may be left in the middle of a line."""
        path = self.some_input()
        text = self.text(self.dice.randrange(2, 9))
        written = path.stat().st_size % 20
        with path.open("a") as file:
            file.write(text[written: len(text) - self.live * self.dice.randrange(20)])

    def rotate(self) -> None:
        path = self.some_input()
        path.rename(f"{path}.1")
        write(path, self.text())

    def truncate(self) -> None:
        path = self.some_input()
        os.truncate(path, 20 * self.dice.randrange(path.stat().st_size // 20 + 1))

    def damage_a_stage_file(self) -> None:
        files = sorted(path for path in Path("stages").glob("[0-9]*/**/*") if path.is_file())
        if files:
            path = self.dice.choice(files)
            os.truncate(path, path.stat().st_size // 2)

    def edit_pipeline(self) -> None:
        choice = self.dice.choice
        firsts: list[Entry] = [{"file": "parse"}, ODD, {"file": "grep", "where": "_file =~ '1'"},
                               {"file": "split", "parts": 3}, {"file": "split", "chunk_size": 300},
                               {"file": "combine"}]
        lasts: list[list[Entry]] = [
            [],
            [COUNT, {**BEST, "number": choice([2, 5])}],
            [{**COUNT, "key": choice(["k", "_file"]), "aggregate": ["first,n", "last,n", "sum,n"]}],
            [{"file": "top", "identifier": "k", "number": 9}],
            [{"file": "sort", "identifier": "k"}],
        ]
        entries: list[Entry] = [
            {**choice(firsts), choice(["keep", "compress"]): choice([True, False, False])}
            for _ in range(2)]
        branch = {**COUNT, "from": self.dice.randrange(3), "result": "out/branch.csv"}
        last = choice(lasts)
        if "_file" in str([entries[1], last]):  # It is refused after a combine.
            entries = [ODD if "combine" in str(entry) else entry for entry in entries]
        self.project.define([*entries, branch, {"file": "parse", "from": 2}, *last],
                            format="jsonl", live=self.live, chunk_size=choice([250, "40K", "64M"]))

    def change(self) -> None:
        self.dice.choice([self.add, self.copy, self.remove, self.rename, self.edit_in_place,
                          self.append, self.append, self.rotate, self.truncate, self.edit_pipeline,
                          self.damage_a_stage_file])()

    def disturb_a_run(self) -> None:
        """Kills a make with all its jobs, or changes something under it."""
        quiet = subprocess.DEVNULL
        command = self.project.command("-j3")
        with subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True) as make:
            time.sleep(self.dice.uniform(0, 0.06))
            if self.dice.random() < 0.5:
                os.killpg(make.pid, signal.SIGKILL)
            else:
                self.dice.choice([self.append, self.rotate, self.truncate, self.edit_in_place])()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_incremental_equals_clean(seed: int) -> None:
    meddler = Meddler(seed)
    for _ in range(STEPS):
        meddler.change()
        if meddler.dice.random() < 0.6:
            meddler.disturb_a_run()
        meddler.project.check(f"-j{meddler.dice.randrange(1, 5)}")
        meddler.project.make("-q")
