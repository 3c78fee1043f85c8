"""Joining with a lookup file."""

import random
from pathlib import Path
from typing import Any

import pytest

from harness import jsonl, run, write
from memory import peak_mib

Records = list[dict[str, Any]]


def joined(records: Records, lookup: Records, kind: str) -> tuple[Records, int]:
    """The result of -k k=id, and how many records match nothing."""
    rows: dict[object, Records] = {}
    for row in lookup:
        if row["id"] is not None:
            rows.setdefault(row["id"], []).append(row)
    result = []
    for record in records:
        matches = rows.get(record.get("k"), [])
        if kind != "anti":
            result += [record | {n: row[n] for n in row if n not in record} for row in matches]
        if kind != "inner" and not matches:
            result.append(record)
    return result, sum(record.get("k") not in rows for record in records)


@pytest.mark.parametrize("kind", ["inner", "left", "anti"])
@pytest.mark.parametrize(
    "memory, repeats, odd_name",
    [("1G", 1, "v"), ("1G", 6, "v"), ("1G", 1, "a.b"), ("1K", 3, "v"), ("200K", 1, "")],
)
def test_against_a_loop(kind: str, memory: str, repeats: int, odd_name: str) -> None:
    dice = random.Random(3)
    keys = [None, *range(1500), *map(str, range(1500))]
    lookup = [{"id": key, dice.choice(["name", odd_name]): f'"{key}" {copy}'}
              for copy in range(repeats) for key in dice.sample(keys, 2000)]
    records = [{"i": i, dice.choice("kkkx"): dice.choice(keys),
                dice.choice(["id", "name", odd_name, "y"]): {"name": None}} for i in range(8000)]
    ran = run("rp-join", "--with", write("lookup", jsonl(lookup)), "-k", "k=id", "-j", 3,
              "--memory", memory, *[f"--{kind}"] * (kind != "inner"), stdin=jsonl(records))
    expected, unmatched = joined(records, lookup, kind)
    assert ran.text == jsonl(expected)
    assert ran.err == f"rp-join: {unmatched} records matched nothing in the lookup file\n"


def test_formats_and_several_keys() -> None:
    lookup = write("zones", "zip\tday\tzone\n007\t1\t2.50\n8\t1\tb\n")
    words = ["rp-join", "--with", lookup, "--with-format", "tsv", "-k", "z=zip,day"]
    table = write("in.csv", "day,z\n1,007\n2,007\n")
    assert run(*words, table).text == '{"day":1,"z":"007","zip":"007","zone":2.50}\n'
    record = '{"z":"8","day":1.0,"zone":null}'
    assert "1 record matched nothing" in run(*words, stdin=record).err
    ran = run(*words, "--as-text", stdin=record.replace("1.0", "1"))
    assert ran.text == '{"z":"8","day":1,"zone":null,"zip":8}\n' and not ran.err


def test_mistakes() -> None:
    words = ["rp-join", "--with", write("u.jsonl", '{"id":1}\n')]
    assert "--key" in run(*words, status=2).err
    assert "not both" in run(*words, "-k", "id", "--left", "--anti", status=2).err
    assert "standard input" in run("rp-join", "--with", "-", "-k", "id", status=2).err
    assert "field 'k'" in run(*words, "-k", "k", stdin='{"k":1}', status=1).err
    assert "field 'k'" in run(*words, "-k", "k=id", stdin='{"id":1}', status=1).err
    write("u.jsonl", '{"id":1}\n{"id":2,"x":}\n')
    assert "u.jsonl:2: " in run(*words, "-k", "id", "--bad", "skip", status=1).err


@pytest.mark.parametrize("keys", [1, 200000])
def test_a_large_lookup_stays_near_the_budget(keys: int) -> None:
    rows = [f'"k":{i % keys},"v":"{i:0200}"}}\n' for i in range(200000)]
    lookup = write("lookup", "".join("{" + row for row in rows))
    records = write("in", "".join(f'{{"k":{key}}}\n' for key in range(keys)))
    assert peak_mib("rp-join", "--with", lookup, "-k", "k", "-j1", "--memory", "8M", "-o", "out",
                    records) < 32
    assert Path("out").read_bytes() == lookup.read_bytes()


def test_many_matches_are_not_held_in_memory() -> None:
    lookup = write("lookup", jsonl({"k": 1, "v": f"{i:0100}"} for i in range(100)))
    records = write("in", '{"k":1}\n' * 5000)
    assert peak_mib("rp-join", "--with", lookup, "-k", "k", "-j1", "-o", "out", records) < 32
    assert Path("out").read_bytes() == lookup.read_bytes() * 5000


@pytest.mark.parametrize("strings", ["--strings", "--strings=zip"])
def test_a_key_kept_as_text_is_text_in_the_lookup_too(strings: str) -> None:
    lookup = write("l.csv", "code,city\n02134,Boston\n10001,NYC\n")
    table = write("z.csv", "zip,n\n02134,1\n10001,2\n")
    ran = run("rp-join", "--with", lookup, "-k", "zip=code", strings, table)
    assert [row["city"] for row in ran.records] == ["Boston", "NYC"] and not ran.err


@pytest.mark.parametrize("memory", ["1G", "1K"])
def test_text_against_a_number_is_explained(memory: str) -> None:
    lookup = write("l.csv", "zip,city\n02134,Boston\n10001,NYC\n")
    words = ["rp-join", "--with", lookup, "-k", "zip", "--memory", memory]
    assert "--as-text" in run(*words, stdin='{"zip":"10001"}').err
    assert "--as-text" in run(*words, "--with-strings", stdin='{"zip":10001}').err
    assert "--as-text" not in run(*words, stdin='{"zip":"x"}\n{"zip":5}').err


@pytest.mark.parametrize(
    "text, option, value",
    [
        (b"k;v\n1;2,5\n", "--with-decimal-comma", 2.5),
        (b"k,v\n1,K\xf6ln\n", "--with-encoding=latin1", "Köln"),
        (b"k;v,w\n1;2,x\n", "--with-delimiter=;", "2,x"),
        (b"Title,,\nk,2023,2024\n1,2,3\n", "--with-skip-lines=1", 3),
    ],
)
def test_the_lookup_has_its_own_options(text: bytes, option: str, value: object) -> None:
    words = ["rp-join", "--with", write("l.csv", text), "-k", "k"]
    assert option.split("=")[0] in run(*words, stdin='{"k":1}', status=1).err
    assert list(run(*words, option, stdin='{"k":1}').records[0].values())[-1] == value


@pytest.mark.parametrize(
    "words", [["rp-join", "--with", "l", "-k", "a"], ["rp-xform", "--set=b=2"]]
)
def test_a_line_that_is_no_object_is_malformed(words: list[str]) -> None:
    write("l", '{"a":1,"b":2}\n')
    write("in", ' {"a":1}\n[1,2]\n"}"\n')
    assert "in:2: is not an object" in run(*words, "in", status=1).err
    ran = run(*words, "--bad", "skip", "in")
    assert ran.records == [{"a": 1, "b": 2}] and "2 records of this file set aside" in ran.err
