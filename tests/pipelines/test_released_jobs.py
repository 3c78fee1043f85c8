"""The jobs of release 0.1.0 still count where their inputs are read as they were then."""

import shutil
from pathlib import Path

import pytest

import released
from harness import jsonl
from project import Project


@pytest.fixture
def project() -> Project:
    return Project.at(released.unpack("0.1.0-strict"))


def test_nothing_runs_and_the_results_are_the_same(project: Project) -> None:
    results = project.results()
    project.make("-q")
    shutil.rmtree(project.root / "out")
    made = project.make()
    assert (made.ran, made.reused) == (0, 74)
    assert project.results() == results


def test_a_clean_run_gives_the_same_results(project: Project) -> None:
    assert project.clean_results() == project.results()


def test_old_partial_results_merge_to_the_same_results(project: Project) -> None:
    results = project.results()
    merged = list(project.root.glob("stages/[125]/*/*/*.jsonl"))
    for path in merged:
        path.unlink()
    shutil.rmtree(project.root / "out")
    assert project.make().ran == len(merged) == 4
    assert project.results() == results


def test_an_added_input_joins_the_old_work(project: Project) -> None:
    rows = [{"user": user, "n": n + 0.1, "tag": n} for n in range(9) for user in ("ada", "new")]
    project.write("data/more.jsonl", jsonl(rows))
    assert "stage 1 (groups): 2 jobs" in project.check().text


def test_later_stages_are_made_from_old_compressed_and_pivot_files(project: Project) -> None:
    results = project.results()
    for stage in (7, 8, 10, 13):
        shutil.rmtree(project.root / f"stages/{stage}")
    shutil.rmtree(project.root / "out")
    assert "stage 6" not in project.make().text
    assert project.results() == results


@pytest.mark.parametrize("goal", ["status", "log"])
def test_the_job_records_say_what_they_said(project: Project, goal: str) -> None:
    assert project.make("-s", goal).text == Path(f"{goal}.txt").read_text()
