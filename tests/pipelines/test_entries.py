"""Parse, grep, collate, top, split and combine entries: the same bytes however they are run."""

import gzip
import json
import re
from pathlib import Path

import pytest

from events import BEST, COUNT, ODD, events, stage_files, write_events
from harness import ROOT, run, shell, write
from project import Entry, Project

AGGREGATES = ["count", "sum,n", "avg,n", "first,n", "last,n", "dcount,n", "perc,90,n", "stddev,n"]
PARSE: Entry = {"file": "parse"}
# Entries, and the same as a shell pipe, in which @ stands for the inputs.
JOBS: dict[str, tuple[list[Entry], str]] = {
    "parse": ([PARSE], "rp-parse @"),
    "grep": ([ODD], "rp-grep 'n % 2 == 1' @"),
    "top": ([ODD, {"file": "top", "identifier": "k", "number": 7}],
            "rp-top --where 'n % 2 == 1' -k k -n 7 @"),
    "collate": ([PARSE, ODD, {**COUNT, "aggregate": AGGREGATES}, BEST],
                f"rp-parse @ | rp-grep 'n % 2 == 1' | rp-collate -k k -a {' -a '.join(AGGREGATES)}"
                " | rp-top -k count -n 3"),
    "combine": ([{"file": "split", "parts": 3}, ODD, {"file": "combine"}],
                "rp-grep 'n % 2 == 1' @"),
    "split": ([{"file": "split", "chunk_size": 200}, COUNT], "rp-collate -k k -a count @"),
    "count by file": ([ODD, {**COUNT, "key": "_file"}],
                      "rp-collate --where 'n % 2 == 1' -k _file -a count @"),
    "top by file": ([ODD, {"file": "top", "identifier": "n", "by": "_file", "number": 1}],
                    "rp-top --where 'n % 2 == 1' -k n --by _file -n 1 @"),
}
WAYS: list[tuple[Entry, Entry]] = [
    ({}, {}),
    ({}, {"chunk_size": 150}),
    ({}, {"chunk_size": "40K"}),
    ({"keep": True}, {}),
    ({"compress": True}, {"chunk_size": 300}),
]


def table(seed: int, header: str, row: str) -> str:
    return header + "".join(row.format(**json.loads(line)) for line in events(seed, 30).split())


INPUTS: dict[str, list[str]] = {
    "jsonl": ["\ufeff" + events(0, 30).replace("\n", "\r\n\n"), "", events(1, 30)[:-1], events(2)],
    "csv": [table(0, "k,n,t\n", '{k},{n},"x\n{n},y"\n'), "n,k,u\n",
            table(1, "n,k\r\n", "{n},{k}\r\n"), table(2, "k;n;v\n", "{k};{n};a,b\n")],
    "tsv": [table(seed, "k\tn\n", "{k}\t{n}\n") for seed in range(3)],
}


@pytest.mark.parametrize("extension", INPUTS)
@pytest.mark.parametrize("job", JOBS)
def test_every_way_equals_the_pipe(job: str, extension: str) -> None:
    *plain, packed = INPUTS[extension]
    for number, text in enumerate(plain):
        write(f"data/{number}.{extension}", text)
    write(f"data/z.{extension}.gz", gzip.compress(packed.encode()))
    entries, pipe = JOBS[job]
    expected = shell(pipe.replace("@", "data/*")).out
    project = Project(entries)
    for each, settings in WAYS:
        project.define([{**entry, **each} for entry in entries], **settings)
        project.make("-j2")
        assert project.result() == expected, (each, settings)


