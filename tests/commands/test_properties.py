"""Seeded random input, against answers worked out in Python."""

import functools
import json
import random
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from typing import Any

import pytest

from harness import Ran, run, write
from reference import RandomJson, aggregate, best_first, exact, exact_lines, lookup, order

WAYS = ["file -j1", "file -j4", "pipe -j1", "pipe -j4", "file -j4 --memory 16K"]
AGGREGATES = """count,v sum,n min,v max,v avg,n first,v last,v dcount,v stddev,n perc,0,n perc,50,n
    perc,99.9,n""".split()


@functools.cache
def sample(seed: int) -> tuple[list[str], list[Any]]:
    """Lines that fill several blocks, and their records."""
    rng = RandomJson(seed)
    lines = [rng.record() for _ in range(3000)]
    return lines, [exact(line) for line in lines]


def text_of(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def feed(way: str, lines: list[str], *command: object) -> Ran:
    source, *options = way.split()
    if source == "pipe":
        return run(*command, *options, stdin=text_of(lines))
    return run(*command, *options, write("in.jsonl", text_of(lines)))


def groups_of(records: list[Any], key: str) -> list[tuple[Any, list[int]]]:
    groups = defaultdict(list)
    for index, record in enumerate(records):
        groups[order(lookup(record, key))].append(index)
    return sorted(groups.items())


def collate_options(key: str) -> list[str]:
    return ["-k", key] + [word for spec in AGGREGATES for word in ("-a", spec)]


def check_collated(out: bytes, records: list[Any], key: str) -> None:
    results = exact_lines(out)
    groups = groups_of(records, key)
    assert [order(result[key]) for result in results] == [value for value, _ in groups]
    for result, (_, members) in zip(results, groups):
        for spec in AGGREGATES:
            name, field = spec.rsplit(",", 1)
            wanted = aggregate(name, [records[index].get(field) for index in members])
            got = result[spec.replace(",", "_")]
            if isinstance(wanted, float):
                assert float(got) == pytest.approx(wanted, rel=1e-15, abs=0), spec
            else:
                assert order(got) == order(wanted), spec


@pytest.mark.parametrize("key", ["k", "g.k", "a_rather_long_key"])
def test_collate(key: str) -> None:
    lines, records = sample(1)
    outputs = {feed(way, lines, "rp-collate", *collate_options(key)).out for way in WAYS}
    assert len(outputs) == 1
    check_collated(outputs.pop(), records, key)


def test_partial_results_merge_in_any_tree() -> None:
    lines, records = sample(1)
    collate = ["rp-collate", *collate_options("k")]
    write("in.jsonl", text_of(lines))
    for part in range(1, 5):
        run(*collate, "--partial", "--part", f"{part}/4", "-o", f"{part}.zst", "in.jsonl")
    run(*collate, "--partial", "--merge", "-o", "middle", "2.zst", "3.zst")
    check_collated(run(*collate, "--merge", "1.zst", "middle", "4.zst").out, records, "k")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("number", [1, 40, 5000])
def test_top(way: str, number: int) -> None:
    lines, records = sample(2)
    best = best_first([record.get("n") for record in records])
    ran = feed(way, lines, "rp-top", "-k", "n", "-n", number)
    assert ran.text == text_of([lines[index] for index in best[:number]])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("lowest", [False, True])
def test_top_of_each_group(way: str, lowest: bool) -> None:
    lines, records = sample(2)
    wanted = []
    for _, members in groups_of(records, "g.k"):
        values = [records[index].get("k") for index in members]
        rising = sorted(range(len(values)), key=lambda i: order(values[i]))
        wanted += [lines[members[i]] for i in (rising if lowest else best_first(values))[:3]]
    command = ["rp-top", "-k", "k", "-n", "3", "--by", "g.k"] + ["--lowest"] * lowest
    assert feed(way, lines, *command).text == text_of(wanted)


@pytest.mark.parametrize("way", WAYS[:4])
def test_grep_keeps_order_and_bytes(way: str) -> None:
    lines, records = sample(2)
    wanted = [
        line
        for line, record in zip(lines, records)
        if record.get("n", 0) > 1 or lookup(record, "g.k") == "é" or record.get('a"k') is True
    ]
    ran = feed(way, lines, "rp-grep", "n > 1 || g.k == 'é' || `a\"k` == true")
    assert ran.text == text_of(wanted)


def is_json(line: str) -> bool:
    try:
        json.dumps(json.loads(line), ensure_ascii=False).encode()
    except ValueError:
        return False
    return True


@pytest.mark.parametrize("command", [["rp-parse"], ["rp-grep", "k == k && g.k == g.k"]])
def test_cut_and_glued_lines_cost_only_themselves(command: list[str]) -> None:
    rng = random.Random(3)
    lines = list(sample(1)[0])
    for index in rng.sample(range(len(lines) - 1), 600):
        line, cut = lines[index], rng.randrange(1, len(lines[index]))
        lines[index] = rng.choice([line[:cut], line + lines[index + 1], line[:cut] + "{}"])
    bad = [number for number, line in enumerate(lines, 1) if not is_json(line)]
    ran = feed("file -j4", lines, *command, "--bad", "skip", "--rejects", "rejects")
    assert ran.text == text_of([line for line in lines if is_json(line)])
    assert [reject["line"] for reject in run("cat", "rejects").records] == bad
    assert f"in.jsonl:{bad[0]}: " in ran.err and f"{len(bad)} records" in ran.err


def random_request(rng: random.Random) -> tuple[str, dict[str, Any]]:
    """A line of an access log, and its fields."""

    def spelled(value: object) -> str:
        return "-" if value is None else str(value).replace("\\", "\\\\").replace('"', '\\"')

    zone = timezone(timedelta(minutes=rng.choice([0, -420, 330, 765])))
    time = datetime.fromtimestamp(rng.randrange(2**32), zone)
    fields: dict[str, Any] = {
        "host": rng.choice(["192.0.2.1", "2001:db8::1", "a.example.org"]),
        "logname": None,
        "user": rng.choice([None, "ada", "a b"]),
        "timestamp": time.strftime("%d/%b/%Y:%H:%M:%S %z"),
        "method": rng.choice(["GET", "POST"]),
        "path": "/" + "".join(rng.choices(["a", "/", "?q=", "é", '"', "\\", " "], k=3)) + "x",
        "protocol": rng.choice(["HTTP/1.1", "HTTP/2"]),
        "status": rng.choice([200, 404]),
        "bytes": rng.choice([None, rng.randrange(10**11)]),
        "referer": rng.choice([None, "https://example.org/" + "r" * rng.randrange(150)]),
        "useragent": rng.choice([None, 'Slate 7" demo', "back\\", 'a [b] "c" d']),
    }
    pattern = '{} {} {} [{}] "{} {} {}" {} {} "{}" "{}"'
    line = pattern.format(*map(spelled, fields.values()))
    return line, fields | {"time": time.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")}


@pytest.mark.parametrize("way", ["file -j1", "pipe -j4"])
def test_access_logs(way: str) -> None:
    rng = random.Random(4)
    requests = [random_request(rng) for _ in range(2500)]
    lines, records = [line for line, _ in requests], [fields for _, fields in requests]
    assert feed(way, lines, "rp-parse", "--format", "apache").records == records
    for key in records[0]:
        assert feed(way, lines, "rp-collate", "--format", "apache", "-k", key).records == [
            {key: records[members[0]][key], "count": len(members)}
            for _, members in groups_of(records, key)
        ]
