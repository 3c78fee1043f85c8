"""FASTA."""

import pytest

from harness import run, write


def test_fields_and_bytes() -> None:
    records = ">007 two  words \r\nAC GT\r\n;note\r\nac*\n>empty\n>c\nA>C\n"
    path = write("a.faa", "free text\n\n" + records.replace(">empty", "\n\n>empty").rstrip())
    assert run("rp-parse", path).records == [
        {"id": "007", "description": "two  words", "sequence": "ACGTac*", "length": 7},
        {"id": "empty", "description": None, "sequence": "", "length": 0},
        {"id": "c", "description": None, "sequence": "A>C", "length": 3},
    ]
    assert run("rp-combine", path).text == records
    assert run("rp-grep", "length == 3", path).text == ">c\nA>C\n"


@pytest.mark.parametrize(
    "text, message",
    [
        ("\nACGT\n", "a.fa:2: no line starts with '>'"),
        ("@r\nAC\n+\n>I\n", "a.fa:1: starts with '@'"),
        (">a\rAC\r>b\rGT\n", "a.fa:1: holds several lines that end in CR alone"),
    ],
)
def test_what_is_not_fasta_is_refused(text: str, message: str) -> None:
    assert message in run("rp-parse", write("a.fa", text), status=1).err
