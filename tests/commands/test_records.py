"""JSON records: their bytes, their fields and their order."""

import pytest

from harness import jsonl, run, write


def keys(field: str, text: str) -> list[object]:
    name = field.replace("`", "").split("=")[0]
    return [group[name] for group in run("rp-collate", "-k", field, stdin=text).records]


def test_large_integers_stay_distinct() -> None:
    text = '{"id":9007199254740993}\n{"id":9007199254740992}\n'
    assert keys("id", text) == [9007199254740992, 9007199254740993]
    assert run("rp-collate", "-a", "s=sum,id", stdin=text).text == '{"s":18014398509481985}\n'
    assert run("rp-top", "-k", "id", "--lowest", "-n1", stdin=text).text == text[24:]
    assert run("rp-grep", "id == 9007199254740993", stdin=text).text == text[:24]


@pytest.mark.parametrize("command", ["rp-top -k a", "rp-grep a>z", "rp-combine", "rp-parse"])
def test_records_keep_their_bytes(command: str) -> None:
    text = '{"z":2.50, "a":1e3,"s":"\\u00e9\\/","wide":[1e400,123456789012345678901234]}\n'
    assert run(*command.split(), stdin=text).text == text


def test_a_late_fraction_and_a_late_field_count() -> None:
    text = '{"v":3}\n' * 21000 + '{"v":0.5,"w":1}\n'
    ran = run("rp-collate", "-a", "sum,v", "-a", "sum,w", stdin=text)
    assert ran.text == '{"sum_v":63000.5,"sum_w":1}\n'
    assert run("rp-show", "--csv", stdin=text).text == "v,w\n" + "3,\n" * 21000 + "0.5,1\n"


@pytest.mark.parametrize(
    "spellings",
    [
        ['"é"', '"\\u00e9"'],
        ["1", "1.0", "10e-1", "0.1E1"],
        ["0", "-0", "0.0e5"],
        ['{"a":1,"b":[2]}', '{ "b":[2.0], "a":1 }'],
    ],
)
def test_spellings_of_one_value_are_one_group(spellings: list[str]) -> None:
    assert len(keys("k", "".join(f'{{"k":{text}}}\n' for text in spellings))) == 1


def test_one_order() -> None:
    ordered = [{"k": k} for k in (-1.5, 2, 10, "9", "a", False, True, [1], {"a": 1}, None)] + [{}]
    text = jsonl(reversed(ordered))
    values = [record["k"] for record in ordered[:-2]]
    assert run("rp-top", "-k", "k", "--lowest", "-n", 20, stdin=text).records == ordered
    assert keys("k", text) == values + [None]
    assert keys("k=-", text) == values[::-1] + [None]


def test_keys_can_be_forced_numeric_or_lexical() -> None:
    text = jsonl({"k": k} for k in ("10", 9, "8"))
    assert keys("k=n", text) == [8, 9, 10]
    assert keys("k=-n", text) == [10, 9, 8]
    assert keys("k=l", text) == ["10", "8", "9"]


@pytest.mark.parametrize(
    "field, record",
    [
        ("k", '{"in":{"k":9},"k":1}'),
        ("k", '{"s":"\\"k\\":9","k":1}'),
        ("k", '{"k":1,"a\\"k":9,"l":[{"k":9}]}'),
        ("k", '{"k":9,"k":1}'),
        ("k", ' {"\\u006b" : 1} '),
        ("geo.country", '{"geo":{"in":{"country":9},"country":1},"country":9}'),
        ("geo.country", '{"geo.country":1,"geo":{"country":9}}'),
        ("geo.country", '{"geo":{"country":9},"geo.country":1}'),
        ("tags[1]", '{"tags":[[9,9],1]}'),
        ("a[0].b", '{"a":[{"b":1}]}'),
        ("[1]", "[9,1]"),
        ("`Order, Total`", '{"Order, Total":1}'),
    ],
)
def test_field_paths(field: str, record: str) -> None:
    assert keys(field, record) == [1]


def test_a_repeated_key_hides_all_of_the_first() -> None:
    text = '{"a":{"b":9},"a":{"c":2}}\n{"a":{"b":9},"a":3}\n{"a":{"b":9},"a":{"b":1}}\n'
    assert keys("a.b", text) == [1, None]


def test_the_file_is_a_field() -> None:
    ran = run("rp-collate", "-k", "_file", write("b c", "{}\n{}\n"), write("a", "{}\n"))
    assert ran.records == [{"_file": "a", "count": 1}, {"_file": "b c", "count": 2}]


@pytest.mark.parametrize(
    "command", ["rp-collate -k usr", "rp-collate -a sum,usr", "rp-top -k usr", "rp-show -f usr"]
)
def test_a_field_that_no_record_has_is_an_error(command: str) -> None:
    ran = run(*command.split(), stdin='{"user":1,"n":2}\n', status=1)
    assert "'usr'" in ran.err and "user, n" in ran.err and ran.out == b""
    run(*command.split(), stdin="")
    run(*command.split(), write("a", '{"n":2}\n'), write("b", '{"usr":null}\n'))


def test_in_an_expression_it_is_a_warning() -> None:
    ran = run("rp-grep", "usr == 1", stdin='{"user":1}\n')
    assert ran.out == b"" and "warning" in ran.err and "'usr'" in ran.err
