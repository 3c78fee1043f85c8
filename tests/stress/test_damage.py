"""Files of the stage directory that are damaged, cut or deleted, and inputs that change."""

import os
import random
import re
from pathlib import Path

import pytest

from harness import run
from stress.faults import ERROR, RIGHT, STOPPED, Faults
from stress.pipelines import KINDS, Kind, Subject
from stress.trap import Process, Trap, kill

HARMS = ["damaged", "cut", "deleted"]


def harm(path: Path, how: str, dice: random.Random) -> None:
    """Damage keeps the size and the date, and goes for a digit, which leaves a text well formed."""
    before = path.stat()
    content = path.read_bytes()
    if how == "deleted":
        path.unlink()
    elif how == "cut":
        os.truncate(path, dice.choice([0, content.find(b"\n") + 1, dice.randint(0, len(content))]))
    elif content:
        at = dice.choice([m.start() for m in re.finditer(rb"\d", content)] or range(len(content)))
        with path.open("r+b") as file:
            os.pwrite(file.fileno(), bytes([content[at] ^ 1]), at)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def role(path: Path) -> str:
    if path.parent.name.isdigit():
        return "stage file"
    return {".done": "job record", ".catalog": "catalog"}.get(path.suffix, "another file")


@pytest.mark.parametrize("kind", KINDS)
def test_between_runs(kind: str, faults: Faults) -> None:
    subject = Subject(kind, faults.dice, files=2)
    run(*subject.command)
    subject.add()
    subject.save()
    files = subject.stage_files()
    warnings = subject.recover().err
    rejects = run(*subject.command, "rejects").out
    for path, how in faults.some((path, how) for path in files for how in HARMS):
        subject.restore()
        harm(path, how, faults.dice)
        ran = run(*subject.command, status=None)
        if ran.status:  # It no longer looks like ours, and may be the user's.
            assert "plan.mk: was not written by rp-gen; move it" in ran.err
            path.unlink()
            ran = subject.recover()
            faults.note(f"{how}: {role(path)}", ERROR)
        else:
            subject.assert_right()
            assert subject.recover().out.startswith(b"0 jobs run")
            faults.note(f"{how}: {role(path)}", RIGHT)
        assert ran.err == warnings
        assert not rejects or run(*subject.command, "rejects").out == rejects


@pytest.mark.parametrize("kind", KINDS)
def test_during_a_run(kind: str, faults: Faults) -> None:
    subject = Subject(kind, faults.dice)
    subject.fall_behind()
    subject.restore()
    trap = Trap()
    trap.count(subject.command)
    harmed: list[Path] = []

    def spoil(make: Process, waiting: int) -> None:
        """A kill then keeps the run from noticing."""
        files = sorted(subject.root.glob("stages/[0-9]*/*/[0-9]*/[0-9]*"))
        files = [path for path in files if role(path) == "stage file"]
        try:
            for path in faults.dice.sample(files, min(1, len(files))):
                harm(path, faults.dice.choice(HARMS), faults.dice)
                harmed.append(path)
        except FileNotFoundError:
            return
        if faults.dice.random() < 0.2:
            kill(make, waiting)

    for call in faults.some(range(1, trap.calls), min(1, 35 / trap.calls)):
        subject.restore()
        harmed.clear()
        ran = trap.pause(subject.command, call, spoil)
        if ran.status == 0:
            subject.assert_right()
        if harmed and ran.status >= 0:
            faults.judge("stage file harmed during a run", ran, "rp-[a-z]+: stages/")
        subject.recover()


@pytest.mark.parametrize("kind", KINDS)
def test_an_input_that_changes_during_a_run(kind: str, faults: Faults) -> None:
    """The run may give the answer for the old data or for the new."""
    subject = Subject(kind, faults.dice)
    trap = Trap()
    trap.count(subject.command)
    for call in faults.some(range(1, trap.calls), min(1, 15 / trap.calls)):
        run(*subject.command, "clean")
        earlier = subject.answer()
        ran = trap.pause(subject.command, call, lambda *_: subject.rewrite())
        if faults.judge("input changed during a run", ran, "changed while it was being read"):
            subject.assert_whole(earlier)
        subject.recover()


def test_a_result_that_is_a_link_to_its_stage_file(faults: Faults) -> None:
    """It is replaced on a full disk or under a kill, and then edited by its user."""
    large = Kind([{"file": "parse"}], "".join, {"per_input": True}, lines=170, padding=100_000)
    subject = Subject(large, faults.dice, files=1)
    result = subject.root / "out/0001/in.jsonl"
    run(*subject.command)
    subject.rewrite()
    trap = Trap()
    calls = trap.count(subject.command)
    assert result.stat().st_nlink == 2
    for call in faults.some(range(calls - 25, calls)):
        earlier = subject.results()
        subject.rewrite()
        if faults.dice.random() < 0.5:
            faults.judge("full disk: linked result", trap.fill(subject.command, call), "No space")
        elif trap.pause(subject.command, call, kill).status:
            faults.note("kill -9: all processes", STOPPED)
        subject.assert_whole(earlier)
        subject.recover()
        harm(result, faults.dice.choice(HARMS), faults.dice)
        subject.recover()
        faults.note("linked result edited", RIGHT)
