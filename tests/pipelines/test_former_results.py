"""What becomes of earlier results, and of other files where results go."""

import os
from pathlib import Path

import pytest

from harness import write
from project import Entry, Project

PARSE: Entry = {"file": "parse"}
ONE = '{"n":1}\n'
TWO = '{"n":2}\n'


def test_only_the_result_of_a_removed_input_is_removed() -> None:
    write("data/a.jsonl", ONE)
    write("data/b.jsonl", TWO)
    project = Project([PARSE], result="v2/report.csv")
    project.make()
    for directory in ["v1", "v2"]:
        project.define([PARSE], per_input=True, result=directory)
        project.make()
    os.remove("data/b.jsonl")
    project.make()
    project.define([PARSE], per_input=True, result="v2", data="v1", exclude="b.*")
    project.make()
    assert sorted(map(str, Path().glob("v?/*"))) == [
        "v1/a.jsonl", "v1/b.jsonl", "v2/a.jsonl", "v2/report.csv"]


def test_a_former_result_is_an_input() -> None:
    write("data/a.jsonl", TWO)
    write("archive/1.jsonl", ONE)
    project = Project([PARSE], result="archive/2.jsonl")
    project.make()
    for _ in range(2):
        assert project.make("DATA=archive", "RESULT=out/all.jsonl").err == ""
        assert project.records() == [{"n": 1}, {"n": 2}]


def test_a_former_result_among_the_data_is_left_out_by_name() -> None:
    write("data/a.jsonl", ONE)
    project = Project([PARSE], result="data/all.jsonl")
    assert project.make().err == project.make().err == ""
    assert "data/all.jsonl: is not read" in project.make("RESULT=out/all.jsonl").err
    assert project.records() == [{"n": 1}]


def test_the_data_may_come_to_hold_the_result() -> None:
    write("data/a.jsonl", ONE)
    project = Project([PARSE])
    project.make()
    assert project.make("DATA=.").err == ""
    assert project.records() == [{"n": 1}]


@pytest.mark.parametrize("settings", [{"input_name": "a.jsonl"}, {"include": "a.*"},
                                      {"exclude": "b.*"}, {"data": "data/a*"}])
def test_a_result_overwrites_no_file_among_the_data(settings: Entry) -> None:
    write("data/a.jsonl", ONE)
    other = write("data/b.jsonl", TWO)
    project = Project([PARSE], result="data/b.jsonl", **settings)
    assert "would overwrite" in project.make(status=2).err
    assert other.read_text() == TWO
    other.unlink()
    for text in [ONE, ONE + TWO]:
        write("data/a.jsonl", text)
        project.make()
        assert other.read_text() == text


def test_an_input_that_now_fails_keeps_no_stale_result() -> None:
    project = Project([{"file": "application", "command": "grep good", "bad": "skip"}],
                      per_input=True)
    project.write("data/a.txt", "good\n")
    project.write("data/b.txt", "good\n")
    project.make()
    project.write("data/b.txt", "bad\n")
    project.make()
    assert project.results() == {"a.txt": b"good\n"}
