"""Pipeline files and inputs as people type and save them, and plans past their limits."""

import json

import pytest

from harness import run, shell, write
from project import Project

COUNT = {"file": "collate"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("\u201cdata\u201d: \u201cd\u201d,".encode(), "only straight double quotes"),
        (b"'data': 'd',", "only straight double quotes"),
        ('\u00a0"data": "d",'.encode(), "no-break space"),
        (b"# the inputs", "a comment starts with //"),
        (b'"data": "C:\\logs",', "a backslash in a string is written twice"),
        (b'"data": "donn\xe9es",', "not UTF-8"),
        (b'"comment": ' + b"[" * 100_000, "nested deeper than 64"),
    ],
    ids=["curly", "single", "space", "hash", "path", "latin-1", "deep"],
)
def test_a_habit_is_named(line: bytes, message: str) -> None:
    write("pipeline.json", b'{\n%s\n"pipeline": [{"file": "collate"}]}' % line)
    error = run("rp-gen", status=2).err
    assert error.startswith("rp-gen: pipeline.json:2: ") and message in error


def test_a_long_file_with_dots_in_its_keys() -> None:
    notes = {"a": {"b": 1}, "a.b": 2, "": list(range(500_000))}
    write("pipeline.json", json.dumps({"comment": notes, "pipeline": [COUNT]}, indent=1))
    assert "Makefile" in shell("ulimit -t 20; rp-gen; ls").text


def test_an_option_of_another_format_draws_a_warning() -> None:
    write("data/a", '{"n":1}\n')
    project = Project([COUNT], format="jsonl", delimiter=";")
    assert project.make().err.count("'delimiter' is for csv and tsv") == 1
    assert project.records() == [{"count": 1}]


@pytest.mark.parametrize("first", [[], [{"file": "split", "parts": 3}]], ids=["whole", "split"])
def test_json_documents_are_inputs(first: list[dict[str, object]]) -> None:
    records = [{"n": number} for number in range(100)]
    write("data/a.json", json.dumps(records))
    write("data/b.json", json.dumps(records, indent=2))
    project = Project([*first, {"file": "grep", "where": "n < 50"}], chunk_size=200)
    project.make()
    assert project.records() == records[:50] * 2


@pytest.mark.no_sanitizer("ulimit -v")
def test_too_many_chunks_are_refused_before_they_are_cut() -> None:
    write("data/a.txt", "a\n" * 1_200_000)
    Project([{"file": "split", "chunk_size": 1}, {"file": "application", "command": "cat"}])
    assert "more than 1000000 chunks" in shell("ulimit -t 20 -v 500000; make", status=2).err
