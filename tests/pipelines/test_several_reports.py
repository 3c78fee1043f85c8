"""Several results from one pipeline, and several pipelines on one stage directory."""

import json
from pathlib import Path

import pytest

from events import BEST, COUNT, ODD, events, stage_files, write_events
from harness import shell, write
from project import Entry, Project


def reports(keep: bool = False, number: int = 2) -> list[Entry]:
    return [
        {**ODD, "name": "odd", "keep": keep},
        {**COUNT, "result": "out/counts.csv"},
        {**BEST, "result": "out/best.jsonl"},
        {"file": "top", "identifier": "n", "number": number, "from": "odd",
         "result": "out/top.jsonl"},
        {"file": "collate", "aggregate": "count", "from": 0},
    ]


@pytest.mark.parametrize("keep", [False, True])
def test_each_report_equals_its_pipe(keep: bool) -> None:
    write_events(3)
    project = Project(reports(keep), result="out/all.jsonl", chunk_size="1K")
    project.make("-j2")
    odd = "rp-grep 'n % 2 == 1' data/* | "
    assert project.results() == {
        "counts.csv": shell(odd + "rp-collate -k k -a count | rp-show --csv").out,
        "best.jsonl": shell(odd + "rp-collate -k k -a count | rp-top -k count -n 3").out,
        "top.jsonl": shell(odd + "rp-top -k n -n 2").out,
        "all.jsonl": b'{"count":60}\n',
    }


def test_editing_one_report_leaves_the_others() -> None:
    write_events(3)
    project = Project(reports())
    project.make()
    written = Path("out/counts.csv").stat().st_ctime_ns
    project.define(reports(number=5))
    assert project.check().ran == 1
    assert Path("out/counts.csv").stat().st_ctime_ns == written


def test_a_fused_entry_can_have_a_result() -> None:
    write_events(2)
    project = Project([{**ODD, "result": "out/odd.jsonl"}, COUNT])
    project.make("RESULT=out/last.jsonl")
    assert list(project.results()) == ["last.jsonl", "odd.jsonl"]
    assert project.results()["odd.jsonl"] == shell("rp-grep 'n % 2 == 1' data/*").out


def test_two_reports_need_two_names() -> None:
    write_events(1)
    project = Project([{**COUNT, "result": "out/./a.jsonl"}, BEST], result="out/a.jsonl")
    assert "two results would have this name" in project.make(status=2).err


@pytest.mark.parametrize("apart", [False, True], ids=["one directory", "two directories"])
def test_pipelines_share_their_first_stages(apart: bool) -> None:
    write_events(3)
    first: Entry = {**ODD, "keep": True, "chunk_size": "1K"}
    entries: list[Entry] = [first, {"file": "top", "identifier": "n"}]
    one = Project([first, COUNT])
    if apart:
        other, words = Project(entries, "other", data="../data"), "WORK=../stages"
    else:
        write("other.json", json.dumps({"result": "out/other.jsonl", "pipeline": entries}))
        other, words = one, "PIPELINE=other.json"
    assert one.make().ran == 4
    made = other.make(words)
    assert (made.ran, made.reused) == (1, 3)
    assert one.make().ran == 0

    write("data/0000.jsonl", events("edit"))
    assert (other.make(words).ran, one.make().ran) == (2, 1)
    assert len(stage_files(1)) == 3
    one.make("clean")
    assert other.make(words).ran == 0
    other.make("clean", words)
    assert not Path("stages").exists()
