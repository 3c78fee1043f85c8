"""Seeded records for pipelines to work on, and their counts by an independent route."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from harness import jsonl, write
from project import Entry

COUNT: Entry = {"file": "collate", "key": "k", "aggregate": ["count"]}
ODD: Entry = {"file": "grep", "where": "n % 2 == 1"}
BEST: Entry = {"file": "top", "identifier": "count", "number": 3}


def events(seed: object, count: int = 20) -> str:
    """Lines of 20 bytes each."""
    dice = random.Random(str(seed))
    return jsonl(
        {"k": dice.choice("abcdefg"), "n": dice.randrange(10**4, 10**5)} for _ in range(count)
    )


def write_events(files: int, count: int = 20, directory: str = "data") -> None:
    for number in range(files):
        write(f"{directory}/{number:04}.jsonl", events(number, count))


def counts(directory: str | Path = "data") -> list[dict[str, Any]]:
    """What COUNT gives for the whole lines of the files in `directory`."""
    files = [path for path in Path(directory).rglob("*") if path.is_file()]
    lines = [line for path in files for line in path.read_text().split("\n")[:-1]]
    keys = Counter(json.loads(line)["k"] for line in lines)
    return [{"k": key, "count": count} for key, count in sorted(keys.items())]


def stage_files(stage: int | str = "[0-9]*") -> list[Path]:
    return sorted(Path("stages").glob(f"{stage}/*/*/*"))


def meddling(script: str) -> list[Entry]:
    """Entries that run `script` once, after planning and before the next entry reads the inputs."""
    once = f"cd '{Path.cwd()}' && if mkdir meddled 2>/dev/null; then {script}; fi"
    return [
        {"file": "combine"},
        {"file": "application", "command": once},
        {"file": "initiate", "input_key_prefix": 0},
    ]
