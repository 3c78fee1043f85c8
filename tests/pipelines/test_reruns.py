"""Incremental equals clean, and work follows the change."""

import json
import os
import random
import shutil
import time
from operator import itemgetter
from pathlib import Path

import pytest

from events import BEST, COUNT, ODD, counts, events, stage_files, write_events
from harness import run, shell, write
from project import Project

OWN_JOBS = {"chunk_size": "1K"}


def counting(files: int = 4) -> Project:
    write_events(files)
    project = Project([{**COUNT, **OWN_JOBS}])
    assert project.make().ran == files + 1
    return project


def test_an_input_comes_and_goes() -> None:
    project = counting()
    for _ in range(2):
        os.rename("data/0001.jsonl", "aside")
        assert project.check().ran == 1
        assert project.records() == counts()
        os.rename("aside", "data/0001.jsonl")
        assert project.check().ran == 2
        assert project.records() == counts()


@pytest.mark.parametrize("date", [10**9, time.time() + 86400], ids=["2001", "tomorrow"])
def test_equal_size_and_any_date(date: float) -> None:
    project = counting()
    for seed in "xy":
        os.utime(write("data/0002.jsonl", events(seed)), (date, date))
        assert project.make().ran == 2
        assert project.records() == counts()
        assert project.make().ran == 0


def test_identical_inputs_both_count() -> None:
    project = counting()
    shutil.copy("data/0000.jsonl", "data/twin.jsonl")
    assert project.make().ran == 1
    assert project.records() == counts()


def test_order_counts() -> None:
    write("data/a.jsonl", '{"n":1}\n')
    write("data/b.jsonl", '{"n":2}\n')
    project = Project([{"file": "collate", "aggregate": "x=first,n"}], chunk_size=16)
    project.make()
    os.rename("data/a.jsonl", "data/c.jsonl")
    assert project.make().ran == 1
    assert project.records() == [{"x": 2}]


def test_touching_copying_and_reformatting_rerun_nothing() -> None:
    write_events(3, directory="one/data")
    project = Project([{**ODD, "keep": True}, COUNT, BEST], "one", chunk_size="1K")
    jobs = project.make().ran
    shell("find one -type f -exec touch {} +")
    pipeline = json.loads(Path("one/pipeline.json").read_text())
    pipeline["pipeline"] = [dict(reversed(entry.items())) for entry in pipeline["pipeline"]]
    pipeline["functions"] = {"best": pipeline["pipeline"].pop()}
    pipeline["pipeline"].append({"name": "best", "memory_size": 512})
    project.write("pipeline.json", json.dumps(pipeline))
    made = project.make()
    assert (made.ran, made.reused) == (0, jobs)
    shell("cp -r one two && rm -r one")
    assert "0 jobs run" in run("make", "-C", "two").text


def test_an_edit_reruns_nothing_stored_before_it() -> None:
    write_events(4)
    project = Project([{**ODD, "keep": True}, COUNT, BEST], chunk_size="1K")
    project.make()
    project.define([{**ODD, "keep": True}, COUNT, {**BEST, "number": 2}], chunk_size="1K")
    assert project.check().ran == 1
    project.define([{**ODD, "keep": True}, {**COUNT, "key": "n"}, BEST], chunk_size="1K")
    made = project.check()
    assert (made.ran, made.reused) == (2, 4)


def test_a_name_counts_only_where_it_reaches_the_output() -> None:
    write("data/a.jsonl", '{"log_file":"x"}\n')
    project = Project([{**COUNT, "key": "log_file"}])
    project.make()
    os.rename("data/a.jsonl", "data/b.jsonl")
    assert project.make().ran == 0
    project.define([{**COUNT, "key": "_file"}])
    project.make()
    os.rename("data/b.jsonl", "data/c.jsonl")
    project.make()
    assert project.records() == [{"_file": "data/c.jsonl", "count": 1}]


@pytest.mark.parametrize("chunk_size", ["64M", "100K", "1K"], ids=["a pack", "packs", "own jobs"])
def test_one_input_among_a_thousand(chunk_size: str) -> None:
    write_events(1000, 3)
    project = Project([COUNT, BEST], chunk_size=chunk_size)
    assert project.make("-j4").ran > (1000 if chunk_size == "1K" else 1)
    for seed in range(15):
        write(f"data/{random.Random(seed).randrange(1000):04}x.jsonl", events(f"new {seed}", 3))
        assert 2 <= project.make().ran <= 8
    assert project.records() == sorted(counts(), key=itemgetter("count"), reverse=True)[:3]


def test_thousands_of_long_paths() -> None:
    write_events(3000, 1, "data/" + "d" * 40)
    project = Project([COUNT])
    project.make()
    assert project.records() == counts()


def test_a_sample_leaves_the_full_cache_alone() -> None:
    project = counting()
    write("sample/a.jsonl", events("sample"))
    project.make("DATA=sample")
    assert project.records() == counts("sample")
    assert project.make().ran == 0
    assert project.records() == counts()


def test_a_file_waits_only_for_its_own_previous_step() -> None:
    write_events(3)
    Project([{"file": "parse", "keep": True}, {**ODD, "keep": True}], chunk_size="1K")
    rules = [line.split() for line in run("rp-gen", "--plan").text.splitlines()]
    second_steps = [rule[1:] for rule in rules if rule and rule[0].startswith("stages/2/")]
    assert [len(needs) for needs in second_steps] == [1, 1, 1]
    assert len({needs[0] for needs in second_steps}) == 3


def test_the_disk_stays_small() -> None:
    project = counting()
    for seed in range(5):
        write("data/0000.jsonl", events(f"edit {seed}"))
        project.make()
        assert len(stage_files()) == len(list(Path("stages/1").iterdir())) == 5
