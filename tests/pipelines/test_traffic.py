"""examples/traffic, against reports made here."""

import csv
import gzip
import json
import math
import re
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest

from harness import ROOT, shell

LINE = re.compile(r'\[(.*?)\] "(?:\S+ (\S+) \S+|-)" (\d+) \d+ "(.*?)" ".*?" (\S+)')


def records(name: str) -> list[Any]:
    return [json.loads(line) for line in Path("out", name).read_text().splitlines()]


def test_the_readme_makes_the_three_reports(monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(ROOT / "mk", "mk")
    shutil.copytree(ROOT / "examples/traffic", "examples/traffic",
                    ignore=shutil.ignore_patterns("stages", "out"))
    shutil.copy(ROOT / "examples/example.mk", "examples")
    monkeypatch.chdir("examples/traffic")
    monkeypatch.setenv("RP_BIN", str(Path(str(shutil.which("rp-gen"))).parent))
    (script,) = re.findall(r"```sh\n(.*?)```", Path("README.md").read_text(), re.S)
    assert shell(script).err == ""

    days: dict[str, list[bool]] = {}
    times: dict[str, list[float]] = {}
    sites: Counter[str] = Counter()
    for log in Path("data").glob("access*"):
        content = gzip.decompress(log.read_bytes()) if log.suffix == ".gz" else log.read_bytes()
        for when, path, status, referrer, seconds in LINE.findall(content.decode()):
            day = datetime.strptime(when, "%d/%b/%Y:%H:%M:%S %z").date().isoformat()
            days.setdefault(day, []).append(status.startswith("5"))
            if path:
                parts = [":id" if p.isdigit() else p for p in urlsplit(path).path.split("/")]
                times.setdefault("/".join(parts), []).append(float(seconds))
            if referrer != "-":
                sites[urlsplit(referrer).netloc.lower()] += 1

    assert sum(map(len, days.values())) == 600
    assert records("errors.jsonl") == [
        {"day": day, "requests": len(failed), "errors": sum(failed),
         "percent": 100 * sum(failed) / len(failed)} for day, failed in sorted(days.items())]
    latency = [(endpoint, len(each), sorted(each)[math.ceil(len(each) * 95 / 100) - 1])
               for endpoint, each in sorted(times.items())]
    header, *rows = csv.reader(Path("out/latency.csv").read_text().splitlines())
    assert header == ["endpoint", "requests", "p95"]
    assert [(e, int(n), float(p)) for e, n, p in rows] == sorted(latency, key=lambda row: -row[2])
    best = sorted(sites.items(), key=lambda site: (-site[1], site[0]))[:5]
    assert records("referrers.jsonl") == [{"site": site, "requests": n} for site, n in best]
