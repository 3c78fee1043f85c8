"""A directory with a pipeline in it, run as its user would run it."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Ran, run, write

Entry = dict[str, Any]


@dataclass
class Made(Ran):
    """What `make` printed."""

    def _summary(self) -> re.Match[str]:
        summary = re.search(r"^(\d+) jobs? run, (\d+) reused", self.text, re.M)
        assert summary, self.text + self.err
        return summary

    @property
    def ran(self) -> int:
        return int(self._summary()[1])

    @property
    def reused(self) -> int:
        return int(self._summary()[2])


def files_under(directory: Path) -> dict[str, bytes]:
    """The content of each file, by its path from `directory`."""
    files = sorted(path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


class Project:
    """`Project([{"file": "top", "identifier": "n"}], result="out/best.csv")`.

    Keywords are the pipeline's top-level keys. Results are expected under out/.
    """

    def __init__(self, entries: list[Entry], root: str | Path = ".", **settings: Any) -> None:
        self.root = Path(root).absolute()
        self.define(entries, **settings)
        run("rp-gen", self.root / "pipeline.json")

    @classmethod
    def at(cls, root: Path) -> "Project":
        """One that has its pipeline and Makefile already."""
        project = cls.__new__(cls)
        project.root = root.absolute()
        return project

    def define(self, entries: list[Entry], **settings: Any) -> None:
        """Writes pipeline.json anew."""
        self.write("pipeline.json", json.dumps({**settings, "pipeline": entries}, indent=2))

    def write(self, name: str, content: bytes | str) -> Path:
        return write(self.root / name, content)

    def command(self, *words: str) -> list[str]:
        return ["make", "--no-print-directory", "-C", str(self.root), *words]

    def make(self, *words: str, status: int | None = 0) -> Made:
        ran = run(*self.command(*words), status=status)
        return Made(ran.status, ran.out, ran.err)

    def results(self) -> dict[str, bytes]:
        return files_under(self.root / "out")

    def result(self) -> bytes:
        """The only result."""
        (content,) = self.results().values()
        return content

    def records(self) -> list[Any]:
        return [json.loads(line) for line in self.result().splitlines()]

    def clean_results(self, *words: str) -> dict[str, bytes]:
        """The results of a first run, made in a copy."""
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy")
            shutil.copytree(self.root, copy, symlinks=True, ignore=self._made_by_runs)
            run("make", "-C", copy, "-j2", *words)
            return files_under(copy / "out")

    def _made_by_runs(self, directory: str, _names: list[str]) -> list[str]:
        return ["stages", "out"] if Path(directory) == self.root else []

    def check(self, *words: str) -> Made:
        """Runs make, and checks that the results are those of a clean run."""
        made = self.make(*words)
        assert self.results() == self.clean_results(*words)
        return made
