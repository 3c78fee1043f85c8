"""Pipelines to run in each place, and what to compare."""

import json
import random
import re
import shutil
from pathlib import Path
from typing import Any, Callable

from harness import ROOT, Ran, jsonl, run, write
from project import files_under


def project(name: str, entries: list[dict[str, Any]], **settings: object) -> Path:
    write(f"{name}/pipeline.json", json.dumps({"pipeline": entries} | settings))
    run("rp-gen", f"{name}/pipeline.json")
    return Path(name)


def events(directory: Path, files: int, records: int = 200, seed: int = 1) -> None:
    rng = random.Random(seed)
    for number in range(files):
        rows = ({"user": rng.randrange(20), "score": rng.random()} for _ in range(records))
        write(directory / f"data/{seed}-{number}.jsonl", jsonl(rows))


def counting(name: str, **settings: object) -> Path:
    """Several jobs, a merge and a last stage."""
    entries: list[dict[str, Any]] = [
        {"file": "collate", "key": "user", "aggregate": ["count"], "chunk_size": 4000},
        {"file": "top", "identifier": "count", "number": 5},
    ]
    events(Path(name), 3)
    return project(name, entries, **settings)


def example(source: str, name: str, file: str, **settings: object) -> Path:
    """A copy of an example, whose data lies where it did."""
    home = ROOT / "examples" / source
    shutil.copytree(home, name, ignore=shutil.ignore_patterns("stages", "out", "Makefile"))
    pipeline = json.loads((home / file).read_text())
    pipeline["data"] = str((home / pipeline.get("data", "data")).resolve())
    return project(name, pipeline.pop("pipeline"), **pipeline | settings)


def wide_finder(name: str, **settings: object) -> Path:
    return example("widefinder", name, "pipeline.json", chunk_size=200_000, **settings)


def sorting(name: str, **settings: object) -> Path:
    return example("sort", name, "pipeline.json", chunk_size=16_000, **settings)


def long_sorting(name: str, **settings: object) -> Path:
    return example("sort", name, "long-form.json", **settings)


def applications(name: str, **settings: object) -> Path:
    """A compiled program with a library of its own, then a script that reads a bucket."""
    home = Path(name)
    events(home, 3)
    library = Path("libshout.so").resolve()
    shout = 'extern "C" int shout(int c) { return c >= 97 && c <= 122 ? c - 32 : c; }'
    main = """#include <cstdio>
        extern "C" int shout(int);
        int main() { for (int c; (c = getchar()) != EOF;) putchar(shout(c)); }"""
    (home / "applications").mkdir()
    run("g++", "-shared", "-Wl,-soname,libshout.so", "-o", library, "-xc++", "-", stdin=shout)
    linking = ("-L.", "-lshout", f"-Wl,-rpath,{library.parent}")
    run("g++", "-o", home / "applications/shout", "-xc++", "-", *linking, stdin=main)
    script = '#!/bin/sh\ngrep -F -f "$RP_PARAM_WORD_BUCKET/a list"\n'
    write(home / "applications/pick", script).chmod(0o755)
    write(home / "words/a list", '"USER":7,\n"USER":12,\n')
    functions = {
        "loud": {"file": "application", "application": "shout", "memory_size": 512, "timeout": 60},
        "pick one": {"file": "application", "application": "pick", "word_bucket": "words"},
    }
    entries: list[dict[str, Any]] = [{"name": "loud"}, {"name": "pick one"}]
    return project(name, entries, functions=functions, **settings)


EXAMPLES: list[Callable[..., Path]] = [wide_finder, sorting, long_sorting, applications]


def make(directory: Path, *words: object, status: int | None = 0) -> Ran:
    return run("make", "--no-print-directory", "-j2", "-C", directory, *words, status=status)


def sync(directory: Path | str, *words: object, status: int | None = 0) -> Ran:
    Path(directory).mkdir(exist_ok=True)
    return run("env", "-C", directory, "rp-s3sync", *words, status=status)


def jobs_run(ran: Ran) -> int:
    found = re.search(r"(\d+) jobs? run", ran.text + ran.err)
    assert found, ran
    return int(found[1])


def local_result(directory: Path) -> dict[str, bytes]:
    """What a clean `make` gives in a copy."""
    copy = directory.with_name(directory.name + "-copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(directory, copy, ignore=shutil.ignore_patterns("stages", "out"))
    make(copy)
    result = files_under(copy / "out")
    assert any(result.values())
    return result
