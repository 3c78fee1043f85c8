"""kill -9, SIGINT and SIGTERM at random moments."""

import os
import shutil
import signal
import time
from pathlib import Path

import pytest

from harness import run
from stress.faults import RIGHT, STOPPED, Faults, assert_no_temporary_files, tree
from stress.filters import FILTERS, Filter
from stress.pipelines import KINDS, Subject
from stress.trap import EVERYWHERE, IN_PROJECT, Process, Trap, finish, kill, start


def children(process: int) -> list[int]:
    try:
        listed = Path(f"/proc/{process}/task/{process}/children").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return []
    return [int(child) for child in listed.split()]


class Killer:
    """Signals a running make, after a random time or just before a random change to a file."""

    DEPTHS = {"make alone": 0, "rp-gen alone": 1, "a job alone": 3}
    VICTIMS = ["all processes"] * 3 + ["a job alone", *DEPTHS]

    def __init__(self, subject: Subject, faults: Faults) -> None:
        self.subject = subject
        self.dice = faults.dice
        self.traps = [Trap(), Trap(), Trap(nfs=IN_PROJECT)]
        # How long a run is: these grow with each hit, and shrink with each miss.
        self.seconds = 0.03
        self.calls = 60.0

    def send(self, make: Process, victim: str, number: int) -> bool:
        if victim not in self.DEPTHS:
            os.killpg(make.pid, number)
            return True
        found = [make.pid]
        for _ in range(self.DEPTHS[victim]):
            found = [child for parent in found for child in children(parent)]
        try:
            if found:
                os.kill(self.dice.choice(found), number)
        except ProcessLookupError:
            return False
        return bool(found)

    def strike(self, victim: str, number: int) -> bool:
        """Whether the signal has stopped a run."""
        sent = []
        if self.dice.random() < 0.5:
            make = start(self.subject.command)
            while Path(f"/proc/{make.pid}/comm").read_text() != "make\n":
                time.sleep(0.0005)
            time.sleep(self.dice.uniform(0, self.seconds))
            sent.append(self.send(make, victim, number))
            ran = finish(make)
            self.seconds *= 1.05 if ran.status else 0.9
        else:
            ran = self.dice.choice(self.traps).pause(
                self.subject.command, self.dice.randint(1, round(self.calls)),
                lambda make, _: sent.append(self.send(make, victim, number)))
            self.calls = max(30, self.calls * (1.05 if sent else 0.8))
        assert ran.status == 0 or any(sent), ran
        if ran.status == 0:
            self.subject.assert_right()
        return ran.status != 0

    def hit(self, victim: str, number: int) -> None:
        while True:
            self.subject.edit()
            if self.dice.random() < 0.2:
                for stage in self.subject.root.glob("stages/[0-9]*"):
                    shutil.rmtree(stage)
            earlier = self.subject.results()
            stopped = self.strike(victim, number)
            self.subject.assert_whole(earlier)
            if stopped:
                return


@pytest.mark.parametrize("kind", KINDS)
def test_kills(kind: str, faults: Faults) -> None:
    subject = Subject(kind, faults.dice)
    killer = Killer(subject, faults)
    for _ in faults.some(range(170)):
        victim = faults.dice.choice(Killer.VICTIMS)
        killer.hit(victim, signal.SIGKILL)
        faults.note(f"kill -9: {victim}", STOPPED)
        if faults.dice.random() < 0.4:
            subject.recover()
    subject.recover()


@pytest.mark.parametrize("kind", KINDS)
def test_interrupting_make(kind: str, faults: Faults) -> None:
    subject = Subject(kind, faults.dice)
    killer = Killer(subject, faults)
    for _ in faults.some(range(20)):
        # A terminal signals the whole group, and kill(1) only make.
        victim, number = faults.dice.choice([("all processes", signal.SIGINT),
                                             ("all processes", signal.SIGTERM),
                                             ("make alone", signal.SIGTERM)])
        killer.hit(victim, number)
        faults.note(f"{number.name}: make", STOPPED)
        assert not [name for name in tree() if name.endswith((".rp-tmp", ".scratch"))]
        assert_no_temporary_files()
        subject.recover()


def test_a_result_of_a_killed_run_goes_with_its_input(faults: Faults) -> None:
    subject = Subject("per_input", faults.dice, files=2)
    trap = Trap()
    trap.count(subject.command)
    for call in range(trap.calls - 20, trap.calls):
        run(*subject.command, "clean")
        if trap.pause(subject.command, call, kill).status:
            faults.note("kill -9: all processes", STOPPED)
        subject.remove()
        subject.recover()
        subject.add()


@pytest.mark.parametrize("name", FILTERS)
def test_interrupting_a_filter(name: str, faults: Faults) -> None:
    subject = Filter(name, faults.dice)
    for trap in (Trap(), Trap(nfs=EVERYWHERE)):
        subject.reset()
        trap.count(subject.command)
        subject.reset()
        for call in faults.some(range(1, trap.calls + 1), min(1, 25 / trap.calls)):
            number = faults.dice.choice([signal.SIGINT, signal.SIGTERM])
            ran = trap.pause(subject.command, call, lambda _, waiting: os.kill(waiting, number))
            assert ran.status == (-number if trap.calls >= call else 0), ran
            subject.check(ran.status == 0)
            faults.note(f"{number.name}: a filter", STOPPED if ran.status else RIGHT)
