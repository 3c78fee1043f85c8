"""Each filter that writes a file or spills, run by itself, with its answer worked out in Python."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path
from typing import Any, Callable

from harness import jsonl, run, write
from project import files_under
from stress.faults import assert_no_temporary_files, tree

Records = list[dict[str, Any]]
OLD = b"an earlier result\n"
SPILL = "--memory 256K"


def by_n(records: Records) -> Records:
    return sorted(records, key=lambda record: int(record["n"]))


def groups(records: Records) -> Records:
    return [{"k": k, "count": n} for k, n in sorted(Counter(r["k"] for r in records).items())]


def firsts(records: Records) -> Records:
    return sorted({r["k"]: r for r in reversed(records)}.values(), key=lambda r: int(r["i"]))


# The words, less the input in.jsonl, and what comes out.
FILTERS: dict[str, tuple[str, Callable[[Records], Records]]] = {
    "parse": ("--rejects out/rejects -o out/r.jsonl", list),
    "grep": ("k=~'^1+2' -o out/r.jsonl.gz",
             lambda rs: [r for r in rs if r["k"][0] == "1" and r["k"].lstrip("1")[:1] == "2"]),
    "xform": ("--fields n -o out/r.jsonl", lambda rs: [{"n": r["n"]} for r in rs]),
    "combine": ("-o out/r.jsonl.zst", list),
    "show": ("--json -o out/r.json", list),
    "sort": (f"-k n {SPILL} -o out/r.jsonl", by_n),
    "sort --dir": (f"-k n {SPILL} --pivots pivots.jsonl --dir out", by_n),
    "split": ("--parts 4 --dir out", list),
    "collate": (f"-k k {SPILL} -o out/r.jsonl", groups),
    "uniq": (f"-k k {SPILL} -o out/r.jsonl", firsts),
    "top": (f"-k n -n 3000 --lowest {SPILL} -o out/r.jsonl", lambda rs: by_n(rs)[:3000]),
    "join": (f"--with in.jsonl -k i {SPILL} -o out/r.jsonl", list),
    "match": ("-k i --by i -o out/r.jsonl",
              lambda rs: [{"key": rs[-1]["i"], "score": rs[-1]["i"]}]),
    "pivot": ("-k n -n 1 -o out/r.jsonl",
              lambda rs: [{"bin": 1, "records": len(rs), "upper": [by_n(rs)[-1]["n"]]}]),
    "apply": ("--retries 1 -o out/r.jsonl -- cat", list),
}


def outputs() -> dict[str, bytes]:
    return files_under(Path("out"))


class Filter:
    """One of FILTERS in the current directory. A file that -o names has earlier contents."""

    def __init__(self, name: str, dice: random.Random) -> None:
        words, answer = FILTERS[name]
        records = [{"i": i, "k": str(dice.randrange(5000)), "n": dice.randrange(10**6),
                    "pad": "x" * 150} for i in range(6000)]
        write("in.jsonl", jsonl(records))
        run("rp-pivot", "-k", "n", "-n", 3, "-o", "pivots.jsonl", "in.jsonl")
        self.command = [f"rp-{name.split()[0]}", "-j2", *words.split()]
        self.command.insert(self.command.index("--dir" if "--dir" in words else "-o"), "in.jsonl")
        self.before = {word[4:]: OLD for word in self.command if word.startswith("out/")}
        self.reset()
        run(*self.command)
        self.right = outputs()
        self.files = tree()
        right = [record for name in self.right for record in self.read(name)] == answer(records)
        assert right

    def read(self, name: str) -> Records:
        packed = name.endswith((".gz", ".zst"))
        text = run("zstd", "-dc", f"out/{name}").out if packed else self.right[name]
        lines = text if name.endswith(".json") else b"[" + b",".join(text.splitlines()) + b"]"
        return list(json.loads(lines))

    def reset(self) -> None:
        shutil.rmtree("out", ignore_errors=True)
        for name, content in self.before.items():
            write(f"out/{name}", content)

    def check(self, succeeded: bool) -> None:
        """Each file is the earlier or the right one, nothing else is left, and a rerun is right."""
        assert not tree() - self.files
        assert_no_temporary_files()
        found = outputs()
        whole = all(text in (OLD, self.right[name]) for name, text in found.items())
        assert whole and found.keys() >= self.before.keys()
        if not succeeded:
            run(*self.command)
        right = outputs() == self.right
        assert right
        self.reset()
