"""`make why` names each kind of change, and foretells the jobs that `make` then runs."""

import re
from pathlib import Path

import pytest

from harness import jsonl
from project import Entry, Project, files_under

APP: Entry = {"name": "pass", "file": "application", "application": "pass", "level": 1}
BEST: Entry = {"name": "best", "file": "top", "identifier": "n", "number": 10}


@pytest.fixture
def project() -> Project:
    project = Project([APP, BEST])
    project.write("applications/pass", "#!/bin/sh\ncat\n").chmod(0o755)
    for n, name in enumerate("abc"):
        project.write(f"data/{name}.jsonl", jsonl([{"n": n}]))
    project.make()
    return project


def reasons(project: Project, *words: str) -> list[str]:
    """Also checks that asking changes nothing, and that the forecast holds."""
    before = files_under(project.root)
    work, because = project.make("why", *words).text.split("because:\n")
    assert files_under(project.root) == before
    assert project.make(*words).ran == sum(int(n) for n in re.findall(r"run (\d+) of", work))
    assert project.make("why").text == "Nothing would run: the results are up to date.\n"
    return [line.strip() for line in because.splitlines()]


def test_inputs(project: Project) -> None:
    project.write("data/a.jsonl", jsonl([{"n": 100}]))
    Path("data/b.jsonl").unlink()
    project.write("data/new\n.jsonl", jsonl([{"n": 7}]))
    Path("data/c.jsonl").rename("data/d.jsonl")
    assert reasons(project) == [
        "data/a.jsonl changed (2 B longer)",
        "data/new\\x0a.jsonl was added",
        "data/b.jsonl was removed",
        "data/c.jsonl was renamed to data/d.jsonl",
    ]


def test_rotation(project: Project) -> None:
    Path("data/b.jsonl").rename("data/c.jsonl")
    Path("data/a.jsonl").rename("data/b.jsonl")
    project.write("data/a.jsonl", jsonl([{"n": 9}]))
    assert reasons(project) == [
        "data/a.jsonl was added",
        "data/c.jsonl was removed",
        "data/a.jsonl was renamed to data/b.jsonl",
        "data/b.jsonl was renamed to data/c.jsonl",
    ]


def test_many_files_are_summed_up(project: Project) -> None:
    for n in range(25):
        project.write(f"data/more{n}.jsonl", jsonl([{"n": 10 + n}]))
    assert reasons(project)[10:] == ["and 15 more files were added"]


def test_parameters_and_entries(project: Project) -> None:
    project.define([{**APP, "level": "high"}, {"file": "parse"}, {**BEST, "number": 20}])
    assert reasons(project) == [
        'stage 1 (pass): level went from 1 to "high"',
        "stage 2 (parse) was added",
        "stage 3 (best): number went from 10 to 20",
    ]
    project.define([{**BEST, "number": 20, "where": "n > 0"}])
    assert reasons(project) == [
        'stage 1 (best): where was set to "n > 0"',
        "entry 1 (pass) was removed",
        "entry 2 (parse) was removed",
        "applications/pass is no longer used",
    ]


def test_application_and_force(project: Project) -> None:
    project.write("applications/pass", "#!/bin/sh\nsort\n")
    assert reasons(project) == ["applications/pass was edited"]
    assert reasons(project, "FORCE=best") == ["FORCE redoes stage 2 (best) onward"]


def test_damage(project: Project) -> None:
    (last,) = Path("stages/2").glob("*/1/*.jsonl")
    last.write_text("")
    assert reasons(project) == [f"{last} is damaged"]
    last.unlink()
    project.write("out/result.jsonl", "mine\n")
    assert reasons(project) == [f"{last} is missing", "out/result.jsonl was edited"]


def test_a_failed_run_keeps_the_reasons(project: Project) -> None:
    project.write("data/a.jsonl", "oops\n")
    project.make(status=2)
    text = project.make("why").text
    assert "data/a.jsonl changed" in text
    assert re.search(r"stage \d \(\w+\) failed last time: ", text)


def test_a_change_that_needs_no_work() -> None:
    project = Project([BEST])
    project.write("data/a.jsonl", jsonl([{"n": 1}]))
    assert "has finished here yet" in reasons(project)[0]
    Path("data/a.jsonl").rename("data/b.jsonl")
    assert project.make("why").text.endswith("work:\n  data/a.jsonl was renamed to data/b.jsonl\n")
    assert project.make().ran == 0
    assert "renamed" not in project.make("why").text


def test_the_basis_is_written_only_on_a_change(project: Project) -> None:
    (basis,) = Path("stages/.ripplemake").glob("*.basis")
    before = basis.stat()
    Path("data/a.jsonl").touch()
    project.make()
    assert (basis.stat().st_ino, basis.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    basis.write_bytes(b"damaged")
    assert "Nothing would run" in project.make("why").text
