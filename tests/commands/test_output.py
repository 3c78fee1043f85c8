"""Output is whole or absent, and a stopped command leaves nothing behind."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import run, shell, write

MANY = "".join(f'{{"k":{i}}}\n' for i in range(60000))
WRITERS = ["rp-parse", "rp-collate -k k --memory 64K", "rp-top -k k -n 99999 --memory 64K"]


@pytest.mark.parametrize("command", WRITERS + ["rp-show", "rp-split", "rp-parse --help"])
def test_a_full_disk_is_an_error(command: str) -> None:
    write("a", '{"k":1}\n')
    assert "No space left" in shell(f"{command} a > /dev/full", status=1).err


def test_a_failed_write_keeps_the_old_file() -> None:
    write("a", MANY)
    old = write("out/result", "old")
    assert "out/result" in shell("ulimit -f 8; rp-parse -o out/result a", status=1).err
    assert old.read_text() == "old" and os.listdir("out") == ["result"]


@pytest.mark.parametrize("command", WRITERS)
def test_bad_input_publishes_nothing(command: str) -> None:
    old = write("old", "old")
    for name in ("old", "new"):
        run(*command.split(), "-o", name, stdin=MANY + "{\n", status=1)
    assert old.read_text() == "old" and os.listdir() == ["old"]


def test_an_input_can_be_replaced_through_a_link() -> None:
    path = write("a", MANY)
    path.chmod(0o600)
    os.symlink("a", "link")
    run("rp-grep", "k == 7", "-o", "link", "a")
    assert path.read_text() == '{"k":7}\n' and path.stat().st_mode & 0o777 == 0o600
    assert Path("link").is_symlink()


def test_naming_standard_output_does_not_replace_its_file() -> None:
    log = write("log", "1\n")
    shell("rp-parse -o /dev/stdout >> log", stdin="2\n")
    assert log.read_text() == "1\n2\n"


@pytest.mark.parametrize("command", WRITERS)
def test_a_closed_pipe_is_a_quiet_end(command: str) -> None:
    write("a", "".join(f'{{"k":"{i:0200}"}}\n' for i in range(20000)))  # More than a pipe holds.
    ran = shell(f"{command} a | head -1", status=128 + signal.SIGPIPE)
    assert len(ran.records) == 1 and ran.err == ""
    assert os.listdir(os.environ["TMPDIR"]) == []


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing(command: str, stop: int) -> None:
    # A test run that was started in the background ignores SIGINT, and its children would too.
    words = ["env", "--default-signal=INT", *command.split(), "-o", "out"]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as process:
        assert process.stdin is not None
        process.stdin.write(MANY.encode() * 4)  # More than a pipe holds, so the work has begun.
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait() == -stop
    assert os.listdir() == [] and os.listdir(os.environ["TMPDIR"]) == []
