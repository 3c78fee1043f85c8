"""A disk that fills at each call in turn."""

import re
import subprocess
from typing import Iterator

import pytest

from harness import Ran, run
from stress.faults import SHARE, Faults
from stress.filters import FILTERS, Filter
from stress.pipelines import KINDS, Subject
from stress.trap import EVERYWHERE, NEVER, Trap

FULL = "rp-[a-z0-9]+: .+: No space left on device"
# By the file that the first message names.
PLACES = {
    r"\.job$": "job list", r"\.done$": "job record", r"\.(stderr|rejects)$": "job log",
    r"\.catalog$": "catalog", r"plan\.mk$": "plan.mk", r"\.ripplemake": "view, lock and notes",
    r"\.scratch|/ripplemake-|/spill\d+$|cannot copy": "application scratch",
    "^temporary file": "spill", "^stages": "stage file", r"^out/\d{6}": "--dir", "^out": "result",
}


def judge(faults: Faults, ran: Ran) -> bool:
    named = re.search("^rp-[a-z]+: (.+): No space left", ran.err, re.M)
    places = [place for pattern, place in PLACES.items() if named and re.search(pattern, named[1])]
    assert places or ran.status == 0, ran
    return faults.judge(f"full disk: {(places or ['a call with a fallback'])[0]}", ran, FULL)


def fillings(faults: Faults, command: list[str], share: float) -> Iterator[Ran | None]:
    """Runs with a disk that stays full, is full for a moment, or has no unnamed files.

    Each sweep starts with a run that only counts the calls, which gives None.
    """
    sweeps = [(Trap(), NEVER, 1.0), (Trap(), 0, share), (Trap(nfs=EVERYWHERE), NEVER, share)]
    for trap, lasts, part in sweeps:
        assert trap.fill(command, NEVER).status == 0
        yield None
        for call in faults.some(range(1, trap.calls + 1), part):
            ran = trap.fill(command, call, call + lasts)
            yield ran if trap.calls >= call else None


@pytest.mark.parametrize("kind, first", [(kind, False) for kind in KINDS] + [("group", True)])
def test_make(kind: str, first: bool, faults: Faults) -> None:
    subject = Subject(kind, faults.dice, files=2)
    earlier = {} if first else subject.fall_behind()
    subject.restore()
    for ran in fillings(faults, subject.command, 0.4):
        if ran and judge(faults, ran):
            subject.assert_right()
        subject.assert_whole(earlier)
        subject.recover()
        subject.restore()
    if SHARE == 1 and kind == "sort":
        assert faults.counts["full disk: spill", "clear error"]


@pytest.mark.parametrize("name", FILTERS)
def test_a_filter(name: str, faults: Faults) -> None:
    subject = Filter(name, faults.dice)
    subject.reset()
    for ran in fillings(faults, subject.command, 0.5):
        subject.check(not ran or judge(faults, ran))

    # With --dir it is the list of files that cannot be written.
    command = re.sub(r" -o \S+", "", " ".join(subject.command)).split()
    assert not judge_full_output(faults, command)
    subject.check(False)


def judge_full_output(faults: Faults, command: list[str]) -> bool:
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    return faults.judge("full disk: standard output", Ran(done.returncode, b"", done.stderr), FULL)


@pytest.mark.parametrize("goal", ["all", "status", "log", "why", "cat STAGE=1", "rejects"])
def test_the_output_of_make(goal: str, faults: Faults) -> None:
    subject = Subject("group", faults.dice)
    run(*subject.command)
    assert not judge_full_output(faults, [*subject.command, *goal.split()])
    subject.recover()
