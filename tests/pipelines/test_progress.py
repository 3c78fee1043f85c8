"""What a run prints while it goes on, and when it fails."""

import os
import pty
import re
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from project import Project

BAR = "\r\033[K"


def waiting_project(then: str = "cat") -> Project:
    """Of its two jobs, the second waits for the file `go`."""
    wait = f"until [ -e '{Path('go').absolute()}' ]; do sleep 0.02; done; {then}"
    command = f'case "$RP_SOURCE" in *b.txt) {wait};; *) cat;; esac'
    project = Project([{"name": "slow", "file": "application", "command": command}])
    project.write("data/a.txt", "a\n")
    project.write("data/b.txt", "b\n")
    return project


def on_terminal(project: Project, columns: int, interrupt: bool = False, **settings: str) -> str:
    """All that make writes. The second job goes on once the bar shows that the first is done."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    make = subprocess.Popen(
        ["timeout", "60", *project.command()],
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **settings},
        start_new_session=True,
    )
    os.close(theirs)
    seen = b""
    with make, open(ours, "rb", buffering=0) as terminal:
        try:
            while b"50%" not in seen:
                seen += terminal.read(4096)
            if interrupt:
                os.killpg(make.pid, signal.SIGINT)
            else:
                Path("go").touch()
            while True:
                seen += terminal.read(4096)
        except OSError:  # Its other end has been closed.
            return seen.decode()


def screen(written: str) -> list[str]:
    """The lines that stay on the terminal."""
    return [line.split(BAR)[-1] for line in written.split("\r\n")]


def test_the_bar_leaves_no_trace() -> None:
    written = on_terminal(waiting_project(), 80)
    assert "[\033[32m##########\033[0m..........] 50%  1/2 jobs" in written
    first, last, rest = screen(written)
    assert (first, rest) == ("stage 1 (slow): 2 jobs", "")
    assert last.startswith("2 jobs run, 0 reused")


@pytest.mark.parametrize("columns", [8, 30, 60])
def test_the_bar_fits_and_can_do_without_colour(columns: int) -> None:
    frames = on_terminal(waiting_project(), columns, NO_COLOR="1").split(BAR)[1:-1]
    assert frames and all(len(frame) < columns and frame.isprintable() for frame in frames)


def test_errors_stay_above_the_bar() -> None:
    lines = screen(on_terminal(waiting_project("echo out of cheese >&2; exit 3"), 80))
    assert lines[1].startswith("rp-apply: data/b.txt") and "out of cheese" in lines[3]
    assert lines[-3].startswith("rp-gen: stage 1 (slow) failed on data/b.txt; 1 of 2 jobs done")
    assert not any("%" in line or "plan.mk" in line for line in lines)


def test_an_interrupted_run_says_how_to_go_on() -> None:
    project = waiting_project()
    lines = screen(on_terminal(project, 80, interrupt=True))
    assert any(line.startswith("rp-gen: interrupted; ") for line in lines)
    Path("go").touch()
    assert project.make().ran == 1


def test_a_killed_job_is_named() -> None:
    project = waiting_project('kill -9 "$PPID"')
    Path("go").touch()
    ours, closing, of_make = project.make(status=2).err.splitlines()[-3:]
    assert re.match("rp-gen: data/b.txt: rp-apply did not finish: (Killed|Error 137)", ours)
    assert closing.endswith("the next make continues from there") and "\033" not in closing
    assert of_make.endswith("all] Error 1")
    assert [job["state"] for job in project.make("log").records] == ["done", "failed"]


def test_plain_lines_where_there_is_no_terminal() -> None:
    command = ["timeout", "60", *waiting_project().command()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as make:
        assert make.stderr
        line = make.stderr.readline()
        Path("go").touch()
        assert "\033" not in make.stderr.read()
    assert re.fullmatch(r"[01] of 2 jobs done \(\d+%\).*\n", line)
