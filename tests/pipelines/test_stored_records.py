"""Records mean the same after a stage has stored them, or the run says why not."""

import pytest

from harness import write
from project import Entry, Project

ALL: Entry = {"file": "grep", "where": "k > 0"}
COMBINE: Entry = {"file": "combine"}
BY_FILE: Entry = {"file": "collate", "key": "_file", "aggregate": "count"}


def program(command: str, **more: str) -> Entry:
    return {"file": "application", "command": command, **more}


def write_tables(*rows: int) -> None:
    for number, count in enumerate(rows):
        write(f"data/{number}.csv", "k,v\n" + f"{number + 1},x\n" * count)


@pytest.mark.parametrize("rows", [(2, 3, 3), (2, 2, 2)])
@pytest.mark.parametrize("after", [[], [COMBINE]])
def test_counts_are_not_taken_for_headers(rows: tuple[int, ...], after: list[Entry]) -> None:
    write_tables(*rows)
    project = Project([program("wc -l"), *after])
    assert "output_format" in project.make(status=2).err
    assert not project.results()
    project.define([program("wc -l", output_format="lines"), *after])
    project.make()
    assert project.result().split() == [b"%d" % (count + 1) for count in rows]


@pytest.mark.parametrize(("command", "expected"), [("cut -d, -f1", b"k\n1\n2\n"),
                                                   ("head -n 1", b"k,v\n")])
def test_tables_under_one_header_are_joined(command: str, expected: bytes) -> None:
    write_tables(1, 1)
    project = Project([program(command)])
    project.make()
    assert project.result() == expected


@pytest.mark.parametrize(("own", "other"), [("csv", "jsonl"), ("jsonl", "csv")])
def test_a_result_of_another_format_needs_output_format(own: str, other: str) -> None:
    texts = {"csv": "k,v\n1,x\n", "jsonl": '{"k":1,"v":"x"}\n'}
    write(f"data/a.{own}", texts[own])
    project = Project([program("cat")], result=f"out/r.{other}")
    assert "output_format" in project.make(status=2).err
    project.define([program("cat", output_format=own)], result=f"out/r.{other}")
    project.make()
    assert project.result().decode() == texts[other]


def test_an_error_from_a_guess_names_output_format() -> None:
    write("data/a.jsonl", '{"k":1}\n')
    project = Project([program("echo text"), {"file": "collate", "key": "k"}])
    assert "output_format" in project.make(status=2).err
    project.define([program("echo text")], result="out/r.json")
    assert "output_format" in project.make(status=2).err


def test_a_parse_guards_a_table_against_formulas() -> None:
    write("data/a.csv", "k,v\n1,=A1\n")
    for entry, cell in [(ALL, "=A1"), ({"file": "parse"}, "'=A1")]:
        project = Project([entry], result="out/r.csv")
        project.make()
        assert project.result().decode() == f"k,v\n1,{cell}\n"


@pytest.mark.parametrize("chunk_size", [20, "64M"])
def test_a_missing_column_stays_missing(chunk_size: int | str) -> None:
    write("data/a.csv", "k,w\n1,x\n")
    write("data/b.csv", "k,v\n2,y\n")
    project = Project([ALL], result="out/r.jsonl", chunk_size=chunk_size)
    project.make()
    assert project.records() == [{"k": 1, "w": "x"}, {"k": 2, "v": "y"}]


def test_tables_with_equal_columns_share_a_job() -> None:
    write_tables(1, 2, 3)
    assert Project([ALL]).make().ran == 1


@pytest.mark.parametrize("last", [{"file": "uniq", "key": "v"}, {"file": "sort", "key": "v"},
                                  {"file": "top", "key": "v", "lowest": True, "number": 3}])
def test_unlike_tables_give_one_result_however_they_are_stored(last: Entry) -> None:
    for k, table in enumerate(["k,v\n{},\n", "k,w\n{},x\n", "k,v\n{},5\n"] * 3, 1):
        write(f"data/{k}.csv", table.format(k))
    results = set()
    for keep, size in [(False, "64M"), (True, "64M"), (False, "40K"), (False, "20")]:
        project = Project([{**ALL, "keep": keep}, last], chunk_size=size)
        project.make("-j2")
        results.add(project.result())
    assert len(results) == 1


def test_a_field_that_a_kept_filter_removed_is_a_warning() -> None:
    write("data/a.jsonl", '{"k":0,"v":1}\n{"k":1}\n')
    total = {"file": "collate", "aggregate": "sum,v"}
    project = Project([ALL, total])
    project.make()
    fused = project.result()
    project.define([{**ALL, "keep": True}, total])
    assert "warning: no record has the field 'v'" in project.make().err
    assert project.result() == fused


@pytest.mark.parametrize("merge", [{"file": "sort", "key": "k"}, {"file": "uniq", "key": "k"},
                                   COMBINE])
def test_file_is_refused_after_a_merge(merge: Entry) -> None:
    write_tables(1)
    project = Project([merge, ALL, BY_FILE])
    assert "f=_file" in project.make(status=2).err
    write_tables(1, 1)
    kept: list[list[Entry]] = [
        [BY_FILE, {**merge, "key": "_file"}, BY_FILE],
        [{"file": "xform", "fields": "k,_file"}, merge, BY_FILE],
        [{"file": "xform", "set": "f=_file"}, merge, {"file": "xform", "rename": "f=_file"},
         BY_FILE],
    ]
    for entries in kept:
        project.define(entries)
        project.make()
        assert [group["_file"] for group in project.records()] == ["data/0.csv", "data/1.csv"]
