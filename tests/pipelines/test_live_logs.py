"""Logs that grow, rotate and are truncated."""

import json
import os
from pathlib import Path

import pytest

from events import COUNT, ODD, counts, events
from harness import write
from project import Entry, Project

LOG = Path("data/a.log")
MEGABYTE = events("megabyte", 2**20 // 20 + 1)


def append(text: str) -> None:
    with LOG.open("a") as log:
        log.write(text)


def bytes_read(project: Project) -> int:
    """Runs make, and adds up what its jobs read of the inputs."""
    before = set(Path("stages").glob("*/*/*.job"))
    project.make()
    lists = set(Path("stages").glob("*/*/*.job")) - before
    pieces = [json.loads(line) for path in lists for line in path.read_text().splitlines()]
    return sum(piece.get("length", piece.get("size", 0)) for piece in pieces)


@pytest.mark.parametrize(
    ("first", "live"),
    [([], False), ([], True), ([{"file": "parse", "keep": True}], False),
     ([{"file": "split"}], False), ([{"file": "split"}], True),
     ([{"file": "split"}, {"file": "application", "command": "cat"}], True)],
)
def test_an_append_reruns_only_the_tail(first: list[Entry], live: bool) -> None:
    write(LOG, MEGABYTE * 5 + ('{"k":' if live else ""))
    project = Project([*first, COUNT], format="jsonl", chunk_size="1M", live=live)
    assert bytes_read(project) == 5 * len(MEGABYTE)
    append(('"z"}\n' if live else "") + events("more"))
    assert 0 < bytes_read(project) < 1.1 * 2**20
    assert project.records() == counts()


def test_the_old_part_is_verified() -> None:
    write(LOG, MEGABYTE * 4)
    project = Project([COUNT], format="jsonl", chunk_size="1M")
    project.make()
    with LOG.open("r+") as log:
        log.seek(2 * len(MEGABYTE) + 2000)
        log.write('{"k":"z"')
    append(events("more"))
    project.make()
    assert project.records() == counts()


@pytest.mark.parametrize("chunk_size", ["256K", "4M"], ids=["cut", "whole"])
def test_a_rotated_log_is_not_parsed_again(chunk_size: str) -> None:
    write(LOG, MEGABYTE)
    project = Project([COUNT], format="jsonl", chunk_size=chunk_size)
    project.make()
    os.rename(LOG, "data/a.log.1")
    write(LOG, events("new"))
    assert bytes_read(project) == LOG.stat().st_size
    assert project.records() == counts()


@pytest.mark.parametrize("lines", [0, 5, 50, 80])
def test_truncation_is_noticed(lines: int) -> None:
    write(LOG, events("old", 50))
    project = Project([COUNT], format="jsonl", chunk_size=200)
    project.make()
    write(LOG, events("regrown", lines))
    project.make()
    assert project.records() == counts()


@pytest.mark.parametrize(
    "first",
    [[], [{"file": "parse", "keep": True}], [{"file": "combine"}], [{"file": "split", "parts": 2}],
     [{"file": "top", "identifier": "k", "by": "_file"}], [{"file": "sort", "identifier": "k"}],
     [{"file": "application", "command": "cat"}]],
)
@pytest.mark.parametrize(
    ("name", "text"), [("a.jsonl", '{"k":1}\n{"k":22}\n'), ("a.csv", 'k,t\n1,\n22,"x"\n')]
)
def test_an_unfinished_line_waits(first: list[Entry], name: str, text: str) -> None:
    project = Project([*first, COUNT], live=True)
    for size in range(len(text) + 1):
        write(f"data/{name}", text[:size])
        assert project.make().err == ""
        lines = text[:size].count("\n") - name.endswith("csv")
        assert [group["k"] for group in project.records()] == [1, 22][: max(lines, 0)]


def test_without_live_the_last_line_counts() -> None:
    write("data/a.jsonl", '{"n":1}')
    project = Project([ODD])
    project.make()
    assert project.result() == b'{"n":1}\n'


def test_many_appends_leave_few_jobs_and_files() -> None:
    write(LOG, MEGABYTE * 2)
    project = Project([COUNT], format="jsonl", chunk_size="1M", live=True)
    jobs = project.make().ran
    files = len(list(Path("stages").rglob("*")))
    for seed in range(20):
        append(events(seed, 1))
        made = project.make()
        assert (made.ran, made.ran + made.reused) == (2, jobs)
    assert len(list(Path("stages").rglob("*"))) == files
    assert project.records() == counts()
