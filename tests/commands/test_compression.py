"""gzip and zstd: whole, in several members, cut short and damaged."""

import bz2
import gzip
import lzma
import os
import random
import struct
import zlib

import pytest

from harness import run, write

FIRST, SECOND = b'{"n":1}\n' * 3, b'{"n":2}\n'
both_kinds = pytest.mark.parametrize("kind", ["gz", "zst"])


def compress(kind: str, text: bytes) -> bytes:
    return gzip.compress(text, mtime=0) if kind == "gz" else run("zstd", "-c", stdin=text).out


def gzip_with_header(text: bytes, name: bytes, extra: bytes = b"ab\2\0cd") -> bytes:
    """A member with every optional part of the header."""
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\3" + struct.pack("<H", len(extra)) + extra
    header += name + b"\0comment\0"
    return header + struct.pack("<H", zlib.crc32(header) & 0xFFFF) + gzip.compress(text)[10:]


@both_kinds
def test_every_member_is_read(kind: str) -> None:
    packed = b"".join(compress(kind, text) for text in (FIRST[:5], b"", FIRST[5:], SECOND))
    assert run("rp-parse", write(f"a.jsonl.{kind}", packed)).out == FIRST + SECOND
    assert run("rp-parse", stdin=packed).out == FIRST + SECOND


@both_kinds
def test_every_cut_is_an_error_that_publishes_nothing(kind: str) -> None:
    first = compress(kind, FIRST)
    packed = first + (gzip_with_header(SECOND, b"b") if kind == "gz" else compress(kind, SECOND))
    for size in set(range(1, len(packed))) - {len(first)}:
        name = write(f"a.{kind}", packed[:size])
        assert f"{name}: " in run("rp-parse", "--bad", "skip", "-o", "out", name, status=1).err
        assert not os.path.exists("out")


@both_kinds
def test_no_damaged_byte_changes_the_records(kind: str) -> None:
    packed = compress(kind, FIRST)
    for at in range(len(packed)):
        damaged = bytearray(packed)
        damaged[at] ^= 0x11
        ran = run("rp-parse", "--bad", "skip", write(f"a.{kind}", bytes(damaged)), status=None)
        assert ran.status == 1 or (ran.status, ran.out) == (0, FIRST), at


@both_kinds
def test_text_after_the_last_member_is_an_error(kind: str) -> None:
    assert "corrupt" in run("rp-parse", stdin=compress(kind, FIRST) + SECOND, status=1).err


def test_gzip_headers_and_trailers_across_a_read() -> None:
    second = gzip_with_header(SECOND, b"name")
    slack = 128 * 1024 - len(gzip_with_header(FIRST, b""))
    for shift in range(-24, len(second) + 8):
        packed = gzip_with_header(FIRST, b"n" * (slack - shift)) + second
        assert run("rp-parse", write("a.gz", packed)).out == FIRST + SECOND, shift


def test_padding_and_skippable_frames() -> None:
    assert run("rp-parse", stdin=compress("gz", FIRST) + bytes(512)).out == FIRST
    packed = b"\x50\x2a\x4d\x18\4\0\0\0skip" + compress("zst", FIRST)  # As pzstd starts a file.
    assert run("rp-parse", write("a.zst", packed)).out == FIRST
    assert run("rp-parse", stdin=packed).out == FIRST


@pytest.mark.parametrize("kind, tool", [("gz", "gzip"), ("zst", "zstd")])
@pytest.mark.parametrize("count", [0, 40000])
def test_output_is_compressed_by_its_name(kind: str, tool: str, count: int) -> None:
    rng = random.Random(1)
    text = b"".join(b'{"n":%d}\n' % rng.getrandbits(60) for _ in range(count))
    run("rp-combine", "-o", f"out.{kind}", stdin=text)
    assert run(tool, "-dc", f"out.{kind}").out == text
    assert run("rp-combine", "-j", 4, f"out.{kind}").out == text


def test_other_archives_are_named() -> None:
    for name, packed in (("bzip2", bz2.compress(FIRST)), ("xz", lzma.compress(FIRST))):
        assert name in run("rp-combine", "--format", "lines", stdin=packed, status=1).err
