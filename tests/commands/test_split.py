"""Chunks, ranges and parts hold every record exactly once."""

import gzip
import random
from pathlib import Path

import pytest

from harness import run, write


def random_lines(seed: int, count: int, longest: int) -> bytes:
    rng = random.Random(seed)
    sizes = [rng.choice([0, 1, 50, rng.randrange(longest)]) for _ in range(count)]
    return b"".join(b'{"i":%d,"s":"%s"}\n' % (i, b"x" * size) for i, size in enumerate(sizes))


def test_every_chunk_size() -> None:
    text = b'{"a":1}\n{"a":2}\n{"a":"longer than a chunk"}\n{"a":4}'
    write("a", text)
    for size in range(1, len(text) + 2):
        listed = run("rp-split", "--chunk-size", size, "a")
        chunks = [text[r["offset"]:][:r["length"]] for r in listed.records]
        assert b"".join(chunks) == text and all(chunk.startswith(b"{") for chunk in chunks)
        assert run("rp-combine", "--files-from", "-", stdin=listed.out).out == text + b"\n"


def test_a_cut_on_a_boundary_stays_there() -> None:
    ranges = run("rp-split", "--chunk-size", 8, write("a", '{"a":1}\n' * 3)).records
    assert ranges == [{"file": "a", "offset": offset, "length": 8} for offset in (0, 8, 16)]


@pytest.mark.parametrize("count, longest", [(0, 1), (2, 9), (300, 300), (20, 400_000)])
@pytest.mark.parametrize("form", ["plain", "gzip", "windows"])
def test_slices(count: int, longest: int, form: str) -> None:
    text = random_lines(count, count, longest)
    windows = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").rstrip()
    write("a", {"plain": text, "gzip": gzip.compress(text), "windows": windows}[form])
    for parts in (1, 3, 7):
        slices = [run("rp-combine", "--part", f"{k + 1}/{parts}", "a") for k in range(parts)]
        assert b"".join(ran.out for ran in slices) == text
    for option in (("--parts", 5), ("--chunk-size", len(text) // 6 + 1)):
        ranges = [f"{r['offset']}+{r['length']}" for r in run("rp-split", *option, "a").records]
        assert b"".join(run("rp-combine", "--range", r, "a").out for r in ranges) == text


@pytest.mark.parametrize("option, files", [("--parts=12", 12), ("--chunk-size=100", 24)])
def test_chunk_files_list_in_order(option: str, files: int) -> None:
    text = "".join(f'{{"i":{i}}}\n' for i in range(100, 340))
    listed = run("rp-split", option, "--dir", "out", write("a", text)).records
    chunks = sorted(Path("out").iterdir())
    assert [chunk["file"] for chunk in listed] == [str(chunk) for chunk in chunks]
    assert len(chunks) == files and "".join(chunk.read_text() for chunk in chunks) == text
    assert "already holds" in run("rp-split", option, "--dir", "out", "a", status=1).err


def test_a_pipe_is_cut_by_size() -> None:
    text = random_lines(1, 50, 500)
    run("rp-split", "--chunk-size", 200, "--dir", "out", stdin=text)
    assert b"".join(chunk.read_bytes() for chunk in sorted(Path("out").iterdir())) == text
    assert "pipe" in run("rp-split", "--parts", 2, stdin=text, status=2).err


@pytest.mark.parametrize("wrong", ["3+5", "0+5", "8+99"])
def test_a_made_up_range_is_refused(wrong: str) -> None:
    assert run("rp-combine", "--range", wrong, write("a", '{"a":1}\n' * 2), status=1).out == b""
