"""Times every command and format through a file, a pipe and make, beside the fastest peer."""

import math
import re
import statistics
import sys

from bench import harness, options as shared, table
from bench.model import Failure, Result, Row
from bench.wide import format_jobs, json_jobs
from bench.wide.job import Job

# Jobs on one input are neighbours, so that it is made once.
JOBS = sorted([*json_jobs.JOBS, *format_jobs.JOBS], key=lambda job: job.source.name != "orders")
SIZES = {"10KB": 1e4, "100MB": 1e8, "10GB": 1e10}
INTERFACES = ["file", "pipe", "make"]
COLUMNS = ["Job", "Fastest peer", "Its time", *INTERFACES, "Our memory", "Its memory"]
# From this size, a job is run once.
LARGE = 1e9
# The size of the smallest log line that a file of a job can hold.
SMALLEST_FILE = 200


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def summarise(job: Job, rows: list[Row], results: list[tuple[Result, Result]]) -> dict[str, float]:
    """Prints the job's line, and gives its ratio through each interface."""
    ratios: dict[str, float] = {}
    for row, (ours, peer) in zip(rows, results):
        way = row.ours.name
        ratios[way] = min(peer.seconds / ours.seconds, ratios.get(way, math.inf))
    peer, name = min(((result, row.peer.name) for row, (_, result) in zip(rows, results)
                      if row.ours.name == "file"), key=lambda pair: pair[0].seconds)
    cells = [f"{ratios[way]:.2f}" if way in ratios else "" for way in INTERFACES]
    memory = max(ours.megabytes for ours, _ in results)
    print(table.line([job.name, name, duration(peer.seconds), *cells, f"{memory:.0f} MB",
                      f"{peer.megabytes:.0f} MB"]), flush=True)
    return ratios


def tell(ratios: list[float]) -> str:
    behind = sum(ratio < 1 for ratio in ratios)
    return f"median {statistics.median(ratios):.2f}, {behind} of {len(ratios)} behind the peer"


def main() -> int:
    options = shared.parser(__doc__, "SIZE JOB").parse_args()
    everything: list[float] = []
    failed = False
    for label, size in SIZES.items():
        jobs = [job for job in JOBS if re.search(options.rows, f"{label} {job.name}")
                and job.source.files * SMALLEST_FILE <= size]
        if not jobs:
            continue
        print(f"\n### {label}\n\n{table.header(COLUMNS)}", flush=True)
        cache, work = shared.prepare(options, size / 1e9)
        ratios: list[float] = []
        for job in jobs:
            rows = job.rows(size)
            outcomes = harness.run_job(rows, cache, work, options.runs if size < LARGE else 1,
                                       warm_up=size < LARGE)
            results = [outcome for outcome in outcomes if not isinstance(outcome, Failure)]
            if len(results) == len(rows):
                ratios += summarise(job, rows, results).values()
            else:
                failed = True
                faults = {str(outcome) for outcome in outcomes if isinstance(outcome, Failure)}
                print(table.line([job.name, f"FAILED: {'; '.join(faults)}"]), flush=True)
        if ratios:
            print(f"\n{label}: {tell(ratios)}.")
        everything += ratios
    if everything:
        print(f"\nAll sizes: {tell(everything)}.")
    return int(failed or not everything)


if __name__ == "__main__":
    sys.exit(main())
