"""FASTQ."""

import pytest

from harness import run, shell, write

GOOD = "@g\nAC\n+\n@I\n"


def test_fields_and_bytes() -> None:
    text = "@a x y\r\nAC\r\nGT\r\n+a x y\r\n@I\r\n+I\n@none\n\n+\n\n" + GOOD
    assert run("rp-parse", write("a.fq", text)).records == [
        {"id": "a", "description": "x y", "sequence": "ACGT", "length": 4, "quality": "@I+I"},
        {"id": "none", "description": None, "sequence": "", "length": 0, "quality": ""},
        {"id": "g", "description": None, "sequence": "AC", "length": 2, "quality": "@I"},
    ]
    assert run("rp-combine", "a.fq").text == text
    assert run("rp-combine", write("b.fq", "@none\n\n+\n"), "b.fq").text == "@none\n\n+\n\n" * 2


@pytest.mark.parametrize(
    "bad, message",
    [
        ("@b\nACG\n+\nII\n", "5: the quality and the sequence differ in length"),
        ("@b\nACG\n+\nIIII\n", "5: the quality and the sequence differ in length"),
        ("@b\nACG\n+\n", "5: the quality and the sequence differ in length"),
        ("@b\nACG\n", "5: the record ends before its '+' line"),
        ("@b\nACG\n+c\nIII\n", "7: the titles after '@' and '+' differ"),
        ("@b\nA G\n+\nIII\n", "6: the sequence holds byte 0x20"),
        ("@b\nACG\n+\nI\x7fI\n", "8: the quality holds byte 0x7f"),
        (">b\nACG\n", "5: a FASTQ record starts with '@'"),
    ],
)
def test_a_malformed_record_is_named_and_spares_its_neighbours(bad: str, message: str) -> None:
    for after in ("", GOOD):
        write("a.fq", GOOD + bad + after)
        for size in (1, 1000):
            command = f"rp-split --chunk-size {size} a.fq | rp-combine --files-from -"
            assert f"a.fq:{message}" in shell(command, status=1).err
            assert shell(f"{command} --bad skip").text == GOOD + after
