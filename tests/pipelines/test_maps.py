"""map, match and initiate."""

from pathlib import Path
from typing import Any

import pytest

from harness import jsonl
from project import Entry, Project


def command(text: str, **more: Any) -> Entry:
    return {"file": "application", "command": text, "output_format": "lines", **more}


def over(bucket: str, parameter: str, **more: Any) -> Entry:
    return {"file": "map", "map_bucket": bucket, "bucket_key_value": parameter, **more}


def with_files(entries: list[Entry], **settings: Any) -> Project:
    project = Project(entries, root="my work", **settings)
    files = {"data/a": "a1\na2", "data/b": "b1", "items/x": "3", "items/y z": "5", "more/m": "7"}
    for name, text in files.items():
        project.write(f"{name}.txt", text + "\n")
    return project


def lines_of(project: Project) -> list[str]:
    project.make("-j2")
    return project.result().decode().splitlines()


SHOW = command('echo $(cat - "$RP_PARAM_P")')


def test_items_as_a_parameter() -> None:
    project = with_files([over("items", "p"), SHOW])
    assert lines_of(project) == ["a1 a2 3", "b1 3", "a1 a2 5", "b1 5"]
    project.write("items/x.txt", "4\n")
    assert project.check().ran == 2
    project.write("items/new.txt", "4\n")
    assert project.check().ran == 2
    (project.root / "items/x.txt").unlink()
    assert project.check().ran == 0


@pytest.mark.parametrize(
    "before, inputs",
    [
        ([], ["a1 a2", "b1"]),
        ([{"file": "split", "chunk_size": 3}], ["a1", "a2", "b1"]),
        ([{"file": "grep", "where": "line != 'a1'"}], ["a2", "b1"]),
        ([command("tr a c", compress=True)], ["c1 c2", "b1"]),
    ],
)
def test_items_as_the_input(before: list[Entry], inputs: list[str]) -> None:
    project = with_files([*before, over("items", "key", input_key_value="p"), SHOW])
    assert lines_of(project) == [f"{item} {text}" for item in "35" for text in inputs]
    project.write("data/b.txt", "b2\n")
    project.check()


def test_directories_as_items() -> None:
    project = with_files([over("sets", "p", directories=True), command('cat "$RP_PARAM_P"/*')])
    for name in ("1/a", "1/b", "2/a", "loose"):
        project.write(f"sets/{name}", name + "\n")
    (project.root / "data/b.txt").unlink()
    assert lines_of(project) == ["1/a", "1/b", "2/a"]


def test_a_map_inside_a_map() -> None:
    show = command('echo $(cat - "$RP_PARAM_P" "$RP_PARAM_Q")')
    project = with_files([over("more", "p"), SHOW, over("items", "q"), show], input_name="b.txt")
    assert lines_of(project) == ["b1 7 7 3", "b1 7 7 5"]


def test_ranges_go_back_to_the_data_and_hand_the_pivots_on() -> None:
    pivots = [{"file": "pivot"}, over("items", "p", ranges=True)]
    settings = {"identifier": "line", "num_bins": 2, "input_name": "a.txt"}
    project = with_files([*pivots, command('echo $(cat; wc -l < "$RP_PARAM_PIVOTS")')], **settings)
    assert lines_of(project) == ["a1 a2 2", "a1 a2 2"]
    project.define([*pivots, {"file": "sort"}, SHOW], **settings)
    assert lines_of(project) == ["a1 3", "a1 5", "a2 3", "a2 5"]


def contest(bucket: str, parameter: str) -> list[Entry]:
    score = f'echo "{{\\"n\\":$(cat "$RP_PARAM_{parameter.upper()}")}}"'
    return [
        over(bucket, parameter),
        command(score, output_format="jsonl"),
        {"file": "match", "identifier": "n", "find": "max sum"},
        {"file": "initiate", "input_key_prefix": "0"},
    ]


def test_the_winner_becomes_the_parameter() -> None:
    project = with_files([*contest("items", "p"), SHOW])
    assert lines_of(project) == ["a1 a2 5", "b1 5"]
    for text, best in [("9", "9"), ("8", "8"), ("1", "5")]:
        project.write("items/x.txt", text)
        assert lines_of(project) == [f"a1 a2 {best}", f"b1 {best}"]
    project.write("items/x.txt", "null")
    project.write("items/y z.txt", "null")
    assert "no winner" in project.make(status=2).err


def test_each_winner_lasts_until_its_parameter_is_mapped_again() -> None:
    show = command('echo $(cat "$RP_PARAM_P" "$RP_PARAM_Q")')
    contests = [*contest("items", "p"), *contest("more", "q")]
    project = with_files([*contests, show], input_name="b.txt")
    assert lines_of(project) == ["5 7"]
    project.define([*contests, over("items", "p"), show], input_name="b.txt")
    assert lines_of(project) == ["3 7", "5 7"]


@pytest.mark.parametrize("size", [10, 1000])
def test_confidence_counts_the_rows_of_whole_files(size: int) -> None:
    match = {"file": "match", "format": "confidence", "identifier": "q-value", "find": "max sum"}
    project = Project([{"file": "split", "chunk_size": size}, match])
    for name, values in {"a": [0.9, 0.011, 0.001, 5.0], "b": [0.01, 1e-9, 0.5]}.items():
        project.write(f"data/{name}.tsv", "id\tq-value\n" + "".join(f"x\t{q}\n" for q in values))
    project.make("-j2")
    assert project.records() == [{"key": "data/b.tsv", "score": 2}]


def test_files_of_several_inputs_compete_by_number() -> None:
    project = Project([{"file": "sort"}, {"file": "match"}], identifier="n", num_bins=2)
    project.write("data/a.jsonl", jsonl({"n": n} for n in (1, 4)))
    project.write("data/b.jsonl", jsonl({"n": n} for n in (2, 3)))
    project.make()
    assert project.records() == [{"key": "stage 1, file 2", "score": 7}]


def test_initiate_waits_and_then_feeds_an_earlier_stage() -> None:
    log = f"'{Path.cwd()}/log'"
    again = {"file": "initiate", "input_key_prefix": 1}
    entries = [command("tr ab cd"), command(f"echo >> {log}"), again]
    entries.append(command(f"cat; wc -l < {log}"))
    assert lines_of(with_files(entries)) == ["c1", "c2", "2", "d1", "2"]


@pytest.mark.parametrize(
    "entry, message",
    [
        (over("absent", "p"), "no directory 'absent'"),
        (over("items", "key"), "one of"),
        (over("items", "p", directories=True), "holds no directories"),
        ({"file": "map", "bucket_key_value": "p"}, "'map_bucket' is required"),
        ({"file": "initiate", "input_key_prefix": 1}, "earlier stage"),
        ({"file": "match", "identifier": "n", "find": "min"}, "mean"),
    ],
)
def test_a_mistake_is_named(entry: Entry, message: str) -> None:
    project = with_files([SHOW])
    project.define([entry, SHOW])
    err = project.make(status=2).err
    assert "entry 1" in err and message in err
