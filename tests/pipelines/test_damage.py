"""Damage that leaves a file well formed, or that comes in the middle of a run."""

import json
from pathlib import Path

import pytest

from events import COUNT, counts, stage_files, write_events
from harness import write
from project import Entry, Project

STORE: Entry = {"file": "parse", "keep": True}
OVERWRITE = 'for f in stages/1/*/1/*; do printf \'{"k":"z"\' 1<>"$f"; done'


def after_stage_1(script: str, last: list[Entry]) -> Project:
    """Runs `script` once, when stage 1 is done and before `last` reads it."""
    once = f"cd '{Path.cwd()}' && if mkdir meddled 2>/dev/null; then {script}; fi"
    return Project([STORE, {"file": "application", "command": once},
                    {"file": "initiate", "input_key_prefix": 1}, *last])


@pytest.mark.parametrize("script", [OVERWRITE, "for f in stages/4/*/*.job; do : > $f; done"])
def test_a_file_damaged_during_a_run_reaches_no_result(script: str) -> None:
    write_events(1)
    project = after_stage_1(script, [COUNT])
    assert "planning again" in project.make().err
    assert project.records() == counts()
    assert project.make().ran == 0


def test_a_job_that_read_a_damaged_file_does_not_outlive_a_kill() -> None:
    write_events(1)
    # The parents of the shell are rp-apply, the second make and rp-gen.
    parent = "$(awk '/^PPid/ { print $2 }' /proc/%s/status)"
    kill = f"if mkdir '{Path.cwd()}/killed'; then kill -9 {parent % (parent % '$PPID')}; fi; cat"
    project = after_stage_1(OVERWRITE, [COUNT, {"file": "application", "command": kill}])
    project.make(status=2)
    project.make()
    assert project.records() == counts()


def test_a_stage_file_damaged_before_it_is_published() -> None:
    write_events(1)
    once = f"cd '{Path.cwd()}' && if mkdir meddled 2>/dev/null; then {OVERWRITE}; fi"
    project = Project([{**STORE, "result": "out/all.jsonl"}, COUNT,
                       {"file": "application", "command": once, "result": "nothing.jsonl"}])
    project.make()
    assert project.result() == Path("data/0000.jsonl").read_bytes()


@pytest.mark.parametrize("file, old, new", [("done", '"set_aside":1', '"set_aside":7'),
                                            ("rejects", "junk", "funk")])
def test_a_tally_is_not_taken_from_a_damaged_file(file: str, old: str, new: str) -> None:
    write("data/a.jsonl", '{"k":"a"}\n{junk\n')
    project = Project([COUNT], bad="skip")
    warning, rejects = project.make().err, project.make("rejects").out
    (path,) = Path("stages").rglob(f"*.{file}")
    path.write_text(path.read_text().replace(old, new))
    assert project.make().err == warning
    assert project.make("rejects").out == rejects


def test_a_job_that_fails_on_decay_has_its_input_made_again() -> None:
    write_events(1)
    project = Project([STORE])
    project.make()
    (path,) = stage_files()
    path.write_text(path.read_text().replace("{", "?", 1))
    # A decaying disk moves no stamp, so the record is given the file's.
    (done,) = Path("stages").rglob("*.done")
    record = json.loads(done.read_text())
    del record["seal"]
    record["outputs"][0]["stamp"].update(modified=path.stat().st_mtime_ns,
                                         changed=path.stat().st_ctime_ns)
    done.write_text(json.dumps(record))
    project.define([STORE, COUNT])
    assert "planning again" in project.make().err
    assert project.records() == counts()


def test_records_without_digests_of_their_own_still_count() -> None:
    write("data/a.jsonl", '{"k":"a"}\n{junk\n')
    project = Project([COUNT], bad="skip")
    project.make()
    (path,) = Path("stages").rglob("*.done")
    record = json.loads(path.read_text())
    del record["seal"], record["rejects"]
    path.write_text(json.dumps(record))
    assert project.make().ran == 0
