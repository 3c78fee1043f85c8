"""Running a command under trap.cpp, which stops it or fills its disk at a chosen call."""

import ctypes
import mmap
import os
import signal
import subprocess
import tempfile
import time
from typing import Callable, Sequence

from harness import BIN, Ran

NEVER = 1 << 30
# Where there are no files without a name, as on NFS.
NOWHERE, IN_PROJECT, EVERYWHERE = range(3)
Process = subprocess.Popen[bytes]


class Shared(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in (
        "calls", "first_failing", "last_failing", "pausing", "paused", "nfs")]


def start(words: Sequence[str], **environment: str) -> Process:
    """In a process group of its own."""
    pipe = subprocess.PIPE
    return subprocess.Popen(["env", "--default-signal", *words], stdin=subprocess.DEVNULL,
                            stdout=pipe, stderr=pipe, env=os.environ | environment,
                            start_new_session=True)


def finish(process: Process) -> Ran:
    """Also waits for what outlives the process, as that holds its pipes."""
    out, err = process.communicate(timeout=120)
    return Ran(process.returncode, out, err.decode(errors="backslashreplace"))


def kill(process: Process, _waiting: int) -> None:
    os.killpg(process.pid, signal.SIGKILL)


class Trap:
    def __init__(self, nfs: int = NOWHERE) -> None:
        self.file = tempfile.NamedTemporaryFile(dir=os.path.dirname(os.environ["TMPDIR"]))
        self.file.truncate(ctypes.sizeof(Shared))
        self.shared = Shared.from_buffer(mmap.mmap(self.file.fileno(), 0))
        self.shared.nfs = nfs

    @property
    def calls(self) -> int:
        """How many the last run made."""
        return int(self.shared.calls)

    def _start(self, words: Sequence[str], failing: tuple[int, int], pausing: int) -> Process:
        self.shared.calls = self.shared.paused = 0
        self.shared.first_failing, self.shared.last_failing = failing
        self.shared.pausing = pausing
        return start(words, LD_PRELOAD=str(BIN.parent / "tests/trap.so"), RP_TRAP=self.file.name)

    def fill(self, words: Sequence[str], first: int, last: int = NEVER) -> Ran:
        """The disk is full from call `first` to call `last`."""
        return finish(self._start(words, (first, last), 0))

    def count(self, words: Sequence[str]) -> int:
        """Runs the command, and counts the calls that it could pause at."""
        assert finish(self._start(words, (0, 0), NEVER)).status == 0
        return self.calls

    def pause(self, words: Sequence[str], call: int, act: Callable[[Process, int], object]) -> Ran:
        """Just before that call, `act` gets the command and the id of the process that waits."""
        process = self._start(words, (0, 0), call)
        while not self.shared.paused and process.poll() is None:
            time.sleep(0.001)
        try:
            if self.shared.paused:
                act(process, self.shared.paused)
        finally:
            self.shared.paused = 0
        return finish(process)
