"""Aggregators, spills and partial results."""

import itertools
import os

import pytest

from harness import jsonl, run, write


@pytest.mark.parametrize(
    "spec, value, of_nothing",
    [
        ("count", 10, 1),
        ("count,v", 8, 0),
        ("sum,v", 40, 0),
        ("min,v", 2, None),
        ("max,v", 9, None),
        ("avg,v", 5, None),
        ("first,v", 4, None),
        ("last,v", 7, None),
        ("dcount,v", 5, 0),
        ("stddev,v", 2, None),
        ("perc,0,v", 2, None),
        ("perc,50,v", 4, None),
        ("perc,50.1,v", 5, None),
        ("perc,100,v", 9, None),
    ],
)
def test_aggregators(spec: str, value: int, of_nothing: int | None) -> None:
    text = jsonl([{"v": v} for v in (None, 4, 9, 2, 4, 5, 4.0, 5, 7)] + [{}])
    assert run("rp-collate", "-a", spec, stdin=text).records == [{spec.replace(",", "_"): value}]
    assert run("rp-collate", "-a", f"x={spec}", stdin='{"v":null}').records == [{"x": of_nothing}]


@pytest.mark.parametrize(
    "terms, total",
    [
        ("1e16 1 -1e16", "1"),
        ("0.1 0.2", "0.3"),
        ("1e300 1e-300 -1e300", "1e-300"),
        ("9223372036854775807 9223372036854775807 2", "18446744073709551616"),
    ],
)
def test_sums_are_exact_in_any_order(terms: str, total: str) -> None:
    for ordered in itertools.permutations(terms.split()):
        text = "".join(f'{{"v":{term}}}\n' for term in ordered)
        assert run("rp-collate", "-a", "s=sum,v", stdin=text).text == f'{{"s":{total}}}\n'


@pytest.mark.parametrize("exponent", [-200, 0, 200])
def test_a_deviation_at_any_scale(exponent: int) -> None:
    text = f'{{"v":1e{exponent}}}\n{{"v":4e{exponent}}}\n'
    ran = run("rp-collate", "-a", "s=stddev,v", stdin=text)
    assert ran.records == [{"s": float(f"1.5e{exponent}")}]


def test_text_in_a_sum_is_a_malformed_record() -> None:
    write("a", jsonl({"v": v} for v in (1, "2", 4)))
    assert "a:2: 'v' is \"2\"" in run("rp-collate", "-a", "sum,v", "a", status=1).err
    assert run("rp-collate", "-a", "sum,v", "--bad", "skip", "a").records == [{"sum_v": 5}]


def test_several_keys() -> None:
    text = jsonl({"a": a, "b": b} for a, b in [("x", 1), ("xy", 1), ("x", 2), ("x", 1)])
    groups = run("rp-collate", "-k", "a,b=-", stdin=text).records
    assert [tuple(group.values()) for group in groups] == [("x", 2, 1), ("x", 1, 2), ("xy", 1, 1)]


def test_no_records() -> None:
    assert run("rp-collate").records == [{"count": 0}]
    assert run("rp-collate", "-k", "a").records == []


def test_fifty_megabytes_of_keys_spill(monkeypatch: pytest.MonkeyPatch) -> None:
    count, padding = 250_000, "x" * 185
    write("a", "".join(f'{{"k":"{i * 7919 % count:06}{padding}"}}\n' for i in range(count)))
    command = ["rp-collate", "-k", "k", "--memory", "8M", "a"]
    wanted = "".join(f'{{"k":"{i:06}{padding}","count":1}}\n' for i in range(count))
    same = run(*command).text == wanted
    assert same
    assert os.listdir(os.environ["TMPDIR"]) == []
    monkeypatch.setenv("TMPDIR", "absent")
    assert "absent" in run(*command, status=1).err
    os.remove("a")


def test_a_foreign_or_cut_partial_result_is_refused() -> None:
    partial = run("rp-collate", "-k", "a", "--partial", stdin='{"a":1}\n{"a":2}\n').out
    assert "--partial" in run("rp-collate", "-k", "b", "--merge", stdin=partial, status=1).err
    for size in range(len(partial) - 32, len(partial)):
        run("rp-collate", "-k", "a", "--merge", stdin=partial[:size], status=1)
