"""Ordinary input that could pass for something else."""

from pathlib import Path

import pytest

from harness import run, write

AMOUNTS = 'id,amount\n1,"1,234.50"\n2,999\n'


@pytest.mark.parametrize("words", [
    ("rp-xform", "--drop", "id", "-o", "a.csv"),
    ("rp-collate", "-o", "a.csv"),
    ("rp-sort", "-k", "id", "-o", "b.jsonl.gz"),
])
def test_an_output_is_not_given_the_name_of_another_format(words: tuple[str, ...]) -> None:
    write("a.csv", AMOUNTS)
    assert "is named as" in run(*words, "a.csv", status=2).err
    assert [path.read_text() for path in Path().iterdir()] == [AMOUNTS]


def test_show_writes_what_the_name_says() -> None:
    run("rp-show", "-o", "a.csv", stdin='{"a":1,"b":"x"}')
    assert Path("a.csv").read_text() == "a,b\n1,x\n"


@pytest.mark.parametrize("words", [
    ("rp-top", "-k", "amount"), ("rp-grep", "amount > 500"), ("rp-collate", "-a", "max,amount"),
])
def test_text_that_looks_like_a_number_is_named(words: tuple[str, ...]) -> None:
    write("a.csv", AMOUNTS)
    assert "'amount' holds numbers, and also text such as \"1,234.50\"" in run(*words, "a.csv").err
    assert run(*words, "--strings", "a.csv").err == ""


@pytest.mark.parametrize("expression, value", [
    ('strptime("2027-01-02 10:00:00 UTC", "%F %T %Z")', 1798884000),
    ('strptime("2027-01-02 10:00:00 PST", "%F %T %Z")', None),
    ('strptime("1/2/27", "%m/%d/%Y")', None),
    ("k.`a.b`", 1),
    ("k.a.b", 2),
    ("`k.a.b`", 2),
])
def test_values(expression: str, value: object) -> None:
    ran = run("rp-xform", "--set", f"x={expression}", stdin='{"k":{"a.b":1,"a":{"b":2}}}')
    assert ran.records[0]["x"] == value
