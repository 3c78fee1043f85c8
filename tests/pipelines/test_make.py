"""rp-gen, the Makefile that it writes, and make's own options."""

import json
import os
import re
from pathlib import Path

import pytest

from events import BEST, COUNT, ODD, counts, events, stage_files, write_events
from harness import run, shell, write
from project import Project, files_under


@pytest.fixture
def project() -> Project:
    """Three jobs in stage 1, and one each in stages 2 and 3."""
    write_events(3)
    return Project([{**ODD, "keep": True, "chunk_size": "1K"}, COUNT, BEST])


def commands_in(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.startswith("rp-") and "--make" not in line]


def test_n_and_q_tell_the_truth_and_change_nothing(project: Project) -> None:
    for expected in (5, 3):
        before = files_under(Path())
        project.make("-q", status=1)
        assert len(commands_in(project.make("-n").text)) == expected
        project.make("-n", "clean")
        project.make("-n", "FORCE=1")
        assert files_under(Path()) == before
        assert project.make().ran == expected
        project.make("-q")
        assert not commands_in(project.make("-n").text)
        write("data/0001.jsonl", events("edit"))


def test_t_is_refused(project: Project) -> None:
    assert "make -t" in project.make("-t", status=2).err
    assert not stage_files()


def test_k_goes_on_past_a_failure(project: Project) -> None:
    write("data/0000.jsonl", "junk\n")
    project.make("-k", status=2)
    assert len(stage_files()) == 2
    project.make("-i")
    assert not project.results()
    write_events(3)
    assert project.check().reused == 2


def test_s_is_silent(project: Project) -> None:
    assert project.make("-s").text == ""
    assert project.results()


@pytest.mark.parametrize(
    ("word", "jobs"), [("-B", 5), ("FORCE=1", 5), ("FORCE=2", 2), ("FORCE=top", 1)]
)
def test_forcing(project: Project, word: str, jobs: int) -> None:
    project.make()
    for _ in range(2):
        assert project.check(word).ran == jobs
    assert project.make().ran == 0
    assert len(stage_files()) == 5


def test_the_environment_sets_no_variable(project: Project) -> None:
    shell("DATA=absent RESULT=r WORK=w FORCE=9 PIPELINE=p make")
    assert project.make().ran == 0


def test_the_plan_runs_by_itself(project: Project) -> None:
    write("alone.mk", run("rp-gen", "--plan", "pipeline.json").out)
    assert len(commands_in(run("make", "-j2", "-f", "alone.mk").text)) == 5
    assert project.check().ran == 0


def test_a_pipeline_file_of_any_name() -> None:
    write_events(1, directory="a b/data")
    write("a b/my $job #1.json", json.dumps({"pipeline": [COUNT]}))
    for _ in range(2):
        run("rp-gen", "a b/my $job #1.json")
    run("make", "-C", "a b")
    assert len(Path("a b/out/result.jsonl").read_text().split()) == len(counts("a b/data"))


@pytest.mark.parametrize("name", ["Makefile", "makefile", "GNUmakefile"])
def test_a_foreign_makefile_is_left_alone(project: Project, name: str) -> None:
    with open(name, "a") as makefile:
        makefile.write("mine:\n")
    before = files_under(Path())
    assert "is left as it is" in run("rp-gen", status=1).err
    assert files_under(Path()) == before


def test_a_later_stage_format_is_refused(project: Project) -> None:
    write("stages/.ripplemake/format", "2\n")
    assert "later Ripplemake" in project.make(status=2).err
    assert os.listdir("stages") == [".ripplemake"]


def test_only_a_job_that_runs_alone_gets_threads() -> None:
    project = Project([{"file": "collate", "key": "n", "chunk_size": 400},
                       {"file": "top", "identifier": "count"}])
    project.write("data/a.jsonl", "".join(f'{{"n":{n % 7}}}\n' for n in range(200)))
    project.check("-j2")
    threads = re.findall(r"--jobs=(\d+)", Path("stages/plan.mk").read_text())
    assert threads[:-2] == ["1"] * 4
    assert threads[-2:] == [str(min(2, len(os.sched_getaffinity(0))))] * 2
