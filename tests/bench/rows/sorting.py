"""Sorting events by a number into one file."""

from dataclasses import replace

from bench import duckdb, floor, ours
from bench.duckdb import CSV_RESULT, RESULT, csv_events, digest, json_lines
from bench.inputs import CSV_EVENTS, EVENTS, MANY_EVENTS
from bench.model import Answer, Contender, Input, Row, against

ENTRY: dict[str, object] = {"file": "sort", "identifier": "score"}
COMMAND = "rp-sort -k score"
SCORE = "(json->>'score')::DOUBLE"
BUDGET_MEGABYTES = 256
# How far memory may pass a budget, or grow with ten times the data.
MEMORY_SLACK = 1.25


def json_sort() -> list[Row]:
    # DuckDB's sort is not stable, so only the scores must come in the same order.
    answer = digest(json_lines(RESULT), order=SCORE)
    query = f"FROM {json_lines(EVENTS.glob)} ORDER BY {SCORE}"
    peer = duckdb.peer(query, duckdb.AS_LINES, answer, EVENTS)
    return [Row("sort", contender, peer, 2.5, memory_share=0.25)
            for contender in ours.both(ENTRY, COMMAND, answer, EVENTS)]


def csv_sort() -> list[Row]:
    answer = digest(csv_events(CSV_RESULT), order="score")
    # Cells kept as text need not be spelled again.
    cells = csv_events(CSV_EVENTS.glob, id="VARCHAR", bytes="VARCHAR", score="VARCHAR")
    query = f"FROM {cells} ORDER BY score::DOUBLE"
    return against("csv-sort", ours.both(ENTRY, COMMAND, answer, CSV_EVENTS, extension="csv"),
                   duckdb.peer(query, duckdb.AS_CSV, answer, CSV_EVENTS), 2)


def checked(entry: dict[str, object], command: str, events: Input) -> list[Contender]:
    """Sorts whose result must hold the input's lines, with no score below the one before it."""
    def summary(path: str, descent: str) -> Answer:
        return duckdb.evaluate(
            f"SELECT count(*), sum(content), count(*) FILTER (descent) FROM (SELECT content, "
            f"{descent} AS descent FROM (SELECT hash(json) AS content, {SCORE} AS score "
            f"FROM {json_lines(path)}))")

    witness = Contender("the input in order", (events,), ":", summary(events.glob, "false"))
    answer = summary(RESULT, "score < lag(score) OVER ()")
    return [replace(contender, witness=witness)
            for contender in ours.both(entry, command, answer, events)]


def tenfold(entry: dict[str, object], command: str) -> list[tuple[Contender, Contender]]:
    small = [replace(side, name="the same on 1 GB") for side in checked(entry, command, EVENTS)]
    return list(zip(checked(entry, command, MANY_EVENTS), small))


ROWS = [*floor.beside(floor.copying(EVENTS), json_sort()), *csv_sort()]

LARGE_ROWS = [
    *floor.beside(floor.copying(MANY_EVENTS), [
        Row("10GB-sort", large, small, 1 / 13, memory_share=MEMORY_SLACK)
        for large, small in tenfold(ENTRY, COMMAND)]),
    *(Row(f"10GB-sort-in-{BUDGET_MEGABYTES}M", large, small, None,
          megabytes=int(BUDGET_MEGABYTES * MEMORY_SLACK))
      for large, small in tenfold(ENTRY | {"memory_size": BUDGET_MEGABYTES},
                                  f"{COMMAND} --memory {BUDGET_MEGABYTES}M")),
]
