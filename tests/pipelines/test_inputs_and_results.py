"""Which files a pipeline reads, and which it writes."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

from events import COUNT, ODD, counts, events, write_events
from harness import write
from project import Entry, Project, files_under

BY_FILE = {**COUNT, "key": "_file"}
NAMES = ["a b", "09:30.log", "a$b", "it's", "#1", "50%", "-x", "é", "a\nb", "-", "a=b", "a\\", '"',
         "[a]", "*", "$(shell touch ran)", "`touch ran`;touch ran", '{"file":1}']
TREE = ["a.jsonl", "b.json", "old/c.jsonl", "sub/d.jsonl", "sub/deep/e.jsonl"]


def inputs_of(project: Project, *words: str) -> list[str]:
    project.make(*words)
    return [group["_file"] for group in project.records()]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "abcde"),
        ({"data": "data/sub/"}, "de"),
        ({"data": "data/b.json"}, "b"),
        ({"data": "data/*.jsonl"}, "a"),
        ({"data": "data/{old,sub}/*"}, "cde"),
        ({"input_name": "a.jsonl"}, "a"),
        ({"input_name": "d.jsonl", "sample_input": True, "sample_bucket": "data/sub"}, "d"),
        ({"include": "*.jsonl"}, "acde"),
        ({"include": ["sub/*", "b.*"]}, "bde"),
        ({"exclude": ["old", "*.json"]}, "ade"),
        ({"include": "**/*.jsonl", "exclude": "sub/deep"}, "acd"),
    ],
)
def test_choosing_inputs(settings: Entry, expected: str) -> None:
    for name in [*TREE, ".hidden", ".git/x", "a.jsonl~", "#a.jsonl#", "a.bak"]:
        write(f"data/{name}", events(name))
    found = inputs_of(Project([BY_FILE], **settings))
    assert "".join(Path(name).stem for name in found) == expected


@pytest.mark.parametrize("data", ["absent", "empty", "empty/*.log"])
def test_no_input_is_an_error(data: str) -> None:
    os.mkdir("empty")
    assert f"rp-gen: {data}: " in Project([COUNT], data=data).make(status=2).err


def test_the_data_is_left_as_it_is() -> None:
    write_events(2)
    paths = [Path("data"), *Path("data").iterdir()]
    for path in paths:
        path.chmod(0o555)
    before = [path.stat().st_ctime_ns for path in paths]
    project = Project([{"file": "split", "parts": 2}, COUNT])
    project.make()
    assert project.records() == counts()
    assert [path.stat().st_ctime_ns for path in paths] == before


@pytest.mark.parametrize("data", [".", "*", "*/*"])
def test_our_own_files_are_never_inputs(data: str) -> None:
    write("logs/a.jsonl", events(0))
    project = Project([BY_FILE], data=data)
    assert inputs_of(project) == inputs_of(project) == ["logs/a.jsonl"]
    assert project.make().ran == 0


@pytest.mark.parametrize("work", ["data", "data/sub"])
def test_a_stage_directory_cannot_hide_inputs(work: str) -> None:
    write_events(1)
    write_events(1, directory="data/sub")
    project = Project([COUNT])
    assert "cannot be the stage directory" in project.make(f"WORK={work}", status=2).err
    for harmless in ["data/new", "."]:
        project.make(f"WORK={harmless}")
        assert sum(group["count"] for group in project.records()) == 40


@pytest.mark.parametrize("result", ["data/0000.jsonl", "data/../data/0000.jsonl", "link.jsonl",
                                    "pipeline.json", "Makefile"])
def test_a_result_never_overwrites_what_is_read(result: str) -> None:
    write_events(2)
    os.symlink("data/0000.jsonl", "link.jsonl")
    project = Project([COUNT])
    before = Path(result).read_bytes()
    for _ in range(2):
        assert "would overwrite" in project.make(f"RESULT={result}", status=2).err
    assert Path(result).read_bytes() == before


def test_any_file_name_works() -> None:
    for name in NAMES:
        write(f"my work/{name}", '{"n":1}\n')
    project = Project([{**ODD, "keep": True}, BY_FILE], "my work", data=".", format="jsonl")
    assert inputs_of(project) == sorted(NAMES)
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize("name", NAMES)
def test_any_name_works_in_a_variable(name: str) -> None:
    write_events(2, directory=f"{name}d")
    project = Project([COUNT], chunk_size="1K")
    variables = [f"DATA={name}d", f"RESULT={name}r.jsonl", f"WORK={name}w"]
    assert project.make("-j2", *variables).ran == 3
    result = Path(f"{name}r.jsonl").read_text()
    assert [json.loads(line) for line in result.splitlines()] == counts(f"{name}d")
    assert project.make(*variables).ran == 0
    assert "FORCE takes" in project.make(f"FORCE={name}", *variables, status=2).err
    project.make("clean", *variables)
    assert set(os.listdir()) == {"Makefile", "pipeline.json", f"{name}d"}


def test_text_in_a_pipeline_stays_text() -> None:
    text = "$(shell touch ran) `touch ran` $HOME #\\;%"
    write("data/a.jsonl", json.dumps({"t": text}) + '\n{"t":""}\n')
    project = Project([{"file": "grep", "where": f"t ==\n\t{json.dumps(text)}"}])
    project.make()
    assert project.records() == [{"t": text}]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("r.csv", b'k,n\n"a,b",1\nc,3\n'),
        ("r.TSV", b"k\tn\na,b\t1\nc\t3\n"),
        ("r.jsonl", b'{"k":"a,b","n":1}\n{"k":"c","n":3}\n'),
        ("r.jsonl.gz", b'{"k":"a,b","n":1}\n{"k":"c","n":3}\n'),
    ],
)
@pytest.mark.parametrize("source", ["jsonl", "csv"])
def test_the_extension_names_the_format(source: str, name: str, expected: bytes) -> None:
    write("jsonl/a.jsonl", '{"k":"a,b","n":1}\n')
    write("jsonl/b.jsonl", '{"k":"c","n":3}\n')
    write("csv/a.csv", 'k,n\n"a,b",1\n')
    write("csv/b.csv", "k,n\nc,3\n")
    project = Project([ODD], data=source, result=f"out/{name}", chunk_size=64)
    project.make()
    stored = project.result()
    assert (gzip.decompress(stored) if name.endswith(".gz") else stored) == expected
    project.make("RESULT=r.json")
    assert json.loads(Path("r.json").read_text()) == [{"k": "a,b", "n": 1}, {"k": "c", "n": 3}]
    assert "cannot be written as fasta" in project.make("RESULT=r.fasta", status=2).err


def test_per_input_mirrors_the_tree() -> None:
    for name in ["a.jsonl", "edited.jsonl", "sub/b.jsonl"]:
        write(f"data/{name}", events(name))
    write("data/c.csv.gz", gzip.compress(b"k\nx\n"))
    write("data/empty.jsonl", "")
    project = Project([COUNT], per_input=True)
    project.make()
    results = project.results()
    assert list(results) == ["a.jsonl", "c.csv.jsonl", "edited.jsonl", "empty.jsonl", "sub/b.jsonl"]
    assert [json.loads(line) for line in results["sub/b.jsonl"].split()] == counts("data/sub")

    write("out/edited.jsonl", "mine")
    os.remove("data/edited.jsonl")
    shutil.rmtree("data/sub")
    assert project.make().ran == 0
    del results["sub/b.jsonl"]
    assert project.results() == {**results, "edited.jsonl": b"mine"}


def test_per_input_refuses_to_lose_a_file() -> None:
    write_events(1)
    project = Project([COUNT], per_input=True)
    before = files_under(Path("data"))
    assert "would overwrite" in project.make("RESULT=data", status=2).err
    assert files_under(Path("data")) == before
    write("data/0000.jsonl.gz", gzip.compress(b'{"k":1}\n'))
    assert "two results would have this name" in project.make(status=2).err
