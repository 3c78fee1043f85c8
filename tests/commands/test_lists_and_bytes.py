"""Lists of inputs, and bytes that are not UTF-8, in inputs too small for the SIMD paths."""

import itertools

import pytest

from harness import run, write


@pytest.mark.parametrize("line", [
    '{"file":"in","offset":0,"length":8', '{"file":"in","offset":"0"}', '{"file"}', '{"file":"in}',
    '{"offset":0}', '{"file":"in","length":-1}', '{"file":"in","segments":[}', '{"'])
def test_a_damaged_line_of_a_list_is_named(line: str) -> None:
    write("in", '{"n":1}\n')
    ran = run("rp-combine", "--files-from", write("list", f"in\n{line}\n"), status=1)
    assert "list:2: not a line that rp-split wrote" in ran.err


@pytest.mark.parametrize("count", [40, 20000])
def test_stray_bytes_are_those_that_python_finds(count: int) -> None:
    edges = [0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf5]
    lines = [bytes(line) for line in itertools.product(edges, repeat=4)]
    lines = lines[::-(len(lines) // count)]
    records = run("rp-parse", "--format", "lines", stdin=b"\n".join([b"a", *lines])).records
    assert [record["line"] for record in records[1:]] == [
        line.decode(errors="backslashreplace") for line in lines]