LOG = b'::1 - - [01/Jan/2025:00:00:00 +0000] "GET /caf%b HTTP/1.1" 200 7 "-" "x" 0.5\n'
READINGS: dict[str, tuple[str, bytes, list[Entry], bytes]] = {
    "stray bytes": ("a.log", LOG % b"\xe9" + LOG % b"\xe8",
                    [{**PARSE, "format": "apache"},
                     {"file": "collate", "aggregate": "d=dcount,path"}], b'{"d":2}\n'),
    "extra": ("a.log", LOG % b"e",
              [{"file": "grep", "format": "apache", "extra": "rt", "where": "rt > 0"},
               {"file": "collate", "aggregate": "sum,rt"}], b'{"sum_rt":0.5}\n'),
    "format repeated": ("a.log", LOG % b"e",
                        [{**PARSE, "format": "APACHE"},
                         {**COUNT, "key": "bytes", "format": "apache"}],
                        b'{"bytes":7,"count":1}\n'),
    "regex": ("a.txt", b"x=1\ny=2\n",
              [{"file": "grep", "regex": r"(?<k>\w)=(?<n>\d)", "where": "n > 1"}, COUNT],
              b'{"k":"y","count":1}\n'),
    "regex later": ("a.txt", b"x=1\ny=2\n",
                    [{"file": "grep", "format": "txt", "where": "line =~ '2'"},
                     {**COUNT, "regex": r"(?<k>\w)="}], b'{"k":"y","count":1}\n'),
    "lines later": ("a.jsonl", b'{"n":1}\n{"n":2}\n',
                    [ODD, {"file": "collate", "format": "lines", "aggregate": "count"}],
                    b'{"count":1}\n'),
    "strings later": ("a.csv", b"k\n1\n5\n",
                      [{"file": "grep", "where": "k > 3"}, {**COUNT, "strings": True}],
                      b'{"k":"5","count":1}\n'),
    "dialect": ("a.csv", b"title\nk|n\n\xe9|1.000,5\nb|0,5\n",
                [{"file": "grep", "where": "n > 1", "delimiter": "|", "skip_lines": 1,
                  "decimal_comma": True, "encoding": "latin1"},
                 {**COUNT, "aggregate": "sum,n"}], '{"k":"é","sum_n":1000.5}\n'.encode()),
}


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("case", READINGS)
def test_an_entry_reads_in_its_own_way_fused_or_kept(case: str, keep: bool) -> None:
    name, content, (first, second), expected = READINGS[case]
    write(f"data/{name}", content)
    project = Project([{**first, "keep": keep}, second])
    project.make()
    assert project.result() == expected


def test_fused_entries_write_nothing() -> None:
    entries: list[Entry] = [{**PARSE, "format": "apache"},
                            {"file": "grep", "where": "status == 200"}, {**COUNT, "key": "method"}]
    assert Project(entries, data=str(ROOT / "data")).make().ran == 1
    assert stage_files() == stage_files(3)


def test_names_of_stage_files() -> None:
    write_events(1, 30)
    Project([{"file": "split", "parts": 3}, {**ODD, "compress": True}, {"file": "combine"}]).make()
    names = [re.sub(r"/\d{10}-[0-9a-f]{16}/", "/RUN/", str(path)) for path in stage_files()]
    assert names == ["stages/2/RUN/1/1-0.jsonl.zst", "stages/2/RUN/1/2-0.jsonl.zst",
                     "stages/2/RUN/1/3-1.jsonl.zst", "stages/3/RUN/1/1-1.jsonl"]
    assert run("zstd", "-dc", *stage_files(2)).out == stage_files(3)[0].read_bytes()


def test_large_files_are_cut_and_small_ones_packed() -> None:
    write_events(3)
    write("data/large.jsonl", events("large", 20_000))
    Project([ODD], chunk_size=100_000).make()
    lists = [path.read_text().splitlines() for path in Path("stages/1").glob("*/*.job")]
    assert sorted(len(pieces) for pieces in lists) == [1, 1, 1, 1, 3]


def test_an_entry_overrides_its_function_and_that_the_top_level() -> None:
    write_events(1)
    best: Entry = {"file": "top", "identifier": "n"}
    project = Project([best])
    levels: list[Entry] = [{}, {"number": 4}, {"number": 3}]
    for size, function, entry in [(5, levels[0], levels[0]), (4, levels[1], levels[0]),
                                  (3, levels[1], levels[2])]:
        project.define([{"name": "f", **entry}], number=5, functions={"f": {**best, **function}})
        project.make()
        assert len(project.records()) == size


def test_nothing_but_empty_inputs() -> None:
    write("data/a.jsonl", "")
    project = Project([ODD, {"file": "split", "parts": 2}, {**COUNT, "key": None}])
    project.make()
    assert project.records() == [{"count": 0}]
