"""Times Ripplemake beside its peers, checks that the answers agree, and prints a table."""

import itertools
import os
import re
import sys

from bench import harness, options as shared, table
from bench.model import Failure
from bench.rows import applications, logs, records, s3, sequences, sorting

ROWS = [*logs.ROWS, *records.ROWS, *sorting.ROWS, *sequences.ROWS, *applications.ROWS,
        *s3.ROWS, *logs.LARGE_ROWS, *sorting.LARGE_ROWS]


def main() -> int:
    parser = shared.parser(__doc__, "JOB INTERFACE PEER")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    options = parser.parse_args()
    if options.scale <= 0 or options.runs < 1:
        parser.error("the scale and the number of runs must be above 0")
    try:
        chosen = [row for row in ROWS if re.search(options.rows, row.title)]
    except re.error as error:
        parser.error(f"--rows: {error}")
    if not chosen:
        parser.error("no row matches. The rows are:\n" + "\n".join(row.title for row in ROWS))

    cache, work = shared.prepare(options, options.scale)
    cores = os.environ["CORES"]
    print(f"Median wall time of {options.runs} runs on {cores} cores, at scale {options.scale:g}. "
          f"Memory is the peak of the largest process.\n\n{table.header(table.COLUMNS)}",
          flush=True)
    failed = False
    for _, group in itertools.groupby(chosen, key=lambda row: row.job):
        rows = list(group)
        for row, outcome in zip(rows, harness.run_job(rows, cache, work, options.runs)):
            print(table.entry(row, outcome), flush=True)
            failed |= isinstance(outcome, Failure)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
