"""Computing, renaming and choosing fields."""

import random
from decimal import Decimal
from typing import Any

import pytest

from harness import jsonl, run, write

RECORD = '{"z":2.50, "geo":{"c":"no","n":1},"t":[1,2],"a b":9007199254740993}'
REST = '"t":[1,2],"a b":9007199254740993'


@pytest.mark.parametrize(
    "options, expected",
    [
        (["--set", "y=z*2"], RECORD[:-1] + ',"y":5}'),
        (["--set", "y=z*2", "--set", "y=y+1", "--set", "x=y>5", "-f", "x,y"], '{"x":true,"y":6}'),
        (["--set", "z=z==2.5"], '{"z":true,"geo":{"c":"no","n":1},' + REST + "}"),
        (["--set", "geo.c=upper(geo.c)"], '{"z":2.50,"geo":{"c":"NO","n":1},' + REST + "}"),
        (["--set", "`=\"`=t[5]", "--fields", "`=\"`"], '{"=\\"":null}'),
        (["--fields", "a b,geo.c", "-f", "z"], '{"a b":9007199254740993,"geo.c":"no","z":2.50}'),
        (["--rename", "z=y,geo=g"], '{"y":2.50,"g":{"c":"no","n":1},' + REST + "}"),
        (["--rename", "z=y,y=x", "--drop", "geo"], '{"x":2.50,' + REST + "}"),
        (["-r", "z=x,t=z,x=t", "-f", "t,z"], '{"t":2.50,"z":[1,2]}'),
        (["--rename", "z=geo"], '{"geo":2.50,' + REST + "}"),
        (["--rename", "geo.c=c"], '{"z":2.50,"geo":{"n":1},' + REST + ',"c":"no"}'),
        (["--rename", "z=y", "--fields", "y"], '{"y":2.50}'),
        (["--drop", "geo.c,t[0],a b"], '{"z":2.50,"geo":{"n":1},"t":[null,2]}'),
    ],
)
def test_steps(options: list[str], expected: str) -> None:
    assert run("rp-xform", *options, stdin=RECORD).text == expected + "\n"


def test_records_that_lack_a_field() -> None:
    text = '{"a":1,"b":2}\n{"b":3}\n { } \n'
    assert run("rp-xform", "-f", "a", stdin=text).records == [{"a": 1}, {}, {}]
    assert run("rp-xform", "-r", "a=b", stdin=text).records == [{"b": 1}, {"b": 3}, {}]
    assert run("rp-xform", "-s", "b=a", stdin=text).records == [
        {"a": 1, "b": 1}, {"b": None}, {"b": None}]
    assert "fields seen: a, b" in run("rp-xform", "-f", "c", stdin=text, status=1).err
    assert "warning" in run("rp-xform", "--drop", "c", stdin=text).err
    assert run("rp-xform", "-s", "c=1", stdin=text).err == ""


def test_any_format_becomes_json() -> None:
    table = write("t.csv", "zip,n\n007,2\n")
    assert run("rp-xform", "-s", "n=n+1", "-s", "f=_file", table).records == [
        {"zip": "007", "n": 3, "f": "t.csv"}]


def test_a_damaged_record_is_not_passed_on() -> None:
    text = '{"a":1}\n{"a":2,"b":tru}\n'
    assert ":2: " in run("rp-xform", "-s", "a=0", stdin=text, status=1).err
    assert run("rp-xform", "-s", "a=0", "--bad", "skip", stdin=text).records == [{"a": 0}]
    assert "not an object" in run("rp-xform", "-s", "a=0", stdin="[1]", status=1).err


@pytest.mark.parametrize(
    "options, message",
    [
        ("", "at least one"),
        ("--set a", "NAME=EXPRESSION"),
        ("--set a==1", "NAME=EXPRESSION"),
        ("--rename a", "OLD=NEW"),
        ("--fields a --drop b", "not both"),
        ("--fields a,a", "twice"),
        ("--rename a=b --fields a", "renamed"),
        ("--rename a=b,b=a", "swap"),
        ("--set a.b=1 --fields a", "second xform"),
    ],
)
def test_mistakes(options: str, message: str) -> None:
    assert message in run("rp-xform", *options.split(), status=2).err


def test_many_records_keep_their_order() -> None:
    dice = random.Random(1)
    records: list[dict[str, Any]] = [
        {"n": dice.randrange(10**6), dice.choice("kx"): 'é"\n'} for _ in range(30000)]
    ran = run("rp-xform", "-j", 3, "--set", "k=n/1024", stdin=jsonl(records))
    assert ran.records == [record | {"k": record["n"] / 1024} for record in records]


def test_a_quotient_has_its_shortest_spelling() -> None:
    dice = random.Random(2)
    pairs = [(dice.choice([-1, 1]) * dice.randrange(10 ** dice.randrange(1, 16)),
              dice.choice([1, 3, 7, 2 ** dice.randrange(24), 10 ** dice.randrange(16)]))
             for _ in range(20000)]
    ran = run("rp-xform", "-s", "q=a/b", "-f", "q", stdin=jsonl({"a": a, "b": b} for a, b in pairs))
    assert [Decimal(line[5:-1]) for line in ran.text.splitlines()] == [
        Decimal(repr(a / b)) for a, b in pairs]
