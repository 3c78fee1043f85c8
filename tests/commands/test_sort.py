"""rp-sort, rp-pivot and rp-combine --sort, against a simple stable sort."""

import os
import random
from operator import itemgetter
from pathlib import Path

import pytest

from harness import jsonl, run, shell, write
from reference import RandomJson, exact, order, stable_sort
from sort_cases import KEYS, lines_with


def bins_of(keys: list[str], count: int) -> list[str]:
    """Cuts in.jsonl by pivots that are merged from those of its three parts."""
    options = [f"--key={key}" for key in keys]
    for part in (1, 2, 3):
        run("rp-pivot", *options, "-n", 50, "--part", f"{part}/3", "in.jsonl", "-o", f"p{part}")
    run("rp-pivot", *options, "-n", count, "--merge", "p1", "p2", "p3", "-o", "pivots")
    run("rp-sort", *options, "--pivots", "pivots", "--dir", "bins", "in.jsonl")
    return [path.read_text() for path in sorted(Path("bins").iterdir())]


@pytest.mark.parametrize("keys", [["k"], ["k=-"], ["g.k", "n=-"], ["v=-", "kk", "k"]], ids=",".join)
@pytest.mark.parametrize("seed", range(3))
def test_every_way_to_sort_any_values(keys: list[str], seed: int) -> None:
    rng = RandomJson(seed)
    lines = [rng.record() + "\n" for _ in range(300)]
    write("in.jsonl", "".join(lines))
    expected = "".join(stable_sort(lines, keys))
    sort = " ".join(f"-k {key}" for key in keys)
    parts = f"for i in 1 2 3; do rp-sort {sort} --part $i/3 in.jsonl -o $i"
    for script in (
        f"rp-sort {sort} in.jsonl",
        f"{parts}; done; rp-combine --sort {sort} 1 2 3",
        f"{parts} --partial; done; for i in 1 2; do rp-sort {sort} --merge --bin $i/2 1 2 3; done",
    ):
        assert shell(script).text == expected, script
    assert "".join(bins_of(keys, 30)) == expected


@pytest.mark.parametrize("keys", KEYS)
def test_twelve_bins_hold_everything_and_share_no_key(keys: str) -> None:
    lines = lines_with(keys)
    write("in.jsonl", "".join(lines))
    bins = bins_of(["k"], 12)
    assert len(bins) == 12 and "".join(bins) == "".join(stable_sort(lines, ["k"]))
    sets = [{order(exact(line)["k"]) for line in text.splitlines()} for text in bins]
    assert sum(map(len, sets)) == len(set().union(*sets))


def test_bins_are_of_about_equal_size() -> None:
    rng = random.Random(1)
    write("in.jsonl", jsonl({"k": rng.expovariate(1) ** 3} for _ in range(40_000)))
    assert all(4000 < text.count("\n") < 6000 for text in bins_of(["k"], 8))


def test_an_empty_input_gives_empty_bins() -> None:
    write("in.jsonl", "")
    assert bins_of(["k"], 3) == ["", "", ""]


@pytest.mark.parametrize("distinct", [1, 3, 10**9])
def test_it_spills_and_leaves_nothing(distinct: int) -> None:
    rng = random.Random(distinct)
    records = [{"k": rng.randrange(distinct), "id": i, "pad": "x" * 200} for i in range(50_000)]
    write("in.jsonl", jsonl(records))
    sort = "rp-sort -k k --memory 2M in.jsonl"
    assert shell(sort).text == jsonl(sorted(records, key=itemgetter("k")))
    assert "absent" in shell(f"TMPDIR=absent {sort}", status=1).err
    assert shell(f"{sort} | head -1", status=None).err == ""
    assert os.listdir(os.environ["TMPDIR"]) == []


def test_a_merge_names_the_record_that_is_out_of_order() -> None:
    write("a.jsonl", jsonl({"k": k} for k in (1, 3, 2)))
    ran = run("rp-combine", "--sort", "-k", "k", "a.jsonl", status=1)
    assert "a.jsonl:3: this record is out of order" in ran.err


def test_pivots_of_another_key_are_refused() -> None:
    write("in.jsonl", jsonl({"k": k, "j": k} for k in range(9)))
    run("rp-pivot", "-k", "k", "-n", 3, "in.jsonl", "-o", "p")
    sort = "rp-sort --dir d in.jsonl --pivots"
    assert "not in the order" in shell(f"{sort} p -k k=-", status=1).err
    assert "for 2 keys" in shell(f"{sort} p -k k,j", status=1).err
    assert "not a pivot" in shell(f"{sort} in.jsonl -k k", status=1).err


@pytest.mark.parametrize("seed", range(4))
def test_keys_that_share_long_prefixes(seed: int) -> None:
    dice = random.Random(seed)
    stem = "".join(dice.choices("ab", k=200))
    cuts = [200] * dice.choice([1, 50, 3000]) + dice.sample(range(200), 6)
    keys = [stem[:dice.choice(cuts)] + "".join(dice.choices("ab", k=dice.randrange(12)))
            for _ in range(20000)]
    records = [{"k": key, "i": i} for i, key in enumerate(keys)]
    ran = run("rp-sort", "-k", "k", stdin=jsonl(records))
    assert [record["i"] for record in ran.records] == sorted(range(len(keys)), key=keys.__getitem__)
