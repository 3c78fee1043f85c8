"""Bad input in a pipeline: the user's own file and line, and nothing half published."""

import gzip
from pathlib import Path

import pytest

from events import COUNT, ODD, events, write_events
from harness import write
from project import Entry, Project

CUT_UP = pytest.mark.parametrize(
    "first",
    [{}, {"chunk_size": 200}, {"keep": True}, {"file": "split", "parts": 4}],
    ids=["pack", "chunks", "kept", "split"],
)


def damaged(compressed: bool = False) -> str:
    """Lines 41 and 52 are malformed."""
    write_events(2)
    text = (events("a", 40) + '{"k":\n' + events("b", 10) + "junk\n" + events("c")).encode()
    name = "data/a b.jsonl.gz" if compressed else "data/a b.jsonl"
    write(name, gzip.compress(text) if compressed else text)
    return name


@CUT_UP
@pytest.mark.parametrize("compressed", [False, True])
def test_a_malformed_record_fails_the_run(first: Entry, compressed: bool) -> None:
    write_events(2)
    project = Project([{"file": "parse", **first}, COUNT])
    project.make()
    before = project.result()
    name = damaged(compressed)
    for _ in range(2):
        assert f" {name}:41: " in project.make(status=2).err
    assert project.result() == before


@CUT_UP
@pytest.mark.parametrize("compressed", [False, True])
def test_records_set_aside_are_reported_on_cached_runs_too(first: Entry, compressed: bool) -> None:
    name = damaged(compressed)
    project = Project([{"file": "parse", **first}, {**COUNT, "key": None}], bad="skip")
    made = project.make()
    assert f" {name}:41: " in made.err and "(2 records of this file set aside)" in made.err
    assert project.records() == [{"count": 110}]
    assert project.make().err == made.err
    Path(name).rename(name.replace("a b", "c"))
    cached = project.make()
    assert (cached.ran, cached.err) == (0, made.err.replace("a b", "c"))


@CUT_UP
def test_a_file_in_which_nothing_parses(first: Entry) -> None:
    write("data/a.jsonl", "junk\n" * 100 + events(0))
    project = Project([{"file": "parse", **first}, COUNT], bad="skip")
    assert "100 records" in project.make().err
    write("data/b.jsonl", "junk\n" * 100)
    for _ in range(2):
        message = project.make(status=2).err
        assert "data/b.jsonl:1: " in message and "nothing in this file parses" in message


@CUT_UP
def test_a_field_is_judged_over_the_whole_stage(first: Entry) -> None:
    write_events(3)
    entries = [{"file": "parse", **first}, {**COUNT, "aggregate": "sum,rare"}]
    project = Project(entries, chunk_size=200)
    for _ in range(2):
        message = project.make(status=2).err
        assert "entry 2 (collate): no record has the field 'rare' (fields seen: k, n)" in message
    assert not project.results()
    write("data/rare.jsonl", '{"k":"z","rare":3}\n')
    assert project.make().err == ""
    assert project.records()[-1] == {"k": "z", "sum_rare": 3}


def test_an_unknown_field_in_an_expression_is_one_warning() -> None:
    write_events(3)
    project = Project([{"file": "grep", "where": "m > 1"}], chunk_size=200)
    for _ in range(2):
        assert project.make().err.count("warning: no record has the field 'm'") == 1


def test_a_truncated_archive_publishes_nothing() -> None:
    write_events(1)
    write("data/a.jsonl.gz", gzip.compress(events(0).encode())[:-6])
    project = Project([ODD], bad="skip")
    assert "data/a.jsonl.gz" in project.make(status=2).err
    assert not project.results()


def test_formats_are_mixed_only_by_parse() -> None:
    write("data/a.csv", "n\n1\n")
    write("data/b.jsonl", '{"n":3}\n')
    project = Project([ODD])
    assert "not mixed without a parse entry" in project.make(status=2).err
    project.define([{"file": "parse"}, ODD])
    project.make()
    assert project.records() == [{"n": 1}, {"n": 3}]
