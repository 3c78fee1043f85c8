"""Restart needs no flag, and nothing but the toolkit's own files is removed."""

import fcntl
import os
import subprocess
from pathlib import Path
from typing import Callable

import pytest

from events import COUNT, ODD, counts, events, meddling, stage_files, write_events
from harness import write
from project import Project, files_under

DAMAGE: dict[str, Callable[[Path], object]] = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-5]),
    "same size": lambda path: path.write_bytes(path.read_bytes()[::-1]),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("files", ["[0-9]*/*/1/*", "*/*/*.done", "*/*/*.job", ".ripplemake/*"])
def test_damaged_files_are_rebuilt(damage: str, files: str) -> None:
    write_events(3)
    project = Project([{**ODD, "keep": True}, COUNT], chunk_size="1K")
    project.make()
    damaged = list(Path("stages").glob(files))
    assert damaged
    for path in damaged:
        DAMAGE[damage](path)
    write("data/more.jsonl", events("more"))
    project.check()
    assert project.make().ran == 0


def test_a_file_is_rebuilt_only_when_needed() -> None:
    write_events(3)
    project = Project([{**ODD, "keep": True}, COUNT], chunk_size="1K")
    project.make()
    stage_files(1)[0].unlink()
    assert project.make().ran == 0
    stage_files(2)[0].unlink()
    assert project.check().ran == 2


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_result_is_written_again(damage: str) -> None:
    write_events(2)
    project = Project([COUNT])
    project.make()
    DAMAGE[damage](Path("out/result.jsonl"))
    project.make("-q", status=1)
    assert project.make().ran == 0
    assert project.records() == counts()


@pytest.mark.parametrize("end", ["exit 3", "kill -9 $PPID"])
def test_half_an_output_is_not_published(end: str) -> None:
    write_events(1)
    flag = write("broken", "").absolute()
    command = f"if [ -e '{flag}' ]; then head -n 10; {end}; else cat; fi"
    project = Project([{"file": "application", "command": command}, COUNT])
    project.make(status=2)
    assert not project.results()
    flag.unlink()
    project.make()
    assert project.records() == counts()


@pytest.mark.parametrize(
    "change", ["cp other data/0001.jsonl", "rm data/0001.jsonl", ": > data/0001.jsonl"]
)
def test_an_input_changed_under_a_run_poisons_nothing(change: str) -> None:
    write_events(3)
    write("other", events("other"))
    project = Project([*meddling(change), COUNT], chunk_size="1K")
    assert "planning again" in project.make().err
    assert project.records() == counts()
    write_events(3)
    project.make()
    assert project.records() == counts()


def test_a_job_reads_only_the_planned_size() -> None:
    write_events(1)
    planned = counts()
    write("other", events("other"))
    project = Project([*meddling("cat other >> data/0000.jsonl"), COUNT])
    assert project.make().err == ""
    assert project.records() == planned
    project.make()
    assert project.records() == counts() != planned


def test_a_second_make_waits() -> None:
    write_events(8)
    project = Project([COUNT], chunk_size="1K")
    with write("stages/.ripplemake/lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        pipe = subprocess.PIPE
        makes = [
            subprocess.Popen(project.command("-j2"), stdout=pipe, stderr=pipe, text=True)
            for _ in range(2)
        ]
        for make in makes:
            assert make.stderr and "waiting for another run" in make.stderr.readline()
        assert not stage_files()
    summaries = sorted(make.communicate()[0].splitlines()[-1].split(",")[0] for make in makes)
    assert summaries == ["0 jobs run", "9 jobs run"]
    assert project.records() == counts()


def test_clean_and_all_at_once() -> None:
    write_events(3)
    project = Project([COUNT], chunk_size="1K")
    project.make()
    assert project.make("-j4", "clean", "all").ran == 4
    assert project.records() == counts()


def test_clean_leaves_what_was_there_before() -> None:
    write_events(3)
    project = Project([{"file": "split", "parts": 2}, {**ODD, "compress": True}, COUNT])
    before = sorted(Path().rglob("*"))
    project.make()
    project.make("RESULT=other/place.csv")
    project.make("clean")
    assert sorted(Path().rglob("*")) == before


def test_only_our_own_files_are_removed() -> None:
    write_events(1)
    project = Project([COUNT])
    project.make()
    run_directory = stage_files()[0].parent.parent
    names = ["stages/notes", "stages/1/2024-06/1/1-1.jsonl", "out/notes", f"{run_directory}/notes",
             f"{run_directory}/1/1-1.jsonl.orig"]
    for name in names:
        write(name, "mine")
    write("data/0000.jsonl", events("edit"))
    project.make()
    write("out/result.jsonl", "mine")
    assert "kept out/result.jsonl" in project.make("clean").err
    assert files_under(Path("stages")).keys() == {n[7:] for n in names if n.startswith("stages/")}
    assert project.results() == {"notes": b"mine", "result.jsonl": b"mine"}


def test_a_link_to_the_result_stays() -> None:
    write_events(1)
    target = write("published.jsonl", "")
    os.symlink(target, "link.jsonl")
    project = Project([COUNT], result="link.jsonl")
    project.make()
    project.make("clean")
    assert Path("link.jsonl").is_symlink() and b"count" in target.read_bytes()


def test_a_full_disk_is_an_error() -> None:
    write_events(1)
    assert "No space left" in Project([COUNT]).make("RESULT=/dev/full", status=2).err
