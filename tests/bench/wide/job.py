"""A job of the wide table: one question, put to Ripplemake in three ways and to its peers."""

import itertools
import shlex
from dataclasses import dataclass, replace

from bench import duckdb, ours
from bench.model import Answer, Contender, Input, Row


@dataclass(frozen=True)
class Peer:
    name: str
    # Reads the files that `{}` stands for, and writes the result to standard output or by itself.
    command: str
    # The largest input, in bytes, on which it may be the fastest peer.
    reach: float = float("inf")
    # Whether it is as fast on a pipe. If not, it gets the file even where we get a pipe.
    streams: bool = True


def sql(query: str, form: str = duckdb.AS_JSON, first: str = "") -> Peer:
    return Peer("DuckDB", shlex.join(duckdb.argv(f"{first}COPY ({query}) TO {form}")),
                streams=False)


def miller(verbs: str, formats: str = "--jsonl", extension: str = "jsonl") -> Peer:
    """It starts in a tenth of DuckDB's time, and then reads at less than a tenth of its speed."""
    return Peer("Miller", f"mlr {formats} {verbs} {{}} > out/result.{extension}", reach=1e6,
                streams=False)


@dataclass(frozen=True)
class Job:
    name: str
    source: Input
    # A filter without its input, and the entry of a pipeline that does the same, if one does.
    command: str
    entry: dict[str, object] | None
    answer: Answer
    peers: list[Peer]
    extension: str = "jsonl"
    # What the filter needs to be told about a pipe; None if it cannot read one.
    piped: str | None = ""
    lookups: tuple[Input, ...] = ()

    def rows(self, size: float) -> list[Row]:
        inputs = (self.source, *self.lookups)
        result = f"out/result.{self.extension}"

        # So many names do not fit on a command line.
        many = self.source.files > 1000
        listing = f"find {self.source.directory} -type f"
        files = self.source.directory if many else self.source.glob
        feed = f"{listing} | xargs cat" if many else f"cat {files}"

        def contender(name: str, command: str, operand: str = files) -> Contender:
            return Contender(name, inputs, command.replace("{}", operand), self.answer, "mkdir out")

        sides = [contender("file", f"{listing} | {self.command} --files-from - > {result}" if many
                           else f"{self.command} {{}} > {result}")]
        if self.piped is not None:
            sides.append(contender("pipe", f"{feed} | {self.command} {self.piped} > {result}"))
        if self.entry is not None:
            side = ours.pipeline(self.entry, self.answer, *inputs)
            sides.append(replace(side, command=f"{side.command} RESULT={result}"))
        rows = []
        for side, peer in itertools.product(sides, self.peers):
            operand = f"<({feed})" if side.name == "pipe" and peer.streams else files
            if size <= peer.reach:
                rows.append(Row(self.name, side, contender(peer.name, peer.command, operand), 1))
        return rows
