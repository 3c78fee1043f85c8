"""`make status`, `log`, `rejects`, `cat`, `verify`, `report` and `help`."""

import gzip
import json
import random
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import pytest

from harness import ROOT, jsonl, shell
from project import Entry, Project, files_under

BIG: Entry = {"name": "big", "file": "grep", "where": "n >= 5"}
COUNT: Entry = {"name": "count", "file": "collate", "key": "n", "aggregate": ["count"]}
BEST: Entry = {"name": "best", "file": "top", "identifier": "n", "number": 2}
COUNTERS = ("read", "kept", "filtered", "set_aside")


def messy_lines(seed: int, count: int) -> list[str]:
    """Records, blank lines and junk that differs from line to line."""
    dice = random.Random(seed)
    lines = ['{"n":9}']
    for i in range(count):
        good = json.dumps({"n": dice.randrange(10)})
        lines.append(dice.choices([good, "", f"junk {seed} {i}"], [20, 1, 1])[0])
    return lines


def messy_project(entries: list[Entry]) -> tuple[Project, dict[str, list[str]]]:
    """A file that is cut, small ones that are packed, two that are equal, and a compressed one."""
    project = Project(entries, bad="skip", chunk_size="64K")
    files = {f"data/small {n}.jsonl": messy_lines(n, 60) for n in range(6)}
    files["data/large.jsonl"] = files["data/twin.jsonl"] = messy_lines(10, 30_000)
    files["data/packed.jsonl.gz"] = messy_lines(11, 3000)
    for name, lines in files.items():
        text = "\n".join(lines).encode() + b"\n"
        project.write(name, gzip.compress(text) if name.endswith(".gz") else text)
    return project, files


def records_of(files: dict[str, list[str]]) -> list[Any]:
    return [json.loads(line) for name in sorted(files) for line in files[name] if "{" in line]


def junk_of(files: dict[str, list[str]]) -> list[tuple[str, int, str]]:
    return sorted(
        (name, number, line)
        for name, lines in files.items()
        for number, line in enumerate(lines, 1)
        if line.startswith("junk")
    )


def rejects(project: Project, *words: str) -> list[tuple[str, int, str]]:
    listed = project.make("rejects", *words).records
    return sorted((reject["file"], reject["line"], reject["text"]) for reject in listed)


def test_status_and_log_account_for_every_record() -> None:
    project, files = messy_project([BIG, COUNT, BEST])
    assert "still to run" in project.make("status").text
    assert not Path("stages").exists()
    values = [record["n"] for record in records_of(files)]
    kept, junk = sum(n >= 5 for n in values), len(junk_of(files))
    expected = [len(values) + junk, kept, len(values) - kept, junk]
    for _ in ("first", "cached"):
        made = project.make("-j2")
        rows = project.make("status").text.splitlines()
        assert rows[1].endswith("fused into stage 2")
        assert [int(cell.replace(",", "")) for cell in rows[2].split()[-4:]] == expected
        assert rows[3].split()[-4:] == ["5", "5", "0", "0"]
        log = project.make("log").records
        assert len(log) == made.ran + made.reused
        assert [sum(job[key] for job in log if job["stage"] == 2) for key in COUNTERS] == expected


@pytest.mark.parametrize("split", [[], [{"file": "split", "parts": 3}]])
def test_rejects_have_the_present_name_and_the_true_line(split: list[Entry]) -> None:
    project, files = messy_project([*split, BIG, COUNT])
    project.make("-j2")
    assert rejects(project) == junk_of(files)
    for old, new in [("large", "large 2"), ("small 3", "small 3\t'")]:
        Path(f"data/{old}.jsonl").rename(f"data/{new}.jsonl")
        files[f"data/{new}.jsonl"] = files.pop(f"data/{old}.jsonl")
    assert project.make().ran == 0
    assert rejects(project) == junk_of(files)


def test_rejects_from_the_chunks_of_a_compressed_file() -> None:
    total: Entry = {"name": "total", "file": "collate", "aggregate": ["sum,n"]}
    project = Project([{"file": "split", "parts": 4}, total], bad="skip")
    lines = ["n,id"] + [("", f"text,{i}", f"1,{i}", f"2,{i}")[i % 4] for i in range(2, 200)]
    project.write("data/a.csv.gz", gzip.compress("\n".join(lines).encode()))
    project.make()
    bad = [("data/a.csv.gz", n, line) for n, line in enumerate(lines, 1) if "text" in line]
    assert rejects(project, "STAGE=total") == bad


