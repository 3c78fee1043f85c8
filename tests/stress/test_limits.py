"""Too few descriptors, and too little memory."""

from pathlib import Path

import pytest

from events import COUNT, counts, events, write_events
from harness import run, write
from project import Entry, Project
from stress.faults import RIGHT, Faults, limited
from stress.filters import FILTERS, Filter
from stress.pipelines import KINDS, Subject

# The dynamic loader and make may be the first to run short, and have words of their own.
NO_MEMORY = ("out of memory|Cannot allocate memory|memory exhausted|cannot allocate"
             "|error while loading shared libraries|failed to map segment")
NO_DESCRIPTORS = "Too many open files|Error 24"
LIMITS = {
    "n": ("descriptor limit", NO_DESCRIPTORS, range(4, 22)),
    "v": ("memory cap", NO_MEMORY, [*range(7_000, 16_000, 500), *range(16_000, 48_000, 2_000)]),
}


def values(option: str, faults: Faults) -> list[int]:
    jitter = 500 if option == "v" else 1
    return [value + faults.dice.randrange(jitter) for value in faults.some(LIMITS[option][2])]


@pytest.mark.parametrize("name", FILTERS)
def test_a_filter(name: str, faults: Faults) -> None:
    subject = Filter(name, faults.dice)
    subject.reset()
    for option, (fault, message, _) in LIMITS.items():
        for value in values(option, faults):
            ran = run(*limited(option, value, subject.command), status=None)
            subject.check(faults.judge(fault, ran, message))


@pytest.mark.parametrize("kind", KINDS)
def test_make(kind: str, faults: Faults) -> None:
    subject = Subject(kind, faults.dice)
    earlier = subject.fall_behind()
    for option, (fault, message, _) in LIMITS.items():
        for value in values(option, faults):
            subject.restore()
            ran = run(*limited(option, value, subject.command), status=None)
            if faults.judge(fault, ran, message):
                subject.assert_right()
            subject.assert_whole(earlier)
            subject.recover()


def by_n(files: list[Path]) -> bytes:
    lines = [line for path in files for line in path.read_bytes().splitlines(keepends=True)]
    lines.sort(key=lambda line: line[13:18])
    return b"".join(lines)


SORT: Entry = {"file": "sort", "identifier": "n"}


@pytest.mark.parametrize("entries", [
    [COUNT], [SORT], [{**SORT, "num_bins": 70}],
    [{"file": "combine", "sort": True, "identifier": "n"}],
], ids=["collate", "sort", "bins", "combine"])
def test_a_wide_pipeline_needs_few_descriptors(entries: list[Entry], faults: Faults) -> None:
    write_events(4 if "num_bins" in entries[0] else 80)
    project = Project(entries, chunk_size="1K")
    run(*limited("n", 32, project.command("-j2")))
    if entries == [COUNT]:
        assert project.records() == counts()
    else:
        assert project.result() == by_n(sorted(Path("data").iterdir()))
    faults.note("descriptor limit", RIGHT)


def test_a_filter_of_many_files_needs_few_descriptors(faults: Faults) -> None:
    # Some are longer than the stretch that is read for each opening.
    files = [write(f"{n:03}.jsonl", events(n, 20 if n % 50 < 49 else 9000)) for n in range(200)]
    for path in files:
        path.write_bytes(by_n([path]))
    names = [path.name for path in files]
    for words in (["rp-combine", "--sort"], ["rp-sort", "--memory", "64K"]):
        right = run(*limited("n", 32, [*words, "-k", "n", *names])).out == by_n(files)
        assert right
        faults.note("descriptor limit", RIGHT)
