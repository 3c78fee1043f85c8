"""One record for each key."""

import random
from pathlib import Path

import pytest

from harness import jsonl, run, write
from memory import peak_mib


def test_keys_are_values_and_records_keep_their_bytes() -> None:
    lines = ['{"k": 1.0}', '{"k":1}', '{"k":"1"}', '{"k":"\\u00e9"}', '{"k":"é"}', '{"k":null}',
             "{}", '{"k":9007199254740993}', '{"k":9007199254740992}']
    for options, kept in ("-k k", (0, 2, 3, 5, 7, 8)), ("-k k --last", (1, 2, 4, 6, 7, 8)):
        ran = run("rp-uniq", *options.split(), stdin="\n".join(lines))
        assert ran.text.splitlines() == [lines[i] for i in kept]


def test_tables_stay_tables() -> None:
    files = write("a.csv", "k,v\n1,a\n2,b\n"), write("b.csv", "v,k\nc,1\nd,3\n")
    assert run("rp-uniq", "-k", "k", *files).text == "k,v\n1,a\n2,b\n3,d\n"
    assert run("rp-uniq", "-k", "k", "--last", *files).text == "k,v\n2,b\n1,c\n3,d\n"


def test_a_misspelled_key_is_an_error() -> None:
    assert "did you mean 'user'" in run("rp-uniq", "-k", "usr", stdin='{"user":1}', status=1).err


@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("memory", ["1K", "1M", "1G"])
def test_any_budget_gives_the_same(last: bool, memory: str) -> None:
    dice = random.Random(2)
    records = [{"a": dice.randrange(9000), "b": dice.choice(["", "x", "x" * 30]), "i": i}
               for i in range(50000)]
    winners = {(r["a"], r["b"]): i for i, r in sorted(enumerate(records), reverse=not last)}
    ran = run("rp-uniq", "-k", "a,b", "-j", 3, "--memory", memory, *["--last"] * last,
              write("in", jsonl(records)))
    assert ran.records == [records[i] for i in sorted(winners.values())]


@pytest.mark.parametrize("options", [[], ["--last"]])
def test_memory_stays_near_the_budget(options: list[str]) -> None:
    text = "".join(f'{{"k":"{i * 7919 % 500009:0100}"}}\n' for i in range(500000))
    words = ["rp-uniq", "-k", "k", "-j1", "--memory", "8M", "-o", "out", *options]
    assert peak_mib(*words, write("in", text)) < 32
    assert Path("out").read_text() == text
