"""Wide Finder: the ten most-read articles in access logs."""

import json
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bench import duckdb, floor, ours
from bench.inputs import LOG_LINES_PER_GB, LOGS, ONE_LOG, SMALL_LOGS, TEN_LOGS
from bench.model import Contender, Input, Row

ARTICLE = "/ongoing/When/[0-9]{3}x/[0-9]{4}/[0-9]{2}/[0-9]{2}/[^ .]+"
EXAMPLE = Path(__file__).resolve().parents[3] / "examples/widefinder/pipeline.json"
HITS = "out/hits.jsonl"
JOB_MEGABYTES = 64


def hits(directory: Path) -> object:
    records = map(json.loads, (directory / HITS).read_text().splitlines())
    return [(record["count"], record["path"]) for record in records]


def counted_requests(directory: Path) -> object:
    lines = map(str.split, (directory / "hits").read_text().splitlines())
    return [(int(count), path) for count, _, path in lines]


def make(logs: Input, jobs: str = "$CORES") -> Contender:
    setup = f"cp {shlex.quote(str(EXAMPLE))} .; rp-gen pipeline.json"
    return Contender("make", (logs,), ours.make_command(logs, jobs), hits, setup)


def pipe(logs: Input) -> Contender:
    where = shlex.quote(f"method == 'GET' && path =~ '^{ARTICLE}$'")
    command = (f"rp-collate --format apache --where {where} -k path {logs.glob} "
               f"| rp-top -k count -n 10 > {HITS}")
    return Contender("command", (logs,), command, hits, setup="mkdir out")


def ripgrep(logs: Input) -> Contender:
    command = (f"""rg -j$CORES --no-ignore --no-unicode -IoN '"GET {ARTICLE} ' {logs.directory} """
               "| mawk '{n[$0]++} END {for (request in n) print n[request], request}' "
               "| sort -k1,1nr -k3 | sed -n 1,10p > hits")
    return Contender("ripgrep into mawk", (logs,), command, counted_requests)


def database(logs: Input) -> Contender:
    fields = duckdb.columns("host logname user time zone method path")
    query = (f"SELECT path, count(*) AS count FROM read_csv('{logs.glob}', delim = ' ', "
             "quote = '', escape = '', header = false, auto_detect = false, strict_mode = false, "
             f"""ignore_errors = true, {fields}) WHERE method = '"GET' """
             f"AND regexp_full_match(path, '{ARTICLE}') "
             "GROUP BY path ORDER BY count DESC, path LIMIT 10")
    return duckdb.peer(query, f"'{HITS}' (FORMAT json)", hits, logs)


def checked(contender: Contender, name: str | None = None) -> Contender:
    """For rows with Ripplemake on both sides."""
    return replace(contender, name=name or contender.name, witness=ripgrep(contender.inputs[0]))


def rerun(logs: Input, change: str) -> Contender:
    first = make(logs)
    return replace(first, setup=f"{first.setup}; {first.command}", change=change)


def new_lines(count: int) -> str:
    return f'"$MAKE_DATA" log $((ROUND + 1)) {count}'


ADD_FILE = (f"{new_lines(SMALL_LOGS.records // SMALL_LOGS.files)} "
            f"{SMALL_LOGS.directory}/00100-$ROUND.log")
APPEND_MEGABYTE = (f"{new_lines(LOG_LINES_PER_GB // 1000)} new; "
                   f"cat new >> {TEN_LOGS.directory}/00005.log")
INTERFACES: list[Callable[[Input], Contender]] = [make, pipe]

ROWS = [
    *floor.beside(floor.reading(LOGS), [
        Row("widefinder", interface(LOGS), peer, speedup, megabytes=JOB_MEGABYTES)
        for peer, speedup in [(ripgrep(LOGS), 2), (database(LOGS), 4)]
        for interface in INTERFACES]),
    *(Row("widefinder-one-file", checked(interface(ONE_LOG)),
          checked(interface(LOGS), "the same on 16 files"), 1 / 1.1) for interface in INTERFACES),
    Row("widefinder-two-jobs", checked(make(LOGS, "2"), "make -j2"),
        checked(make(LOGS, "1"), "make -j1"), 1.85),
    *(Row("small-logs", interface(SMALL_LOGS), ripgrep(SMALL_LOGS), 1) for interface in INTERFACES),
    Row("small-logs-unchanged", rerun(SMALL_LOGS, ":"), ripgrep(SMALL_LOGS), 6),
    Row("small-logs-one-added", rerun(SMALL_LOGS, ADD_FILE), ripgrep(SMALL_LOGS), 3),
]

LARGE_ROWS = [
    *(Row("10GB-widefinder", checked(interface(TEN_LOGS)),
          checked(interface(ONE_LOG), "the same on 1 GB"), 1 / 11, memory_share=1.25)
      for interface in INTERFACES),
    Row("10GB-append", checked(rerun(TEN_LOGS, APPEND_MEGABYTE)),
        checked(make(TEN_LOGS), "its first run"), 20),
]
