"""The results as a Markdown table."""

from bench.harness import Outcome
from bench.model import Failure, Result, Row

COLUMNS = ["Job", "Interface", "Our time", "Peer", "Its time", "Ratio", "Target", "Verdict",
           "Our memory", "Its memory"]


def ratio(row: Row, speedup: float) -> str:
    """Words a ratio in the direction in which the row's target is above 1."""
    if row.speedup is not None and row.speedup >= 1:
        return f"{speedup:.3g}× as fast"
    return f"{1 / speedup:.3g}× the time"


def target(row: Row) -> str:
    parts = [row.speedup and ratio(row, row.speedup),
             row.megabytes and f"{row.megabytes} MB",
             row.memory_share and f"{row.memory_share:g}× its memory"]
    return ", ".join(part for part in parts if part)


def verdict(row: Row, ours: Result, peer: Result) -> str:
    missed = []
    if row.speedup and peer.seconds / ours.seconds < row.speedup:
        missed.append("time")
    limits = [row.megabytes, row.memory_share and row.memory_share * peer.megabytes]
    if any(limit and ours.megabytes > limit for limit in limits):
        missed.append("memory")
    return f"MISSED ({', '.join(missed)})" if missed else "met" if target(row) else ""


def line(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def header(columns: list[str]) -> str:
    return line(columns) + "\n" + line(["---"] * len(columns))


def entry(row: Row, outcome: Outcome) -> str:
    if isinstance(outcome, Failure):
        return line([row.job, row.ours.name, "", row.peer.name, "", "", target(row),
                     f"FAILED: {outcome}", "", ""])
    ours, peer = outcome
    return line([row.job, row.ours.name, f"{ours.seconds:.3f} s",
                 row.peer.name, f"{peer.seconds:.3f} s",
                 ratio(row, peer.seconds / ours.seconds), target(row), verdict(row, ours, peer),
                 f"{ours.megabytes:.0f} MB", f"{peer.megabytes:.0f} MB"])
