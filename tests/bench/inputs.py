"""The inputs, and the cache that makes each when it is first needed."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from bench import shell
from bench.model import Input

LOG_LINES_PER_GB = 4_500_000
EVENTS_PER_GB = 4_600_000

LOGS = Input("logs", "log", "log", LOG_LINES_PER_GB, files=16)
ONE_LOG = Input("one-log", "log", "log", LOG_LINES_PER_GB)
TEN_LOGS = Input("ten-logs", "log", "log", 10 * LOG_LINES_PER_GB, files=10)
SMALL_LOGS = Input("small-logs", "log", "log", LOG_LINES_PER_GB // 2, 10_000, scales="count")
TINY_LOGS = Input("tiny-logs", "log", "log", 45_000, 1_000, scales="count")
EVENTS = Input("events", "events", "jsonl", EVENTS_PER_GB)
MANY_EVENTS = Input("many-events", "events", "jsonl", 10 * EVENTS_PER_GB)
CSV_EVENTS = Input("csv-events", "csv-events", "csv", 8_000_000)
USERS = Input("users", "users", "jsonl", 100_000, scales="nothing")
READS = Input("reads", "reads", "fastq", 3_000_000)

# This holds all the 1 GB inputs, or a 10 GB one and a few. Sorting 10 GB takes up to 30 GB more.
CACHE_BYTES = 13 * 10**9


def sizes(directory: Path) -> list[int]:
    return [file.stat().st_size for file in sorted(directory.glob("*"))]


@dataclass(frozen=True)
class Cache:
    directory: Path
    make_data: Path
    scale: float

    def provide(self, needed: set[Input]) -> None:
        for source in needed:
            self._make(source)
        held = {path: sum(sizes(path)) for path in self.directory.iterdir() if path.is_dir()}
        spare = set(held) - {self.directory / source.name for source in needed}
        for path in sorted(spare, key=held.__getitem__, reverse=True):
            if sum(held.values()) > CACHE_BYTES:
                shutil.rmtree(path)
                del held[path]

    def _make(self, source: Input) -> None:
        """Makes the input, unless it is as this generator and scale left it."""
        records, files = source.records, source.files
        if source.scales == "count":
            files = max(1, round(files * self.scale))
            records = records // source.files * files
        elif source.scales == "size":
            records = max(files, round(records * self.scale))
        names = [f"{number:05}.{source.extension}" for number in range(1, files + 1)]
        arguments = [source.kind, "1", str(records)]
        target = self.directory / source.name
        stamp = target.with_suffix(".made")

        def state() -> str:
            recipe = repr((source, arguments, sizes(target))).encode()
            return hashlib.sha256(self.make_data.read_bytes() + recipe).hexdigest()

        if stamp.exists() and stamp.read_text() == state():
            return
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
        shell.run([str(self.make_data), *arguments, *names], target)
        shell.run(shell.bash(source.finish), target)
        stamp.write_text(state())
