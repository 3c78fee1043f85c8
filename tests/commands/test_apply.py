"""rp-apply, and the raw format."""

import gzip
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import Ran, run, shell, write
from mzml_files import checked_ids, document, spectrum
from waiting import has_ended, until

WITH_A_CHILD = 'sleep 600 & echo $! > "$RP_PARAM_PID.new"; mv "$RP_PARAM_PID.new" "$RP_PARAM_PID"'


def apply(command: str, *words: object, status: int = 0) -> Ran:
    write("in.txt", "a\nb\n")
    ran = run("rp-apply", "in.txt", "-c", command, *words, status=status)
    assert os.listdir(os.environ["TMPDIR"]) == []
    return ran


def test_what_the_program_gets(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("RP_PARAM_OLD", "inherited")
    command = 'cat - "$RP_INPUT"; ls; echo "$RP_SOURCE $RP_PARAM_A_B $RP_PARAM_DB$RP_PARAM_OLD"'
    ran = apply(f"{command}; echo note >&2", "--param", "a-b=$(x) 'y'", "--path", "db=d/x")
    assert ran.text == f"a\nb\na\nb\ninput.txt\nin.txt $(x) 'y' {Path.cwd()}/d/x\n"
    assert ran.err == "note\n"


def test_the_input_is_safe_from_the_program() -> None:
    apply('echo spoilt > "$RP_INPUT"')
    assert Path("in.txt").read_text() == "a\nb\n"


def test_each_chunk_is_a_valid_file() -> None:
    write("in.mzML.gz", gzip.compress(document(spectrum(name) for name in "abcd").encode()))
    write("in.csv", 'id,t\n1,"x\n2,y"\n3,z\n')
    ids, rows = [], ""
    for part in range(1, 9):
        words = ["rp-apply", "--part", f"{part}/8", "-c"]
        spectra = run(*words, "cat input.mzML", "in.mzML.gz").out
        ids += checked_ids(spectra) if spectra else []
        rows += run(*words, "cat input.csv", "in.csv").text
    assert ids == list("abcd")
    assert rows == 'id,t\n1,"x\n2,y"\nid,t\n3,z\n'


@pytest.mark.parametrize("name, text", [("a.txt", ""), ("a.csv", "x,y\n"), ("a.pdf", "")])
def test_an_empty_chunk_starts_nothing(name: str, text: str) -> None:
    assert run("rp-apply", write(name, text), "--", "false").out == b""


@pytest.mark.parametrize("content",
                         [b"\xef\xbb\xbf\r\n\0\xff", gzip.compress(b"x", mtime=0), b"\n"])
def test_a_raw_file_is_neither_changed_nor_cut(content: bytes) -> None:
    write("a.pdf", content)
    assert run("rp-apply", "a.pdf", "--", "cat", "input.pdf").out == content
    assert [r["length"] for r in shell("rp-split --parts 2 a.pdf").records] == [len(content)]
    for command in ("rp-combine", "rp-sort -k a", "rp-apply -c cat --part 1/2"):
        ran = shell(f"{command} a.pdf", status=None)
        assert ran.status != 0 and "raw" in ran.err and not ran.out, command


def test_a_failure_tells_what_happened_and_writes_nothing() -> None:
    ran = apply("echo half; seq 5000 >&2; exit 3", "-o", write("out", "old"), status=1)
    assert "in.txt: the command exited with status 3" in ran.err
    assert ran.err.endswith("  4999\n  5000\n") and len(ran.err) < 300
    assert Path("out").read_text() == "old"
    assert apply("echo half; exit 3", status=1).out == b""
    assert "signal 9" in apply("kill -9 $$", status=1).err
    assert "cannot run absent" in run("rp-apply", "in.txt", "--", "absent", status=1).err


def test_an_output_file_must_be_written() -> None:
    assert apply("echo progress; echo r > r.tsv", "--output-file", "r.tsv").text == "r\n"
    assert "did not write r.tsv" in apply("echo r", "--output-file", "r.tsv", status=1).err
    assert "own directory" in apply("true", "--output-file", "../r", status=2).err


@pytest.mark.parametrize("retries, status", [(1, 1), (2, 0), (5, 0)])
def test_each_attempt_starts_afresh(retries: int, status: int) -> None:
    command = """ls; cat; touch litter; echo spoilt > "$RP_INPUT"
        echo >> "$RP_PARAM_LOG"; test "$(wc -l < "$RP_PARAM_LOG")" = 3"""
    ran = apply(command, "--path", "log=log", "--retries", retries, status=status)
    assert ran.text == ("input.txt\na\nb\n" if status == 0 else "")
    assert len(Path("log").read_text()) == min(retries + 1, 3)


def test_a_timeout_ends_the_whole_process_group() -> None:
    command = f"trap '' TERM; {WITH_A_CHILD}; wait"
    ran = apply(command, "--path", "pid=pid", "--timeout", 2, status=1)
    assert "timed out after 2 s" in ran.err
    until(lambda: has_ended(int(Path("pid").read_text())))


def test_a_child_that_is_left_behind_is_ended() -> None:
    assert apply(f"{WITH_A_CHILD}; echo done", "--path", "pid=pid").text == "done\n"
    until(lambda: has_ended(int(Path("pid").read_text())))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("started", [True, False])
def test_a_signal_leaves_nothing(number: int, started: bool) -> None:
    """It comes while the program runs, or while rp-apply still waits for its input."""
    words = ["rp-apply", "-c", f"{WITH_A_CHILD}; wait", "--path", "pid=pid", "-o", "out"]
    temporary = Path(os.environ["TMPDIR"])
    with subprocess.Popen(["env", "--default-signal", *words], stdin=subprocess.PIPE) as process:
        assert process.stdin
        if started:
            process.stdin.write(b"1\n")
            process.stdin.close()
        until(Path("pid").exists if started else lambda: any(temporary.glob("*/input.*")))
        process.send_signal(number)
        assert process.wait(120) == -number
    assert os.listdir(temporary) == [] and os.listdir() == ["pid"] * started
    until(lambda: not started or has_ended(int(Path("pid").read_text())))


def test_a_closed_pipe_leaves_nothing() -> None:
    ran = shell("echo 1 | rp-apply -- seq 1000000 | head -1", status=None)
    assert (ran.text, ran.err, os.listdir(os.environ["TMPDIR"])) == ("1\n", "", [])


def test_kill_9_ends_the_whole_process_group() -> None:
    write("in.txt", "a\n")
    words = ["rp-apply", "in.txt", "-c", f"{WITH_A_CHILD}; wait", "--path", "pid=pid"]
    with subprocess.Popen(words) as process:
        until(Path("pid").exists)
        process.kill()
    until(lambda: has_ended(int(Path("pid").read_text())))
