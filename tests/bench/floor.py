"""The least that a job can take: just reading its input on every core, or just copying it."""

from bench.model import Contender, Input, Row

# dd reads as the filters do, into one small buffer, and can start at any offset.
READ = """for file in {glob}; do
  blocks=$(( $(stat -c %s $file) / 262144 / CORES + 1 ))
  for core in $(seq 0 $((CORES - 1))); do
    echo if=$file skip=$((core * blocks)) count=$blocks
  done
done > parts"""


def reading(source: Input) -> Contender:
    command = "xargs -P $CORES -L 1 dd bs=256K of=/dev/null status=none < parts"
    return Contender("just reading", (source,), command, lambda directory: True,
                     setup=READ.format(glob=source.glob))


def copying(source: Input) -> Contender:
    return Contender("just copying", (source,), f"cat {source.glob} > copy", lambda directory: True)


def beside(floor: Contender, rows: list[Row]) -> list[Row]:
    """The rows of one job, and each of our contenders in them against `floor`."""
    contenders = dict.fromkeys(row.ours for row in rows)
    return rows + [Row(rows[0].job, side, floor, None, same_answer=False) for side in contenders]
