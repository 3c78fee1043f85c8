"""Every filter and format on inputs of many blocks: several threads give what one gives."""

import functools
import gzip
import random
from operator import itemgetter

import pytest

from format_files import KINDS
from harness import jsonl, run, shell, write
from project import Project

RECORDS = 12_000


@functools.cache
def text_in(form: str) -> str:
    """Over 1.5 MB, which is six blocks."""
    rng = random.Random(form)
    kind = KINDS[form]
    return kind.file([kind.record(rng, f"r{n}", rng.randrange(9), 130) for n in range(RECORDS)])


@pytest.mark.parametrize("form", KINDS)
@pytest.mark.parametrize(
    "command",
    ["rp-parse", "rp-grep '{key} > 3'", "rp-sort -k {key}", "rp-collate -k {name} -a sum,{key}"],
)
def test_formats(form: str, command: str) -> None:
    write("in", text_in(form))
    command = command.format(key=KINDS[form].key_field, name=KINDS[form].name_field)
    one = shell(f"{command} --format {form} -j1 in").out
    assert one.count(b"\n") > RECORDS // 2
    assert shell(f"{command} --format {form} -j4 in").out == one


@pytest.mark.parametrize(
    "command",
    [
        "rp-collate -k id -a dcount,k -a perc,50,k",
        "rp-combine",
        "rp-join --with plain -k id",
        "rp-match -k k --by id",
        "rp-pivot -k id -n 5",
        "rp-show --csv",
        "rp-show --fields id,k",
        "rp-sort -k k -k id=-",
        "rp-top -k k -n 3 --by id",
        "rp-uniq -k id",
        "rp-uniq -k id --last",
        "rp-xform --set \"s=sub(id, 'r(.)', 'x')\" --where \"id =~ '1$'\"",
    ],
)
def test_filters(command: str) -> None:
    write("packed.gz", gzip.compress(write("plain", text_in("jsonl")).read_bytes(), 1))
    inputs = "plain packed.gz" + ("" if "pivot" in command else " - < <(cat plain)")
    one = shell(f"{command} -j1 {inputs}").out
    assert one
    assert shell(f"{command} -j4 {inputs}").out == one
    assert shell(f"{command} -j3 --memory 1M -o out.zst {inputs}; zstd -dc out.zst").out == one


def test_records_are_set_aside_in_order() -> None:
    lines = text_in("jsonl").splitlines()
    write("in", "".join(line[: -1 if n % 50 == 0 else None] + "\n" for n, line in enumerate(lines)))
    run("rp-collate", "-j4", "--bad", "skip", "--rejects", "rejects", "in")
    assert [row["line"] for row in run("cat", "rejects").records] == list(range(1, RECORDS, 50))


def test_a_pipeline_lists_hashes_and_merges_on_several_threads() -> None:
    project = Project([{"file": "sort", "identifier": "k"}], chunk_size="1M")
    project.write("data/large.jsonl", text_in("jsonl"))
    small = [{"k": number % 9} for number in range(600)]
    for number, record in enumerate(small):
        project.write(f"data/small/{number // 20:02}/{number:03}.jsonl", jsonl([record]))
    project.make("-j4")
    records = run("cat", "data/large.jsonl").records + small
    assert project.records() == sorted(records, key=itemgetter("k"))
    assert "none damaged" in project.make("verify").text
