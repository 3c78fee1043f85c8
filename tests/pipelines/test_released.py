"""Today's commands on a stage directory of the last release."""

import shutil
from pathlib import Path

import pytest

import released
from harness import jsonl, run
from project import Project, files_under


@pytest.fixture
def project() -> Project:
    return Project.at(released.unpack())


def test_nothing_runs_and_the_results_are_the_same(project: Project) -> None:
    results = project.results()
    project.make("-q")
    shutil.rmtree(project.root / "out")
    made = project.make()
    assert (made.ran, made.reused) == (0, released.JOBS)
    assert "data/bad.jsonl:21" in made.err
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


@pytest.mark.parametrize("goal", ["status", "log", "rejects"])
def test_the_job_records_say_what_they_said(project: Project, goal: str) -> None:
    assert project.make("-s", goal).text == Path(f"{goal}.txt").read_text()


def test_why_knows_the_last_run(project: Project) -> None:
    pipeline = project.root / "pipeline.json"
    pipeline.write_text(pipeline.read_text().replace('"number": 2', '"number": 3'))
    (project.root / "data/small 2.jsonl").unlink()
    why = project.make("why").text
    assert "number went from 2 to 3" in why
    assert "data/small 2.jsonl was removed" in why


def test_verify_drops_only_the_damaged_file(project: Project) -> None:
    before = files_under(project.root / "stages/1")
    damaged = min(project.root.glob("stages/1/*/*/*.part"))
    damaged.write_bytes(damaged.read_bytes()[::-1])
    project.make("verify")
    lost = before.keys() - files_under(project.root / "stages/1").keys()
    assert lost == {str(damaged.relative_to(project.root / "stages/1"))}


def test_clean_knows_the_old_files_as_its_own(project: Project) -> None:
    project.make("clean")
    assert project.results() == {}
    assert list(project.root.glob("stages/[0-9]*")) == []


def test_the_makefile_can_be_written_anew(project: Project) -> None:
    run("rp-gen", project.root / "pipeline.json")
    assert project.make().ran == 0
