"""The `faults` fixture, and the table of all that were injected."""

from collections import Counter
from typing import Iterator

import pytest
from _pytest.terminal import TerminalReporter

from stress.faults import OUTCOMES, Faults


@pytest.fixture
def faults(request: pytest.FixtureRequest) -> Iterator[Faults]:
    own = Faults(request.node.name)
    yield own
    request.node.user_properties.append(("faults", list(own.counts.items())))


def pytest_terminal_summary(terminalreporter: TerminalReporter) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for report in terminalreporter.stats.get("", []):
        for (kind, outcome), count in dict(report.user_properties).get("faults", []):
            counts[kind, outcome] += count
            counts["total", outcome] += count
    rows: list[list[object]] = [["fault", "injected", *OUTCOMES]]
    for kind in sorted({kind for kind, _ in counts}, key=lambda kind: (kind == "total", kind)):
        cells = [counts[kind, outcome] for outcome in OUTCOMES]
        rows.append([kind, sum(cells), *cells])
    for name, *numbers in rows:
        terminalreporter.write_line(f"{name!s:46}" + "".join(f"{n!s:>14}" for n in numbers))
