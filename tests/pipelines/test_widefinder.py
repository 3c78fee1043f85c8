"""The Wide Finder example, from the checkout and installed."""

import gzip
import json
import os
import shutil
from pathlib import Path

from harness import BIN, ROOT, run, shell, write

EXAMPLE = ROOT / "examples/widefinder"
LOGS = sorted((ROOT / "data").iterdir())
AWK = r"""
$6 == "\"GET" && $7 ~ /^\/ongoing\/When\/[0-9][0-9][0-9]x\/[0-9][0-9][0-9][0-9]\/[0-9][0-9]\/[0-9][0-9]\/[^ .]+$/ {
  hits[$7]++
}
END { for (path in hits) print hits[path], path }
"""  # noqa: E501


def by_awk() -> list[tuple[str, int]]:
    rows = [line.split() for line in run("mawk", AWK, *LOGS).text.splitlines()]
    return sorted(((path, int(n)) for n, path in rows), key=lambda row: (-row[1], row[0]))[:10]


def hits_in(text: str) -> list[tuple[str, int]]:
    return [(hit["path"], hit["count"]) for hit in map(json.loads, text.splitlines())]


def run_example(*words: str) -> list[tuple[str, int]]:
    here = Path.cwd()
    run("make", "-j2", "-C", EXAMPLE, f"RP_BIN={BIN}", f"WORK={here}/stages",
        f"RESULT={here}/hits.jsonl", *words)
    return hits_in(Path("hits.jsonl").read_text())


def test_the_counts_are_those_of_awk() -> None:
    assert len(by_awk()) == 10
    assert run_example() == hits_in(run(EXAMPLE / "widefinder.sh", *LOGS).text) == by_awk()


def test_a_directory_of_rotated_logs() -> None:
    error = b"2025/01/01 00:00:00 [error] 7#7: *1 open() failed (2: No such file or directory)\n"
    write("nginx/access.log", LOGS[0].read_bytes() + b"\x16\x03\x01 junk\n")
    write("nginx/access.log.1", LOGS[1].read_bytes())
    for number, log in enumerate(LOGS[2:], 2):
        write(f"nginx/access.log.{number}.gz", gzip.compress(log.read_bytes()))
    write("nginx/idle.access.log", "")
    write("nginx/idle.access.log.2.gz", gzip.compress(b""))
    write("nginx/error.log", error)
    write("nginx/error.log.2.gz", gzip.compress(error))
    assert run_example(f"DATA={Path('nginx').absolute()}") == by_awk()


def test_installed_with_the_checkout_gone() -> None:
    for name in ["lib", "tools", "mk"]:
        shutil.copytree(ROOT / name, f"checkout/{name}")
    shutil.copy(ROOT / "Makefile", "checkout")
    shutil.copytree(BIN, "checkout/build/bin")
    built = [f"--old-file=build/bin/{name}" for name in os.listdir(BIN)]
    run("make", "-C", "checkout", "install", f"PREFIX={Path('my prefix').absolute()}", *built)
    shutil.rmtree("checkout")
    write("job/pipeline.json", (EXAMPLE / "pipeline.json").read_bytes())
    shell(f"PATH=/usr/bin:/bin; 'my prefix/bin/rp-gen' job; make -C job 'DATA={ROOT}/data'")
    assert hits_in(Path("job/out/hits.jsonl").read_text()) == by_awk()
