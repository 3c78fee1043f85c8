"""Past a limit the refusal is quick and small; below it, work grows with the input.

Nothing is timed. Each command gets a cap on processor time that linear work never nears, and that
quadratic work passes many times over.
"""

import gzip
import json

import pytest

from harness import Ran, run, shell, write

MZML = "<mzML><run><spectrumList>"
MZML_END = "</spectrumList></run></mzML>"
LOG = '192.0.2.1 - - [10/Oct/2000:13:55:36 -0700] "GET /'
pytestmark = pytest.mark.no_sanitizer("ulimit -v")

WIDTH = 100_000
HUGE = 8 << 20


def capped(script: str, status: int = 0, mib: int = 500) -> Ran:
    return shell(f"ulimit -t 20 -v {mib * 1024}; {script}", status=status)


# A format, how its file starts, and what then repeats for ever.
ENDLESS = {
    "string": ("jsonl", '{"a":"', "x"),
    "indented object": ("jsonl", '{\n"a": [', "1,\n"),
    "line": ("lines", "", "x"),
    "request": ("apache", LOG, '\\"'),
    "header": ("csv", "", "a,"),
    "quote in the header": ("csv", '"', "a,b\n"),
    "quote": ("csv", 'a,b\n1,2\n3,"', "4,5\n"),
    "quote below the first rows": ("csv", "a,b\n" + "1,2\n" * 50 + '3,"', '4,""\n'),
    "row": ("tsv", "a\tb\n1\t2\n", "\t"),
    "preamble": ("fasta", "", "text\n"),
    "sequence": ("fasta", ">a\n", "ACGT\n"),
    "read": ("fastq", "@a\n", "ACGT\n"),
    "quality": ("fastq", "@a\nA\n+\n", "\n"),
    "block": ("blast", "", "a: 1\n"),
    "comment": ("mzml", "<!--", "x"),
    "description": ("mzml", "<mzML>", "<a>"),
    "spectrum": ("mzml", MZML + '<spectrum id="a">', "<a>\n"),
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_record_is_refused(kind: str) -> None:
    form, start, again = ENDLESS[kind]
    write("start", start)
    write("again", again * 100_000)
    source = "cat start; while cat again; do :; done"
    for command in ("rp-collate --bad skip", "rp-split"):
        ran = capped(f"({source}) | {command} -j1 --max-record 2M --format {form}", 1, 200)
        assert "MiB" in ran.err and "--max-record" in ran.err


@pytest.mark.parametrize("name", ["a.txt.gz", "a.txt.zst"])
def test_a_bomb_is_refused_at_the_default_limit(name: str) -> None:
    text = b"x" * (16 << 20)
    member = gzip.compress(text) if name.endswith("gz") else run("zstd", stdin=text).out
    write(name, member * 1000)
    assert "larger than 256 MiB" in capped(f"rp-collate -j1 {name}", 1, 1200).err


# A format, and the start, the repeated middle and the end of a file of one record.
LARGE = {
    "keys": ("jsonl", "{", '"a":1,', '"b":1}'),
    "escapes": ("jsonl", '{"a":"', '\\"', '"}'),
    "indented": ("jsonl", '{\n"a": [', "1,\n", "1]}"),
    "brackets before the time": ("apache", "h", " [x]", LOG),
    "times before the time": ("apache", "h", " [2027-01-02] x y", " " + LOG),
    "quotes in a request": ("apache", LOG, '"x', '" 200 1'),
    "upstreams": ("apache", LOG + '" ', "1, ", "2"),
    "lines in a cell": ("csv", 'a,b\n1,"', '""\n,', '"'),
    "stray quotes": ("tsv", "a\tb\n1\t", 'x"', ""),
    "empty cells": ("csv", "a,b\n1,2", ",", ""),
    "wrapped sequence": ("fasta", ">a\n", "A >\n", ""),
    "blank lines": ("fastq", "@a\n", "\n", "A\n+\nI"),
    "drawings": ("blast", "a: 1\n", "\nTarget:\n", ""),
    "elements": ("mzml", MZML + '<spectrum id="a">', "<a/>", "</spectrum>" + MZML_END),
    "attributes": ("mzml", MZML + '<spectrum id="a"', ' a=""', "/>" + MZML_END),
}


@pytest.mark.parametrize("kind", LARGE)
def test_one_large_record(kind: str) -> None:
    form, start, again, end = LARGE[kind]
    write("in", start + again * (HUGE // len(again)) + end)
    assert capped(f"cat in | rp-parse -j1 --format {form} | wc -l").text == "1\n"


@pytest.mark.parametrize(
    "form, start, record, end",
    [
        ("jsonl", "", "1\n", ""),
        ("jsonl", "[\n", "1,", "]"),
        ("csv", "a\n", '""""\n', ""),
        ("fasta", "", ">\n", ""),
        ("fastq", "", "@\n+\n", ""),
        ("blast", "", "a:\n\n", ""),
        ("mzml", MZML, '<spectrum id=""/>', MZML_END),
    ],
)
def test_many_tiny_records(form: str, start: str, record: str, end: str) -> None:
    write("in", start + record * 1_000_000 + end)
    assert capped(f"rp-collate -j1 --format {form} in", mib=150).records == [{"count": 1_000_000}]


@pytest.mark.parametrize(
    "command",
    [
        "rp-parse a.csv",
        "rp-sort -k c7 a.csv | rp-parse --format csv",
        "rp-combine a.csv reversed.csv | rp-uniq --format csv -k c0 --parse",
        "rp-xform --set c0=c0 a.csv",
        "rp-xform --set c0=c0 a.jsonl",
        "rp-show --csv a.jsonl | rp-parse --format csv",
        "rp-join --with a.csv -k c0 key.jsonl",
    ],
)
def test_very_many_columns(command: str) -> None:
    record = {f"c{number}": number for number in range(WIDTH)}
    write("a.jsonl", json.dumps(record))
    write("key.jsonl", '{"c0":0}')
    for name, step in (("a.csv", 1), ("reversed.csv", -1)):
        names = list(record)[::step]
        write(name, ",".join(names) + "\n" + ",".join(name[1:] for name in names) + "\n")
    assert capped(command).records == [record]


def test_very_many_columns_of_one_name() -> None:
    write("a.csv", "a," * WIDTH + "\n" + "1," * WIDTH + "\n")
    assert len(capped("rp-parse a.csv").records[0]) == WIDTH


def test_a_blast_block_has_at_most_256_names() -> None:
    write("a.blast", "".join(f"n{number}: 1\n" for number in range(256)))
    assert len(run("rp-parse", "a.blast").records[0]) == 256
    write("a.blast", "".join(f"n{number}: 1\n" for number in range(500_000)))
    assert "at most 256" in capped("rp-parse a.blast", 1).err


def test_an_indented_document_nests_at_most_1024_deep() -> None:
    write("a.json", '{\n"a":' + "[\n" * 1_000_000 + "]" * 1_000_000 + "}")
    assert "a.json:1: JSON nested deeper than 1024" in capped("rp-parse a.json", 1).err


@pytest.mark.parametrize(
    "within, past, message",
    [
        ("(" * 199 + "n" + ")" * 199, "(" * 200 + "n" + ")" * 200, "nested deeper than 200"),
        ("!!" * 99 + "n", "!" * 100_000, "nested deeper than 200"),
        ("+".join("n" * 4000), "+".join("n" * 4001), "more than 4000 operands"),
        ("n =~ '" + "(" * 200 + ")" * 200 + "'", "n =~ '" + "(" * 50_000 + "'", "deeply nested"),
        ("n !~ 'a{65535}'", "n =~ '((a|b){9999}){9999}'", "too large"),
    ],
    ids=["parentheses", "negations", "operands", "groups", "repeats"],
)
def test_the_size_of_an_expression(within: str, past: str, message: str) -> None:
    write("a", '{"n":1}\n')
    write("within", within)
    write("past", past)
    assert capped('rp-grep "$(cat within)" a').records == [{"n": 1}]
    assert message in capped('rp-grep "$(cat past)" a', 2).err


def test_a_regex_that_would_never_end_is_given_up() -> None:
    write("a.txt", "a" * 100 + "!\n")
    assert "limit" in capped("rp-grep 'line =~ \"^(a|aa)+$\"' a.txt", 1).err


@pytest.mark.parametrize(
    "options, message",
    [
        ("rp-pivot -k n -n 100001", "at most 100000 bins"),
        ("rp-collate --max-record 2G", "at most 1G"),
        ("rp-collate $(seq -f '-a dcount,f%g' 256)", "at most 255 fields"),
    ],
)
def test_an_option_past_its_limit_is_refused_before_reading(options: str, message: str) -> None:
    assert message in capped(f"{options} < /dev/zero", 2, 200).err
