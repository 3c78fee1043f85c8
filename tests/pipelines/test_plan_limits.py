"""A plan past its limits is refused before it is made: under caps on time and memory."""

import pytest

from harness import shell, write
from project import Entry, Project

pytestmark = pytest.mark.no_sanitizer("ulimit -v")
COUNT: Entry = {"file": "collate", "key": "a"}


def refusal(entries: list[Entry]) -> str:
    Project(entries)
    return shell("ulimit -t 5 -v 300000; make -s", status=2).err


def write_files(directory: str, count: int, lines: int = 1) -> None:
    for number in range(count):
        write(f"{directory}/{number}.jsonl", f'{{"a":{number}}}\n' * lines)


def test_too_many_parts_of_several_files() -> None:
    write_files("data", 3)
    assert "more than 2000000 jobs" in refusal([{"file": "split", "parts": 10**6}, COUNT])


def test_too_many_pairs_of_a_map() -> None:
    write_files("data", 1500)
    write_files("items", 1500)
    assert "more than 2000000 jobs" in refusal([
        {"file": "map", "map_bucket": "items", "bucket_key_value": "item"},
        {"file": "application", "command": "cat"}])


@pytest.mark.parametrize("entries", [[{"file": "split", "chunk_size": 2}, COUNT],
                                     [COUNT | {"chunk_size": 2}]])
def test_too_many_chunks_of_one_file(entries: list[Entry]) -> None:
    write_files("data", 1, lines=600_000)
    assert "more than 1000000 chunks of one file" in refusal(entries)
