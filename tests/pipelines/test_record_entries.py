"""xform, join, uniq and top as entries."""

import json
import random
from pathlib import Path
from typing import Any

import pytest

from harness import jsonl, run, write
from project import Entry, Project

DICE = random.Random(4)
EVENTS = [{"i": i, "user": DICE.randrange(40), "n": DICE.randrange(50)} for i in range(3000)]
USERS = "id,plan\n" + "".join(f"{user},p{user % 3}\n" for user in range(30))
JOIN = {"file": "join", "with": "users.csv", "key": "user=id"}


def project_of(*entries: Entry, **settings: Any) -> Project:
    project = Project(list(entries), **settings)
    for part in range(3):
        project.write(f"data/{part}.jsonl", jsonl(EVENTS[1000 * part:][:1000]))
    project.write("users.csv", USERS)
    return project


def job_records() -> list[Any]:
    return [json.loads(path.read_text()) for path in Path("stages").rglob("*.done")]


@pytest.mark.parametrize("chunk_size", ["1K", "64M"])
@pytest.mark.parametrize(
    "entry, command",
    [
        ({"file": "xform", "set": ["m=n*2", "a=m+1"], "rename": "i=id", "fields": "id,a"},
         "rp-xform --set m=n*2 --set a=m+1 --rename i=id --fields id,a"),
        ({"file": "xform", "set": "f=_file", "drop": ["n"]}, "rp-xform --set f=_file --drop n"),
        (JOIN, "rp-join --with users.csv -k user=id"),
        (JOIN | {"anti": True}, "rp-join --with users.csv -k user=id --anti"),
        ({"file": "uniq", "key": ["user", "n"]}, "rp-uniq -k user,n"),
        ({"file": "uniq", "key": "user", "last": True}, "rp-uniq -k user --last"),
        ({"file": "uniq", "key": "_file,user"}, "rp-uniq -k _file,user"),
        ({"file": "top", "key": "n", "by": "user", "number": 2, "lowest": True},
         "rp-top -k n --by user -n 2 --lowest"),
    ],
)
def test_an_entry_is_its_command(entry: Entry, command: str, chunk_size: str) -> None:
    project = project_of(entry, chunk_size=chunk_size)
    project.make("-j2")
    assert project.result() == run(*command.split(), *sorted(Path("data").iterdir())).out


def test_a_join_counts_what_matched_nothing_on_every_run() -> None:
    project = project_of(JOIN | {"where": "n > 9", "bad": "skip"}, chunk_size="8K")
    project.write("data/3.jsonl", '{"n":\n{"n":0}\n')
    unmatched = sum(event["n"] > 9 and event["user"] >= 30 for event in EVENTS)
    first, second = project.make(), project.make()
    assert second.ran == 0
    for made in first, second:
        assert (made.text + made.err).count(f"(join): {unmatched} records matched nothing") == 1
    counts = [record["tally"]["counts"] for record in job_records()]
    kept, filtered, aside = (sum(c[name] for c in counts) for name in
                             ("kept", "filtered", "set_aside"))
    assert (kept, aside, kept + filtered + aside) == (len(project.records()), 1, len(EVENTS) + 2)


def test_the_lookup_file_counts_in_the_fingerprint() -> None:
    project = project_of(JOIN, {"file": "uniq", "key": "plan"}, {"file": "xform", "fields": "plan"})
    project.make()
    project.write("users.csv", USERS)
    assert project.make().ran == 0
    project.write("users.csv", USERS.replace(",p", ",q").replace("qlan", "plan"))
    project.make()
    assert sorted(record["plan"] for record in project.records()) == ["q0", "q1", "q2"]
    Path("users.csv").unlink()
    assert "'with' must name a file" in project.make(status=2).err


def test_a_result_does_not_replace_the_lookup_file() -> None:
    project_of(JOIN, result="users.csv").make(status=2)
    assert Path("users.csv").read_text() == USERS


def test_a_mistake_is_found_before_anything_runs() -> None:
    write("pipeline.json", json.dumps({"pipeline": [{"file": "xform", "set": "a=b+"}]}))
    assert "entry 1 (xform)" in run("rp-gen", status=2).err


@pytest.mark.no_sanitizer("it measures memory")
def test_top_by_many_groups_stays_near_its_budget() -> None:
    lines = [f'{{"g":{i // 2},"n":{i % 2},"pad":"{i:0150}"}}\n' for i in range(400000)]
    entry = {"file": "top", "key": "n", "by": "g", "number": 1, "lowest": True, "memory_size": 12}
    project = Project([entry])
    project.write("data/a.jsonl", "".join(lines))
    project.make()
    assert project.result().decode() == "".join(lines[::2])
    assert max(record["peak_memory"] for record in job_records()) < 32 * 2**20


def test_a_join_reads_its_lookup_as_told() -> None:
    entry = {"file": "join", "with": "l.csv", "key": "zip", "with_decimal_comma": True}
    project = Project([entry], strings="zip")
    project.write("data/z.csv", "zip,n\n02134,1\n10001,2\n")
    project.write("l.csv", "zip;rate\n02134;1,5\n10001;2,5\n")
    project.make()
    assert [record["rate"] for record in project.records()] == [1.5, 2.5]


def test_a_join_says_why_text_matches_no_number() -> None:
    project = project_of(JOIN)
    project.write("data/3.jsonl", '{"user":"7"}\n')
    made = project.make()
    assert "--as-text" in made.text + made.err
