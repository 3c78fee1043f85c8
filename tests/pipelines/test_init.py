"""rp-gen --init."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest

from harness import ROOT, run, shell, write

LOG = (ROOT / "tests/samples/access.log").read_bytes()
EVENTS = (ROOT / "tests/samples/events.jsonl").read_bytes()


def commonest() -> object:
    run("make")
    return json.loads(Path("out/commonest.jsonl").read_text().splitlines()[0])


@pytest.mark.parametrize("directory", ["data", ".", "my $logs"])
@pytest.mark.parametrize(
    "files, expected",
    [
        ({"access.log": LOG, "access.log.1.gz": gzip.compress(LOG), "error.log": b"oops\n" * 999,
          "empty.log": b"", "logo.png": b"\x89PNG"}, {"path": "/index.html", "records": 4}),
        ({"a/events": EVENTS, "README": b"Hello\n", "[1].csv": b"a\n1\n"},
         {"user": "ada", "records": 3}),
        ({"t.csv": b'n,"a,b=c"\n1,x\n2,x\n3,y\n4,x\n'}, {"a,b=c": "x", "records": 3}),
        ({"notes.txt": b"b\na\nb\n"}, {"line": "b", "records": 2}),
        ({"r.fasta": b">a\nAC\n>b\nAC\n>c\nG\n>d\nAC\n"}, {"sequence": "AC", "records": 3}),
    ],
)
def test_the_starter_runs(directory: str, files: dict[str, bytes], expected: object) -> None:
    for name, content in files.items():
        write(Path(directory, name), content)
    run("rp-gen", "--init", *[directory] * (" " in directory))
    assert commonest() == expected
    assert "0 jobs run" in run("make").text


def test_nothing_is_overwritten() -> None:
    write("data/a.jsonl", EVENTS)
    mine = write("pipeline.json", "mine")
    assert "exists already" in run("rp-gen", "--init", status=1).err
    mine.rename("Makefile")
    assert "left as it is" in run("rp-gen", "--init", status=1).err
    assert Path("Makefile").read_text() == "mine"


def test_no_records_no_pipeline() -> None:
    write("data/blob", b"\0\1\2")
    assert "known format" in run("rp-gen", "--init", status=1).err
    assert not Path("pipeline.json").exists()


def test_the_examples_in_the_manual() -> None:
    shutil.copytree(ROOT / "data", "data")
    section = (ROOT / "docs/install.md").read_text().split("## A first pipeline")[1]
    assert "/ongoing/" in shell("".join(re.findall(r"```sh\n(.*?)```", section, re.S))).text
    assert "properties" in json.loads(Path("pipeline.schema.json").read_text())
