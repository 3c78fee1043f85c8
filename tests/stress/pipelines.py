"""Kinds of pipeline to disturb, each with its answer worked out in Python."""

import gzip
import os
import random
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

from events import COUNT, ODD
from harness import Ran, jsonl, run, write
from project import Entry, Project, files_under
from stress.faults import assert_no_temporary_files, tree

Lines = list[str]
Results = dict[str, str]
JUNK = "{junk\n"


def key(line: str) -> str:
    return line[6]


def number(line: str) -> int:
    return int(line[13:18])


def odd(lines: Lines) -> Lines:
    return [line for line in lines if number(line) % 2]


def counted(lines: Lines) -> list[dict[str, Any]]:
    counts = Counter(key(line) for line in lines if line != JUNK)
    return [{"k": k, "count": count} for k, count in sorted(counts.items())]


def best(lines: Lines) -> str:
    return jsonl(sorted(counted(lines), key=lambda group: -int(group["count"]))[:3])


@dataclass
class Kind:
    entries: list[Entry]
    answer: Callable[[Lines], str]
    settings: dict[str, Any] = field(default_factory=dict)
    lines: int = 30  # Of a file.
    padding: int = 0


KINDS = {
    "group": Kind([COUNT, {"file": "top", "identifier": "count", "number": 3}], best,
                  {"chunk_size": "1K", "bad": "skip"}),
    "sort": Kind([{"file": "sort", "identifier": "n", "memory_size": 1, "num_bins": 2}],
                 lambda lines: "".join(sorted(lines, key=number)), {"chunk_size": "2M"}, 200, 4500),
    "application": Kind(
        [{"file": "application", "command": "echo log >&2; mkdir d; tee d/copy | tr a-g A-G",
          "retries": 1}],
        lambda lines: "".join(lines).translate(str.maketrans("abcdefg", "ABCDEFG"))),
    "per_input": Kind([ODD], lambda lines: "".join(odd(lines)), {"per_input": True}),
    "compressed": Kind(
        [{"file": "split", "parts": 2}, {**ODD, "keep": True, "compress": True}, COUNT],
        lambda lines: jsonl(counted(odd(lines))), {"result": "out/result.jsonl.gz"}),
    "live": Kind([COUNT], lambda lines: jsonl(counted(lines)), {"live": True, "chunk_size": 500}),
}


class Subject:
    """A project in ./project, with data that can be edited."""

    def __init__(self, kind: str | Kind, dice: random.Random, files: int = 3) -> None:
        self.kind = KINDS[kind] if isinstance(kind, str) else kind
        self.dice = dice
        self.project = Project(self.kind.entries, "project", **self.kind.settings)
        self.root = self.project.root
        self.command = self.project.command("-j2")
        self.data: dict[str, str] = {}
        self.clean_tree: set[str] | None = None
        self.added = 0
        for _ in range(files):
            self.add()

    def text(self, lines: int) -> str:
        pad = {"pad": "x" * self.kind.padding} if self.kind.padding else {}
        records = ({"k": self.dice.choice("abcdefg"), "n": self.dice.randrange(10**4, 10**5), **pad}
                   for _ in range(lines))
        return jsonl(records) + (JUNK if "bad" in self.kind.settings else "")

    def store(self, name: str, text: str) -> None:
        self.data[name] = text
        self.clean_tree = None
        write(self.root / "data" / name, text)

    def add(self) -> None:
        self.added += 1
        self.store(f"{self.added:04}/in.jsonl", self.text(self.kind.lines))

    def rewrite(self) -> None:
        self.store(self.dice.choice(sorted(self.data)), self.text(self.kind.lines))

    def append(self) -> None:
        """A live log is left in the middle of a line."""
        name = self.dice.choice(sorted(self.data))
        rest = '"a","n":12345}\n' if not self.data[name].endswith("\n") else ""
        start = '{"k":' if "live" in self.kind.settings else ""
        self.store(name, self.data[name] + rest + self.text(self.dice.randrange(1, 9)) + start)

    def remove(self) -> None:
        name = self.dice.choice(sorted(self.data))
        del self.data[name]
        self.clean_tree = None
        shutil.rmtree((self.root / "data" / name).parent)

    def edit(self) -> None:
        more = [self.add] * (len(self.data) < 5) + [self.remove] * (len(self.data) > 2)
        self.dice.choice([self.rewrite, self.append, *more, *more])()

    def answer(self) -> Results:
        lines = {name: text[: text.rfind("\n") + 1].splitlines(keepends=True)
                 for name, text in sorted(self.data.items())}
        if "per_input" in self.kind.settings:
            return {name: self.kind.answer(own) for name, own in lines.items()}
        return {"result.jsonl": self.kind.answer(sum(lines.values(), []))}

    def results(self) -> Results:
        return {name.removesuffix(".gz"): (gzip.decompress(b) if ".gz" in name else b).decode()
                for name, b in files_under(self.root / "out").items() if ".rp-tmp" not in name}

    def assert_right(self) -> None:
        right = self.results() == self.answer()
        assert right, "a wrong result"

    def assert_whole(self, earlier: Results) -> None:
        """Each result is the new one, or still the earlier."""
        answer = self.answer()
        for name, text in self.results().items():
            whole = text in (answer.get(name), earlier.get(name))
            assert whole, f"{name} is neither the old result nor the new"

    def recover(self) -> Ran:
        """Runs make, which must give the answer and leave no file that a first run would not."""
        ran = run(*self.command)
        self.assert_right()
        if self.clean_tree is None:
            shutil.copytree(self.root, "clean", ignore=shutil.ignore_patterns("stages", "out"))
            run("make", "-C", "clean")
            self.clean_tree = tree("clean")
            shutil.rmtree("clean")
        assert not tree(self.root) - self.clean_tree
        assert_no_temporary_files()
        return ran

    def save(self) -> None:
        shutil.copytree(self.root, "saved", ignore=shutil.ignore_patterns("data"))

    def restore(self) -> None:
        """Puts back the stage directory and the results as they were saved."""
        for name in ("stages", "out"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            if os.path.exists(f"saved/{name}"):
                shutil.copytree(f"saved/{name}", self.root / name)

    def fall_behind(self) -> Results:
        """Makes and returns the results, then changes the data in each way, and saves."""
        run(*self.command)
        earlier = self.results()
        for change in (self.remove, self.append, self.add):
            change()
        self.save()
        return earlier

    def stage_files(self) -> list[Path]:
        return sorted(path for path in self.root.glob("stages/**/*") if path.is_file())