def test_cat_shows_fused_partial_and_deleted_stages() -> None:
    project, files = messy_project([BIG, COUNT, BEST])
    records = records_of(files)
    counts = [{"n": n, "count": records.count({"n": n})} for n in range(5, 10)]
    assert project.make("cat", "STAGE=0").records == records
    assert project.make("cat", "STAGE=big").records == [r for r in records if r["n"] >= 5]
    assert not Path("stages").exists()

    assert project.make("cat", "STAGE=count", "-j2").records == counts
    assert not Path("out").exists()
    assert project.make().ran == 1
    for path in Path("stages/2").glob("*/1/*"):
        path.unlink()
    assert project.make("cat", "STAGE=2").records == counts
    assert project.make("cat", "STAGE=best").out == project.result()


def test_cat_ends_quietly_when_its_reader_does() -> None:
    Project([BIG, BEST]).write("data/a.jsonl", '{"n":9}\n' * 1_000_000)
    ran = shell("make cat STAGE=big | head -n 1")
    assert (ran.text, ran.err) == ('{"n":9}\n', "")


@pytest.mark.parametrize("words", [[], ["STAGE=bets"], ["STAGE=3"]])
def test_cat_lists_the_stages(words: list[str]) -> None:
    assert "(1 count, 2 best)" in Project([COUNT, BEST]).make("cat", *words, status=2).err


def test_a_left_out_input_is_not_waited_for() -> None:
    picky = {"name": "picky", "file": "application", "command": "grep 1", "bad": "skip"}
    project = Project([picky, BEST])
    project.write("data/a.jsonl", '{"n":1}\n')
    project.write("data/b.jsonl", '{"n":2}\n')
    project.make()
    assert re.search("up to date.\nLeft out .*data/b.jsonl", project.make("status").text)
    assert project.make("cat", "STAGE=picky").records == [{"n": 1}]
    assert "stage 1 (picky) failed last time" in project.make("why").text


def test_records_that_nobody_counted_are_not_shown_as_none() -> None:
    project = Project([{"file": "application", "command": "cat"}])
    project.write("data/a.jsonl", '{"n":1}\n')
    project.make()
    assert project.make("status").text.splitlines()[1].split()[-8:] == "8 B 8 B - - 0 0".split()
    assert project.make("log").records[0]["read"] is None


def test_verify_removes_only_the_damaged() -> None:
    project = Project([COUNT, BEST])
    project.write("data/a.jsonl", jsonl({"n": n} for n in range(5)))
    assert project.make("verify").text.startswith("0 stage files")
    project.make()
    assert re.fullmatch(r"2 stage files checked .*, none damaged\n", project.make("verify").text)
    (last,) = Path("stages/2").glob("*/1/*")
    last.write_bytes(last.read_bytes().replace(b"4", b"7"))
    before = files_under(Path("stages"))
    project.make("verify", "-n")
    assert files_under(Path("stages")) == before
    assert f"{last}: was damaged" in project.make("verify").err
    assert before.keys() - files_under(Path("stages")).keys() == {str(last.relative_to("stages"))}
    assert project.check().ran == 1


class Page(HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.attributes: set[str] = set()
        self.texts: list[str] = []
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def test_report_keeps_text_as_text() -> None:
    text = "<img src=x onerror='a'>&amp;\""
    project = Project([{**BEST, "name": "<img>", "number": 50}], result=f"out/{text}.csv")
    records = jsonl({"n": n, text: text} for n in range(50))
    project.write(f"data/{text}.jsonl", records + '{"n":123456789012345678901.50}\n')
    project.make("report")
    assert "It is not made yet." in Page("stages/report.html").texts
    project.make()
    assert project.make("report").text == "Wrote stages/report.html\n"
    page = Page("stages/report.html")
    assert "img" not in page.tags and not page.attributes & {"src", "href", "onerror"}
    assert page.tags.count("svg") == 2
    assert {f"data/{text}.jsonl", f"out/{text}.csv", "1 <img>"} <= set(page.texts)
    assert {text, "123456789012345678901.50", "41"} <= set(page.texts) and "40" not in page.texts
    project.make("clean")
    assert not Path("stages").exists()


def test_report_spares_a_page_of_the_users() -> None:
    project = Project([BEST])
    project.write("data/a.jsonl", '{"n":1}\n')
    mine = project.write("stages/report.html", "mine")
    assert "left as it is" in project.make("report", status=2).err
    project.make("all", "clean")
    assert mine.read_text() == "mine"


def test_every_goal_in_the_help_works() -> None:
    shutil.copytree(ROOT / "data", "data")
    project = Project([{"file": "parse", "format": "apache"}])
    goals = re.findall(r"^  ([a-z]+) ", project.make("help").text, re.M)
    assert {"why", "status", "log", "report", "cat", "rejects", "verify"} <= set(goals)
    project.make("STAGE=1", *(goal for goal in goals if goal != "slurm"))
