"""Both forms of the global sort, and combining."""

import json
import random
from operator import itemgetter
from pathlib import Path
from typing import Any

import pytest

from format_files import KINDS, make_file, names_and_keys
from harness import jsonl
from project import Entry, Project
from reference import RandomJson, stable_sort
from sort_cases import KEYS, lines_with


def short_form(key: Any, size: int, **more: Any) -> list[Entry]:
    return [{"file": "sort", "identifier": key, "chunk_size": size, **more}]


def long_form(key: Any, size: int, **more: Any) -> list[Entry]:
    return [
        {"file": "split_file", "chunk_size": size},
        {"file": "pivot_file", "identifier": key, **more},
        {"file": "combine_files", "format": "pivot"},
        {"file": "split_file", "chunk_size": size, "ranges": True},
        {"file": "sort", "identifier": key, **more},
        {"file": "combine_files", "identifier": key, "sort": True, **more},
    ]


both_forms = pytest.mark.parametrize("form", [short_form, long_form])


@both_forms
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", KINDS)
def test_every_format(form: Any, name: str, seed: int) -> None:
    rng = random.Random(f"{name}{seed}")
    expected, size = [], 0
    for number in range(2):
        path, pairs = make_file(rng, name)
        Path("data").mkdir(exist_ok=True)
        size += Path(path).rename(f"data/{number}{path}").stat().st_size * (6 if "." in path else 1)
        expected += pairs
    key = KINDS[name].key_field + ("=-" if seed else "")
    entries = form(key, size // rng.randint(1, 9) + 1, compress=bool(seed))
    project = Project(entries, format=name, num_bins=rng.randint(1, 5))
    project.make("-j2")
    expected.sort(key=lambda pair: pair[1], reverse=bool(seed))
    assert names_and_keys(name, project.result()) == expected


@both_forms
@pytest.mark.parametrize("keys", KEYS)
def test_twelve_bins_of_awkward_keys(form: Any, keys: str) -> None:
    lines = lines_with(keys)
    project = Project(form("k", len("".join(lines)) // 3), num_bins=12)
    project.write("data/a.jsonl", "".join(lines))
    project.write("data/empty.jsonl", "")
    project.make("-j2")
    assert project.result().decode() == "".join(stable_sort(lines, ["k"]))


@both_forms
def test_any_values_as_the_inputs_change(form: Any) -> None:
    rng = RandomJson(5)
    keys = ["v", "k=-"]
    project = Project(form(keys, 6000, where="pad != ''"), num_bins=5)
    files: dict[str, list[str]] = {}
    for name in "bcab":
        files[name] = [rng.object(0, [("pad", rng.choice(['""', '"x"'])), ("k", rng.value(1))])]
        files[name] += ['{"v":1,"k":1,"pad":"x"}']
        files[name] += [rng.object(1, [("pad", '"x"')]) for _ in range(150)]
        project.write(f"data/{name}.jsonl", "\n".join(files[name]))
        project.make("-j2")
        kept = [line for each in sorted(files) for line in files[each]]
        kept = [line for line in kept if json.loads(line)["pad"]]
        assert project.result().decode().splitlines() == stable_sort(kept, keys)


@both_forms
def test_no_records(form: Any) -> None:
    project = Project(form("k", 100), num_bins=3)
    project.write("data/a.csv", "k,v\n")
    project.make()
    assert project.result() == b"k,v\n"


@both_forms
def test_columns_are_aligned_by_name(form: Any) -> None:
    project = Project(form("price", 16), num_bins=3)
    project.write("data/a.csv", "qty,price\n1,30\n2,10\n3,20\n")
    project.write("data/b.csv", 'price;note;qty\n20;"a,b";4\n5;c;5\n')
    project.make("-j2")
    assert project.result() == b'qty,price,note\n5,5,c\n2,10,\n3,20,\n4,20,"a,b"\n1,30,\n'


@both_forms
def test_jobs_spill(form: Any) -> None:
    rng = random.Random(3)
    records = [{"k": rng.randrange(50), "id": i, "pad": "x" * 200} for i in range(40_000)]
    project = Project(form("k", 5_000_000), num_bins=2, memory_size=2)
    project.write("data/a.jsonl", jsonl(records))
    project.make("-j2")
    assert project.result().decode() == jsonl(sorted(records, key=itemgetter("k")))


def test_files_grow_linearly_with_the_data() -> None:
    counts = []
    for chunks in (10, 40):
        project = Project(short_form("k", 1100), root=str(chunks))
        keys = [1000 + number * 7919 % 9000 for number in range(100 * chunks)]
        project.write("data/a.jsonl", jsonl({"k": key} for key in keys))
        project.make("-j2")
        counts.append(len([path for path in project.root.glob("stages/1/*/*/*") if path.is_file()]))
    assert 10 <= counts[0] and counts[1] <= 4 * counts[0]


LIST_CHUNK = {"file": "application", "command": "tr -dc '0-9'; echo", "output_format": "lines"}


@pytest.mark.parametrize(
    "combines, files",
    [
        ([{}], "13132 57958"),
        ([{"sort": True}], "11233 55789"),
        ([{"sort": True, "batch_size": 2}], "1133 2 579 58"),
        ([{"sort": True, "batch_size": 2}, {"sort": True}], "11233 55789"),
        ([{"batch_size": 2}, {"sort": True}], "11233 55789"),
        ([{"sort": True}, {}], "1123355789"),
    ],
)
def test_the_files_that_combining_makes(combines: list[Entry], files: str) -> None:
    entries = long_form("k", 1000)[:-1] + [{"file": "combine", **entry} for entry in combines]
    project = Project([*entries, LIST_CHUNK], identifier="k", num_bins=2)
    for name, keys in {"a": [5, 1, 7, 3], "b": [3, 9, 1], "c": [8, 2, 5]}.items():
        project.write(f"data/{name}.jsonl", jsonl({"k": k} for k in keys))
    project.make("-j2")
    assert project.result().decode().split() == files.split()


def test_a_large_batch_size_changes_nothing() -> None:
    """Ripple's pipelines give one to every entry."""
    copy = {"file": "application", "command": "cat"}
    entries = [*long_form("k", 20), copy, {"file": "combine"}, LIST_CHUNK]
    project = Project([{**entry, "batch_size": 4000} for entry in entries], num_bins=3)
    project.write("data/a.jsonl", jsonl({"k": k} for k in [4, 2, 6, 1, 5, 3]))
    project.make("-j2")
    assert project.result() == b"123456\n"


@pytest.mark.parametrize(
    "entries, message",
    [
        ([{"file": "sort"}], "'identifier' is required"),
        ([{"file": "combine", "sort": True}], "'identifier' is required"),
        ([{"file": "pivot", "identifier": "k"}], "'num_bins' is required"),
        ([{"file": "split", "ranges": True}], "needs pivots"),
        ([{"file": "combine", "format": "pivot"}], "needs a pivot_file"),
        (long_form("k", 9, num_bins=2)[:4] + short_form("j", 9), "its pivots are for 'k'"),
        (short_form("j", 9), "'j'"),
    ],
)
def test_a_mistake_is_named(entries: list[Entry], message: str) -> None:
    project = Project(short_form("k", 9))
    project.define(entries)
    project.write("data/a.jsonl", jsonl({"k": k} for k in range(3)))
    assert message in project.make(status=2).err and not project.results()
