"""rp-match."""

import pytest

from harness import jsonl, run, shell, write

SCORES = {"sum": [4, 4, 4], "count": [1, 1, 1, 1], "max": [-9, 9], "mean": [5]}


@pytest.mark.parametrize("find, score", [("sum", 12), ("count", 4), ("max", 9), ("mean", 5)])
def test_the_file_or_value_that_scores_highest(find: str, score: int) -> None:
    for name, values in SCORES.items():
        write(name, jsonl({"g": name, "a": {"q-value": value}} for value in [*values, None]))
    match = f"rp-match -k a.q-value --find {find}"
    files = " ".join(SCORES)
    for script in (
        f"{match} {files}",
        f"cat {files} | {match} --by g",
        f"for i in 1 2; do {match} --partial --part $i/2 {files} -o $i; done; {match} --merge 1 2",
    ):
        assert shell(script).records == [{"key": find, "score": score}], script


def test_a_tie_goes_to_the_first_key_and_no_value_is_no_score() -> None:
    text = jsonl({"g": g, "n": n} for g, n in [("c", -1), ("b", -1), ("a", None)])
    assert shell("rp-match -k n --by g", text).records == [{"key": "b", "score": -1}]
    assert run("rp-match", "-k", "n", stdin="").out == b""


def test_a_score_must_be_a_number_of_a_known_field() -> None:
    write("a.jsonl", jsonl([{"n": 1}, {"n": "x"}]))
    assert "a.jsonl:2" in run("rp-match", "-k", "n", "a.jsonl", status=1).err
    assert "'m'" in run("rp-match", "-k", "m", "a.jsonl", status=1).err
