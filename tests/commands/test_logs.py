"""Access logs, plain lines and --regex."""

import pytest

from harness import run, write

START = '192.0.2.1 - - [10/Oct/2000:13:55:36 -0700] '
LINE = START + '"GET /a?b=1 HTTP/1.0" 200 2326 "http://example.org/" "Agent 1"'
APACHE = ("--format", "apache")


@pytest.mark.parametrize(
    "line, fields",
    [
        (LINE, {"path": "/a?b=1", "bytes": 2326, "user": None, "time": "2000-10-10T20:55:36Z"}),
        (START + '"GET / HTTP/1.0" 304 -', {"status": 304, "bytes": None, "referer": None}),
        (LINE.replace("Agent 1", 'Slate 7\\" demo'), {"useragent": 'Slate 7" demo'}),
        (START + '"-" 408 0 "-" "-"', {"method": None, "path": None, "status": 408}),
        (LINE[:-1], {"useragent": "Agent 1"}),
        ("198.51.100.7, 203.0.113.9, " + LINE, {"host": "198.51.100.7", "user": None}),
        (LINE.replace('] "', '] example.org  "'), {"path": "/a?b=1", "status": 200}),
        (START + '"GET / HTTP/1.0" 200 97 0.25', {"bytes": 97, "referer": None}),
        (LINE.replace("192.0.2.1", "2001:db8::1"), {"host": "2001:db8::1"}),
        ("example.org:443 " + LINE, {"vhost": "example.org:443", "host": "192.0.2.1"}),
        (LINE + ' 0.25 "more"', {"useragent": "Agent 1"}),
        ('::1 - - [02/Jan/2027 03:04:05] "GET /" 200 -', {"time": "2027-01-02T03:04:05Z"}),
        (LINE + "\r\r", {"useragent": "Agent 1"}),
        (START + '"GET /cut', {"path": "/cut", "protocol": None, "status": None}),
        (START + '"GET /a b HTTP/1.1" 400 0', {"path": "/a b", "status": 400}),
        (START + '"\\x16\\x03\\x01" 400 0', {"method": None, "status": 400}),
        ("\0\0\0" + LINE + "\r", {"host": "192.0.2.1", "useragent": "Agent 1"}),
    ],
)
def test_lines_give_the_fields_that_they_have(line: str, fields: dict[str, object]) -> None:
    (record,) = run("rp-parse", *APACHE, stdin=line).records
    assert {name: record[name] for name in fields} == fields
    ran = run("rp-collate", *APACHE, "-k", ",".join(fields), stdin=line)
    assert ran.records == [fields | {"count": 1}]


def test_a_line_cut_anywhere_spares_its_neighbour() -> None:
    text = "".join(f"{LINE[:size]}\n{LINE}\n" for size in range(len(LINE) - 1))
    ran = run("rp-grep", *APACHE, "useragent == 'Agent 1'", stdin=text)
    assert ran.text == f"{LINE}\n" * (len(LINE) - 1)


def test_extra_fields() -> None:
    ran = run("rp-parse", *APACHE, "--extra", "took,via,absent", stdin=LINE + ' 0.25 "a b"')
    assert [ran.records[0][name] for name in ("took", "via", "absent")] == [0.25, "a b", None]


def test_stray_bytes_stay_distinct() -> None:
    text = b"".join(LINE.encode().replace(b"/a?b=1", b"/caf%c" % c) + b"\n" for c in b"\xe9\xe8")
    ran = run("rp-collate", *APACHE, "-k", "path", stdin=text)
    assert [group["path"] for group in ran.records] == ["/caf\\xe8", "/caf\\xe9"]
    assert len(run("rp-parse", *APACHE, stdin=text).records) == 2
    assert run("rp-grep", *APACHE, "path =~ '^/caf'", stdin=text).out == text


def test_junk_is_set_aside_and_reported() -> None:
    write("a.log", f"{LINE}\njunk\n{LINE}\nmore junk\n")
    ran = run("rp-collate", *APACHE, "a.log")
    assert ran.records == [{"count": 2}]
    assert "a.log:2: " in ran.err and "2 records" in ran.err
    assert "a.log:2: " in run("rp-collate", *APACHE, "--bad", "fail", "a.log", status=1).err


def test_a_file_in_which_nothing_parses_is_an_error() -> None:
    files = [write("a.log", LINE), write("empty.log", ""), write("error.log", "junk\n")]
    assert "error.log:1: " in run("rp-collate", *APACHE, *files, status=1).err


def test_a_log_read_as_json_gets_advice() -> None:
    assert "apache" in run("rp-parse", stdin=LINE, status=1).err


def test_plain_lines() -> None:
    ran = run("rp-parse", write("a.TXT", b'say "hi"\r\n\n12\n\xff\tx'))
    assert ran.records == [{"line": 'say "hi"'}, {"line": "12"}, {"line": "\\xff\tx"}]
    assert run("rp-grep", "--format", "LINES", "line =~ 'b'", stdin="a\nb\n").text == "b\n"


def test_named_groups_are_typed_fields() -> None:
    regex = ("--regex", r"^(?<name>\w+)=(?<value>\S*)")
    text = "a=1.50\nb=007\njunk\nc=\n"
    ran = run("rp-parse", *regex, stdin=text)
    assert [record["value"] for record in ran.records] == [1.5, "007", None]
    assert ":3: " in ran.err
    assert run("rp-top", *regex, "-k", "value", "-n", 1, stdin=text).text == "a=1.50\n"


def test_formats_are_mixed_only_by_parsing() -> None:
    files = [write("a.txt", "x\n"), write("b.jsonl", '{"n":1}\n')]
    assert "not mixed" in run("rp-combine", *files, status=1).err
    assert run("rp-parse", *files).records == [{"line": "x"}, {"n": 1}]


@pytest.mark.parametrize("line, upstream", [
    (LINE + " 0.010, 0.020 : 0.030 0.5", "0.010, 0.020 : 0.030"),
    (START + '"GET / HTTP/1.0" 200 97 0.25 0.5', 0.25),
])
def test_extra_fields_keep_their_places(line: str, upstream: object) -> None:
    (record,) = run("rp-parse", *APACHE, "--extra", "upstream,total", stdin=line).records
    assert (record["upstream"], record["total"]) == (upstream, 0.5)


def test_lines_joined_by_cr_are_set_aside_wherever_they_stand() -> None:
    ran = run("rp-parse", *APACHE, stdin=f"{LINE}\n{LINE}\r{LINE}\n")
    assert len(ran.records) == 1 and ":2: holds several lines that end in CR alone" in ran.err
