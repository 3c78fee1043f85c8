"""Malformed, oddly encoded and oversized input."""

import gzip

import pytest

from harness import run, shell, write

READERS = ["rp-parse", "rp-combine", "rp-grep n", "rp-collate -k n", "rp-top -k n", "rp-show"]
TWO = '{"n":1}\n{"n":"é"}\n'


@pytest.mark.parametrize("command", READERS + ["rp-split --dir out"])
def test_the_message_names_command_file_and_line(command: str) -> None:
    write("data/a b.jsonl", '{"n":1}\n\n{"n":\n{"n":3}\n')
    ran = run(*command.split(), write("good", TWO), "data/a b.jsonl", status=1)
    assert ran.err.startswith(f"{command.split()[0]}: data/a b.jsonl:3: ")


@pytest.mark.parametrize(
    "line",
    [
        b'{"n":',
        b'{"n":2,"s":"open',
        b'{"n":2,"s":"open\\',
        b'{"n":2}{"n":2}',
        b'{"n":2} x',
        b'{"n":2,"a":[}]',
        b'{"n":2}}',
        b'2,"a":1}',
        b'{"n":2,"s":"\xff"}',
        b'{"n":02}',
        b'{"n":2.}',
        b'{"n":1.5.5}',
        b'{"n":NaN}',
        b'{"n":tru}',
        b'{"n":2 3}',
        b'{"n":}',
        b'{"n":[1,,2]}',
        b'{"n":"\\q"}',
        b'{"n":"a\tb"}',
        b'{"n":1e99999}',
        b'{"n":1e-99999}',
        b"\0\0\0",
    ],
)
def test_a_malformed_line_fails_or_is_set_aside(line: bytes) -> None:
    write("a", b'{"n":1}\n' + line + b'\n{"n":3}\n')
    assert "a:2: " in run("rp-collate", "-k", "n", "a", status=1).err
    ran = run("rp-grep", "n", "--bad", "skip", "a")
    assert ran.records == [{"n": 1}, {"n": 3}]
    assert "a:2: " in ran.err and "1 record " in ran.err


@pytest.mark.parametrize("value", ["tru", "[1 2]", '"\\q"', "1e", "[1e400,01]", "[1e400,1.5.5]"])
def test_parse_checks_the_fields_that_nothing_uses(value: str) -> None:
    assert ":1: " in run("rp-parse", stdin=f'{{"x":{value}}}', status=1).err


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_lines_count_from_the_start_of_the_file(name: str) -> None:
    good = b'{"n":1,"pad":"0123456789"}\n'
    text = good * 29999 + b"{\n" + good * 5000 + b"}\n"
    write(name, gzip.compress(text) if name.endswith(".gz") else text)
    last = run("rp-split", "--parts", 3, name).records[-1]
    for options in ("-j1", "-j4", "--part=3/3", f"--range={last['offset']}+{last['length']}"):
        assert f"{name}:30000: " in run("rp-collate", options, name, status=1).err
        ran = run("rp-collate", options, "--bad", "skip", "--rejects", "rejects", name)
        assert f"{name}:30000: " in ran.err
        rejects = [(r["file"], r["line"], r["text"]) for r in run("cat", "rejects").records]
        assert rejects == [(name, 30000, "{"), (name, 35001, "}")]


@pytest.mark.parametrize(
    "text",
    [
        TWO.encode("utf-8-sig"),
        TWO.replace("\n", "\r\n").encode(),
        ("\n \n" + TWO.replace("\n", "\n\r\n")).encode(),
        TWO.rstrip().encode(),
        ("\ufeff" + TWO).encode("utf-16-le"),
        ("\ufeff" + TWO).encode("utf-16-be"),
        gzip.compress(TWO.encode("utf-16"), mtime=0),
    ],
    ids=["bom", "crlf", "blank", "unended", "utf-16-le", "utf-16-be", "utf-16-gzip"],
)
@pytest.mark.parametrize("form", ["jsonl", "lines"])
def test_the_dress_of_a_file_changes_nothing(text: bytes, form: str) -> None:
    write("a", text)
    assert run("rp-combine", "--format", form, "a", "-", "a", stdin=text).text == TWO * 3


def test_other_encodings() -> None:
    assert run("rp-parse", "--encoding", "latin1", stdin=TWO.encode("latin1")).text == TWO
    run("rp-parse", stdin=TWO.encode("utf-16")[:-1], status=1)
    run("rp-parse", "--encoding", "martian", stdin=TWO, status=2)


def test_an_unreadable_input_is_named() -> None:
    write("folder/a", TWO)
    for name in ("absent", "folder"):
        assert run("rp-parse", name, status=1).err.startswith(f"rp-parse: {name}: ")


@pytest.mark.parametrize("command", ["rp-parse", "rp-collate -k k"])
@pytest.mark.parametrize("first", ["1", "1" * 30])
def test_nesting_is_limited(command: str, first: str) -> None:
    def nested(depth: int) -> str:
        return f'{{"k":1}}\n{{"a":{first},"k":{"[" * (depth - 1)}0{"]" * (depth - 1)}}}\n'

    assert run(*command.split(), stdin=nested(1024)).out.count(b"[") == 1023
    for depth in (1025, 1_000_000):
        ran = run(*command.split(), "--bad", "skip", stdin=nested(depth), status=1)
        assert ":2: JSON nested deeper than 1024" in ran.err


def test_records_are_limited() -> None:
    write("a.txt", "a\n" + "x" * 1024 + "\n" + "x" * 1025 + "\n")
    ran = run("rp-combine", "--max-record", "1K", "--bad", "skip", "a.txt", status=1)
    assert "a.txt:3: " in ran.err and "--max-record" in ran.err


@pytest.mark.parametrize(
    "command, limit", [("rp-collate", "256 MiB"), ("rp-split --max-record 1M", "1 MiB")]
)
def test_an_endless_record_is_refused(command: str, limit: str) -> None:
    assert limit in shell(f"{command} < /dev/zero", status=1).err
