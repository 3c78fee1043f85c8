"""Files as people, other systems and other programs save them."""

import gzip
import json
import random

import pytest

from format_files import KINDS, names_and_keys
from harness import jsonl, run, shell, write

EXPECTED = [("a", 3), ("b", 1), ("c", 2)]
RECORDS = [{"id": 1, "t": 'a "] }\\ \n é', "in": [1, {"x": None}]}, {"id": 2.5}, {}]


def sample(form: str) -> str:
    kind, rng = KINDS[form], random.Random(1)
    return kind.file([kind.record(rng, name, key, 4) for name, key in EXPECTED])


def assert_reads_right(form: str, data: bytes) -> None:
    """From a pipe, and in chunks that are written out again."""
    assert names_and_keys(form, data) == EXPECTED
    write("in", data)
    chunks = f"rp-split --format {form} --chunk-size 9 in"
    copied = shell(f"{chunks} | rp-combine --format {form} --files-from -").out
    assert names_and_keys(form, copied) == EXPECTED


@pytest.mark.parametrize("form", KINDS)
@pytest.mark.parametrize("line_end", ["\r", "\r\r\n"])
def test_other_line_ends(form: str, line_end: str) -> None:
    assert_reads_right(form, sample(form).replace("\n", line_end).encode())


@pytest.mark.parametrize("form", KINDS)
@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_wide_characters(form: str, encoding: str) -> None:
    assert_reads_right(form, sample(form).replace("\n", "\r\n").encode(encoding))


@pytest.mark.parametrize("form", ["jsonl", "apache", "fasta", "fastq", "mzml", "blast"])
def test_spaces_at_the_ends_of_lines(form: str) -> None:
    assert_reads_right(form, sample(form).replace("\n", " \n").encode())


def test_a_cr_ends_a_line_only_in_a_file_without_lf() -> None:
    assert run("rp-combine", "--format", "lines", stdin="a\rb\r").text == "a\nb\n"
    assert run("rp-parse", "--format", "lines", stdin="a\rb\n").records == [{"line": "a\rb"}]
    assert "(stdin):3: " in run("rp-parse", stdin='{"a":1}\r\r{\r', status=1).err


@pytest.mark.parametrize("before", ["\ufeff", "  "])
def test_a_fasta_title_need_not_start_its_line(before: str) -> None:
    assert_reads_right("fasta", sample("fasta").replace("\n>", f"\n{before}>").encode())
    assert_reads_right("fasta", (before + sample("fasta")).encode())


DOCUMENTS = {
    "indented array": json.dumps(RECORDS, indent=2),
    "array from Windows": "\ufeff" + json.dumps(RECORDS, indent="\t").replace("\n", "\r\n"),
    "an element a line": "[" + ",\n".join(map(json.dumps, RECORDS)) + "]\n",
    "as jq prints": "".join(json.dumps(record, indent=2) + "\n" for record in RECORDS),
    "pages": json.dumps(RECORDS[:1], indent=1) + "\n[]\n" + json.dumps(RECORDS[1:]),
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_json_document_reads_as_its_records(kind: str) -> None:
    assert run("rp-combine", stdin=DOCUMENTS[kind]).text == jsonl(RECORDS)
    write("a.json", DOCUMENTS[kind])
    assert shell("for k in 1 2 3; do rp-parse --part $k/3 a.json; done").records == RECORDS


def test_the_name_tells_whether_one_line_is_an_array_of_records() -> None:
    line = json.dumps(RECORDS).encode()
    assert run("rp-parse", write("a.json", line)).records == RECORDS
    assert run("rp-parse", write("a.JSON.gz", gzip.compress(line))).records == RECORDS
    assert run("rp-parse", write("none.json", "[]")).records == []
    assert run("rp-parse", write("a.jsonl", line)).records == [RECORDS]
    assert run("rp-parse", write("rows.json", "[1,2]\n[3]\n")).records == [[1, 2], [3]]


@pytest.mark.parametrize(
    "text, message",
    [
        ('[\n {\n  "a": 1\n },\n {\n  "a": 1 2\n }\n]', "a.json:5: "),
        ('[\n {"a": 1},\n {"a": 2}\n', "a.json:4: the JSON document is cut short"),
        ('[\n {"a": "x},\n {"a": 2}\n]', "a.json:2: a JSON string is not closed"),
        ('{\n "a": 1\n}\n}\n', "a.json:4: this '}' closes nothing"),
        ('{\n{"a":1}\n', "a.json:1: not one complete JSON value"),
    ],
)
def test_a_fault_in_a_json_document_has_its_line(text: str, message: str) -> None:
    assert message in run("rp-parse", write("a.json", text), status=1).err


def test_a_w3c_log_is_named() -> None:
    text = "#Software: Microsoft IIS 10.0\n#Fields: date s-ip\n2027-01-02 192.0.2.1\n"
    assert "W3C log" in run("rp-parse", "--format", "apache", stdin=text, status=1).err


def test_an_old_workbook_is_named() -> None:
    path = write("a.csv", bytes.fromhex("d0cf11e0a1b11ae1"))
    assert "is in Excel or Word format" in run("rp-parse", path, status=1).err


@pytest.mark.parametrize("form", KINDS)
def test_the_end_mark_of_dos(form: str) -> None:
    assert_reads_right(form, sample(form).encode() + b"\x1a")
