"""A mistake in a pipeline file is reported before anything runs, with its place."""

import os

import pytest

from events import COUNT, counts, write_events
from harness import run, write
from project import Project

TOP = '"file": "top", "identifier": "n"'


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{"file": "colate"}', "unknown file 'colate'; did you mean 'collate'?"),
        ('{"name": "bets"}', "no function is named 'bets'; did you mean 'best'?"),
        ('{%s, "numbr": 3}' % TOP, "has no parameter 'numbr'; did you mean 'number'?"),
        ('{%s, "number": "ten"}' % TOP, "'number' must be a whole number"),
        ('{%s, "number": 1, "number": 2}' % TOP, "given twice"),
        ('{%s, "data": "d"}' % TOP, "it belongs at the top level"),
        ('{%s, "format": "cvs"}' % TOP, "unknown format 'cvs'"),
        ('{%s, "from": "later"}' % TOP, "'from' must name an earlier entry"),
        ('{%s, "output_function": "best"}' % TOP, "no entry follows"),
        ('{%s, "chunk_size": 0}' % TOP, "'chunk_size' must be a number of bytes"),
        ('{%s,}' % TOP, "no comma after the last item"),
        ('{"file": "top"}', "'identifier' is required"),
        ('{"file": "grep"}', "'where' is required"),
        ('{"file": "grep", "where": "n >"}', "entry 2 (grep): "),
        ('{"file": "collate", "aggregate": "cuont"}', "did you mean 'count'?"),
        ('{"file": "application", "command": "cat", "z": "a\\u0000"}', "'z' holds a zero byte"),
        ("{}", "needs a 'file'"),
        ("7", "must be an object"),
    ],
)
def test_a_mistake_in_an_entry(entry: str, message: str) -> None:
    text = '{"functions": {"best": {%s}},\n"pipeline": [{"name": "best"},\n%s\n]}'
    write("pipeline.json", text % (TOP, entry))
    error = run("rp-gen", status=2).err
    assert error.startswith("rp-gen: pipeline.json:3: ") and message in error
    assert os.listdir() == ["pipeline.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "pipeline.json:1: "),
        ("[]", "must be an object"),
        ('{"pipeline": []}', "at least one entry"),
        ('{"pipelin": []}', "did you mean 'pipeline'?"),
        ('{"reslt": "r", "pipeline": [{%s}]}' % TOP, "did you mean 'result'?"),
        ('{"pipeline": [{%s}, {%s, "from": 0}]}' % (TOP, TOP), "nothing uses its output"),
    ],
)
def test_a_mistake_in_the_whole(text: str, message: str) -> None:
    project = Project([COUNT])
    write("pipeline.json", text)
    assert message in project.make(status=2).err
    assert sorted(os.listdir()) == ["Makefile", "pipeline.json"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pipeline_as_windows_saves_it(encoding: str) -> None:
    write_events(1, directory="données")
    project = Project([COUNT], data="données", description="x", iterations=3)
    text = (project.root / "pipeline.json").read_text().replace("\\u00e9", "é")
    write("pipeline.json", text.replace("\n", "\r\n").encode(encoding))
    project.make()
    assert project.records() == counts("données")
