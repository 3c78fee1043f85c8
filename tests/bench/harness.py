"""Runs one job's contenders in turn, round after round, and checks their answers."""

import shutil
import statistics
from pathlib import Path

from bench import shell
from bench.inputs import Cache
from bench.model import Contender, Failure, Result, Row

Outcome = tuple[Result, Result] | Failure


class Lane:
    """A contender's scratch directory, and what its runs have shown."""

    def __init__(self, contender: Contender, directory: Path, warm_up: bool) -> None:
        self._warm_up = warm_up
        self._contender = contender
        self._directory = directory
        self._runs: list[tuple[float, float]] = []
        self._answer: object = None
        self._failure: Failure | None = None

    def run(self, last: bool) -> None:
        if self._failure:
            return
        try:
            self._measure()
            if last:
                self._answer = self._contender.answer(self._directory)
                if not self._answer:
                    raise Failure("the answer is empty")
        except (Failure, OSError, ValueError, KeyError) as error:
            self._failure = Failure(f"{self._contender.name}: {error}")
        if last or self._failure or self._contender.change is None:
            shutil.rmtree(self._directory)

    def _measure(self) -> None:
        contender, directory = self._contender, self._directory
        if not directory.exists():
            directory.mkdir(parents=True)
            shell.run(shell.bash(contender.setup), directory)
        if contender.change is not None:
            shell.run(shell.bash(contender.change), directory, ROUND=str(len(self._runs) + 1))
        if not self._warm_up:
            for source in contender.inputs:
                shell.run(shell.bash(f"find {source.directory} -type f | xargs cat > /dev/null"),
                          directory)
        self._runs.append(shell.timed(contender.command, directory))

    def answer(self) -> object:
        if self._failure:
            raise self._failure
        return self._answer

    def result(self) -> Result:
        answer = self.answer()
        seconds, megabytes = zip(*self._runs[self._warm_up:])
        return Result(statistics.median(seconds), max(megabytes), answer)


def judge(row: Row, lanes: dict[Contender, Lane]) -> Outcome:
    pairs = [(side, side.witness) for side in (row.ours, row.peer) if side.witness]
    if row.same_answer and not row.ours.witness:
        pairs.append((row.ours, row.peer))
    try:
        for side, other in pairs:
            if lanes[side].answer() != lanes[other].answer():
                return Failure(f"the answers of {side.name} and {other.name} differ")
        return lanes[row.ours].result(), lanes[row.peer].result()
    except Failure as failure:
        return failure


def run_job(rows: list[Row], cache: Cache, work: Path, runs: int,
            warm_up: bool = True) -> list[Outcome]:
    """Gives each row's outcome. A contender that is in several rows is measured once.

    Without a run to warm up, the inputs are read before each run.
    """
    # Ours go first: where one changes the input, the others then read the same.
    timed = list(dict.fromkeys([row.ours for row in rows] + [row.peer for row in rows]))
    witnesses = [side.witness for side in timed if side.witness]
    lanes = {side: Lane(side, work / str(n), warm_up)
             for n, side in enumerate(timed + witnesses)}
    shutil.rmtree(work, ignore_errors=True)
    try:
        cache.provide({source for side in lanes for source in side.inputs})
        with rows[0].server(work / "server"):
            for remaining in reversed(range(runs + warm_up)):
                for side in timed:
                    lanes[side].run(last=remaining == 0)
            for side in set(witnesses) - set(timed):
                lanes[side].run(last=True)
    except Failure as failure:
        return [failure] * len(rows)
    return [judge(row, lanes) for row in rows]
