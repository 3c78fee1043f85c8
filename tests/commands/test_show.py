"""Tables, bar charts and files for spreadsheets."""

import csv
import io
import json
import random

import pytest

from harness import jsonl, run


def show(records: list[dict[str, object]], *options: str) -> str:
    return run("rp-show", *options, stdin=jsonl(records)).text


def test_a_table_lines_up() -> None:
    table = show([{"name": "日本", "n": 5}, {"n": 120, "name": "é", "late": [1]}])
    assert table.splitlines() == ["name    n  late", "日本    5", "é     120  [1]"]


def test_a_table_sends_no_controls_to_the_terminal() -> None:
    assert show([{"a\n": "\x1b[2J\x9b"}]).splitlines() == ["a\\x0a", "\\x1b[2J\\xc2\\x9b"]


def test_bars_are_to_scale() -> None:
    lines = show([{"n": n} for n in (30, 15, 0, None)], "--bar", "n").splitlines()
    assert [line.count("█") for line in lines[1:]] == [30, 15, 0, 0]


@pytest.mark.parametrize("option, delimiter", [("--csv", ","), ("--tsv", "\t")])
def test_cells_read_back_and_never_run(option: str, delimiter: str) -> None:
    plain = ["a,b", 'say "hi"', "two\nlines", "a\tb", "é", "", "x;=1"]
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "\n=1", '=A("x",1)']
    text = show([{"=h": cell, "n": -1.5} for cell in plain + formulas], option)
    assert list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)) == [
        ["'=h", "n"],
        *([cell, "-1.5"] for cell in plain),
        *(["'" + cell, "-1.5"] for cell in formulas),
    ]


def test_chosen_fields() -> None:
    assert show([{"a": 1, "g": {"c": "x"}, "z": 2}], "--csv", "-f", "g.c,a") == "g.c,a\nx,1\n"


@pytest.mark.parametrize("count", [0, 1, 30000])
def test_one_json_array(count: int) -> None:
    records: list[dict[str, object]] = [{"n": n} for n in range(count)]
    assert json.loads(show(records, "--json", "-j4")) == records


@pytest.mark.parametrize("options", ["", "--csv", "--bar n"])
def test_no_records_show_nothing(options: str) -> None:
    assert show([], *options.split()) == ""


@pytest.mark.parametrize("seed", range(4))
def test_columns_that_come_and_go_over_many_blocks(seed: int) -> None:
    dice = random.Random(seed)
    records: list[dict[str, object]] = []
    for _ in range(8):
        names = dice.sample("abcd", dice.randrange(5))
        odds = dice.choice([1, 1, 0.7])
        records += [{name: dice.choice(["", "x" * 90, 'q"\n,', 7])
                     for name in names if dice.random() < odds} for _ in range(8000)]
    columns = list(dict.fromkeys(name for record in records for name in record))
    rows = [[str(record.get(name, "")) for name in columns] for record in records]
    for options in ["--csv"], ["--csv", "--fields", ",".join(columns)]:
        text = show(records, "-j3", *options)
        assert list(csv.reader(io.StringIO(text))) == [columns, *rows]


def test_a_misspelled_column_shows_only_its_message() -> None:
    ran = run("rp-show", "--csv", "--fields", "nme", stdin='{"name":1}', status=1)
    assert ran.text == "" and "did you mean 'name'" in ran.err
