"""Times Ripplemake beside its peers, checks that the answers agree, and prints a table."""

import argparse
import itertools
import os
import re
import sys
from pathlib import Path

from bench import harness, table
from bench.inputs import Cache
from bench.model import Failure
from bench.rows import applications, logs, records, s3, sequences, sorting

ROWS = [*logs.ROWS, *records.ROWS, *sorting.ROWS, *sequences.ROWS, *applications.ROWS,
        *s3.ROWS, *logs.LARGE_ROWS, *sorting.LARGE_ROWS]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--rows", default="", help="a regex, sought in 'JOB INTERFACE PEER'")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    parser.add_argument("--runs", type=int, default=5, help="timed runs after the warm-up")
    parser.add_argument("--directory", type=Path, required=True, help="for inputs and outputs")
    parser.add_argument("--make-data", type=Path, required=True, help="the inputs' generator")
    options = parser.parse_args()
    if options.scale <= 0 or options.runs < 1:
        parser.error("the scale and the number of runs must be above 0")
    try:
        chosen = [row for row in ROWS if re.search(options.rows, row.title)]
    except re.error as error:
        parser.error(f"--rows: {error}")
    if not chosen:
        parser.error("no row matches. The rows are:\n" + "\n".join(row.title for row in ROWS))

    # The benchmark removes what it finds in its directories, so they have a name of its own.
    home = options.directory.resolve() / "ripplemake-bench"
    make_data = options.make_data.resolve()
    cache = Cache(home / "inputs", make_data, options.scale)
    cores = len(os.sched_getaffinity(0))
    os.environ.update(CORES=str(cores), LC_ALL="C", MAKE_DATA=str(make_data))

    print(f"Median wall time of {options.runs} runs on {cores} cores, at scale {options.scale:g}. "
          f"Memory is the peak of the largest process.\n\n{table.header()}", flush=True)
    failed = False
    for _, group in itertools.groupby(chosen, key=lambda row: row.job):
        rows = list(group)
        for row, outcome in zip(rows, harness.run_job(rows, cache, home / "work", options.runs)):
            print(table.entry(row, outcome), flush=True)
            failed |= isinstance(outcome, Failure)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
