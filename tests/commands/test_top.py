"""Ranking, and its ties."""

from harness import jsonl, run, write


def ranked(values: list[object], *options: object) -> list[int]:
    text = jsonl({"i": i, "v": value} for i, value in enumerate(values))
    return [record["i"] for record in run("rp-top", "-k", "v", *options, stdin=text).records]


def test_the_default_is_ten() -> None:
    assert ranked(list(range(30))) == list(range(29, 19, -1))


def test_ties_go_to_the_earlier_record() -> None:
    assert ranked([1] * 50000, "-n", 3, "-j", 4) == [0, 1, 2]
    assert ranked([2, 1.0, 1, 1], "-n", 2, "--lowest") == [1, 2]
    files = [write(name, jsonl([{"v": 1, "in": name}])) for name in "ba"]
    assert run("rp-top", "-k", "v", "-n", 1, *files).records == [{"v": 1, "in": "b"}]


def test_further_keys_break_ties() -> None:
    assert ranked([1, 2, 1], "-k", "i") == [1, 2, 0]


def test_text_never_outranks_a_number() -> None:
    values: list[object] = [None, "n/a", -5, "99", 3]
    assert ranked(values) == [4, 2, 1, 3, 0]
    assert ranked(values, "--lowest") == [2, 4, 3, 1, 0]
