"""Applications in pipelines: what they get, when they run again, and how they fail."""

import os
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

from project import Entry, Project
from waiting import has_ended, shell_until, until


def command(text: str, **more: Any) -> Entry:
    return {"file": "application", "command": text, **more}


def with_inputs(entries: list[Entry], **settings: Any) -> Project:
    project = Project(entries, root="my work", **settings)
    for name in "ab":
        project.write(f"data/{name}.txt", f"{name}\n")
    return project


def install(project: Project, script: str) -> None:
    project.write("applications/app", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_parameters_come_from_every_level_as_text() -> None:
    project = with_inputs(
        [{"name": "f", "c": "$(x) 'y'\n#z", "model": [1, True], "batch_size": 5}],
        functions={"f": command('env -0 | grep -z "^RP_PARAM_[ABCM]" | sort -z', b=2, c=2)},
        a=1,
        b=1,
        input_name="a.txt",
    )
    project.make()
    assert project.result().decode().replace("RP_PARAM_", "").split("\0") == [
        "A=1", "B=2", "BATCH_SIZE=5", "C=$(x) 'y'\n#z", "MODEL=[1,true]", "",
    ]


def test_edits_rerun_it_and_nothing_else_does() -> None:
    entry = {"file": "application", "application": "app", "depends": "lib/x", "db_bucket": "db"}
    project = with_inputs([entry])
    script = 'echo $(cat - "$RP_PARAM_DEPENDS" "$RP_PARAM_DB_BUCKET"/*) $RP_PARAM_N'
    install(project, script)
    project.write("lib/x", "x\n")
    project.write("db/1", "1\n")

    def expect(jobs: int, words: str) -> None:
        assert project.make().ran == jobs
        assert project.result().decode() == f"a {words}\nb {words}\n"

    expect(2, "x 1")
    os.utime(project.write("lib/x", "y\n"), (1e9, 1e9))
    expect(2, "y 1")
    project.write("db/2", "2\n")
    expect(2, "y 1 2")
    (project.root / "db/1").unlink()
    expect(2, "y 2")
    install(project, f"{script} new")
    expect(2, "y 2 new")
    project.define([{**entry, "n": 3}])
    expect(2, "y 2 3 new")
    install(project, f"{script} new")
    project.define([{**entry, "n": 3, "timeout": 500, "retries": 1, "memory_size": 999}])
    expect(0, "y 2 3 new")


def test_an_application_that_is_edited_while_it_runs() -> None:
    project = with_inputs([{"file": "application", "application": "app"}], input_name="a.txt")
    old = f"touch '{Path.cwd()}/started'; {shell_until(Path('edited'))}; echo old; exit"
    install(project, old)
    with subprocess.Popen(project.command()) as make:
        until(Path("started").exists)
        install(project, "echo new")
        Path("edited").touch()
    assert (make.returncode, project.result()) == (0, b"new\n")
    install(project, old)
    assert (project.make().ran, project.result()) == (1, b"old\n")


def test_a_second_step_starts_while_another_file_is_in_its_first() -> None:
    first = f'test "$RP_SOURCE" = data/b.txt || {shell_until(Path("second"))} && cat'
    project = with_inputs([command(first), command(f"touch '{Path.cwd()}/second'; cat")])
    project.make("-j2")
    assert project.result() == b"a\nb\n"


def fails_on_b() -> str:
    """Until the file `mended` exists."""
    return f"cat; grep -q a \"$RP_INPUT\" || test -e '{Path.cwd()}/mended' || (echo oh >&2; exit 3)"


def test_half_an_output_is_never_published() -> None:
    project = with_inputs([command(fails_on_b())])
    err = project.make(status=2).err
    assert "data/b.txt: the command exited with status 3" in err and "\n  oh\n" in err
    assert not project.results()
    Path("mended").touch()
    assert (project.make().ran, project.result()) == (1, b"a\nb\n")


@pytest.mark.parametrize("per_input", [False, True])
def test_a_skipped_input_is_reported_and_tried_again(per_input: bool) -> None:
    entries = [command(fails_on_b(), bad="skip"), command("cat"), {"file": "combine"}]
    project = with_inputs(entries, per_input=per_input)
    for _ in range(2):
        assert "left out: data/b.txt" in project.make("-j2").err
        assert list(project.results().values()) == [b"a\n"]
    Path("mended").touch()
    assert project.make().err == ""
    assert b"".join(project.results().values()) == b"a\nb\n"


def test_timeout_and_retries() -> None:
    once = f"mkdir '{Path.cwd()}/tried' && sleep 600; cat"
    project = with_inputs([command(once, retries=1)], timeout=2, input_name="a.txt")
    project.make()
    assert project.result() == b"a\n"
    project.define([command("sleep 600")], timeout=0.1)
    assert "data/a.txt: the command timed out after 0.1 s" in project.make(status=2).err


def test_an_interrupt_leaves_nothing() -> None:
    pid = Path("pid").absolute()
    entry = command(f"echo half; sleep 600 & echo $! > pid; cp pid '{pid}'; wait")
    project = with_inputs([entry], input_name="a.txt")
    words = ["env", "--default-signal", *project.command()]
    with subprocess.Popen(words, start_new_session=True) as make:
        until(lambda: pid.exists() and pid.read_text())
        os.killpg(make.pid, signal.SIGINT)
    until(lambda: has_ended(int(pid.read_text())))
    (directory,) = project.root.glob("stages/1/*")
    until(lambda: not [*directory.glob("*.scratch"), *directory.glob("1/*")])
    assert make.returncode != 0 and not project.results()


def test_results_mirror_the_inputs_that_exist() -> None:
    project = with_inputs([command('echo "$RP_SOURCE"')], per_input=True)
    project.write("data/sub/c d.pdf", "%")
    project.make()
    project.write("out/b.txt", "edited")
    project.write("data/e.txt", "e\n")
    (project.root / "data/a.txt").unlink()
    assert project.make().ran == 1
    assert project.results() == {
        "b.txt": b"data/b.txt\n",
        "e.txt": b"data/e.txt\n",
        "sub/c d.pdf.txt": b"data/sub/c d.pdf\n",
    }


def test_a_sample_is_the_input() -> None:
    settings = {"input_name": "a.txt", "sample_bucket": "samples"}
    project = with_inputs([command("cat")], sample_input=True, **settings)
    assert "samples/a.txt" in project.make(status=2).err
    project.write("samples/a.txt", "sample\n")
    project.make()
    assert project.result() == b"sample\n"
    project.define([command("cat")], sample_input=False, **settings)
    project.make()
    assert project.result() == b"a\n"


def test_bytes_pass_unchanged_from_one_application_to_the_next() -> None:
    picture = command(r"printf '\377\r\n' > x.png", output_file="x.png", compress=True)
    entries = [command("echo '\"'"), command("grep -q '\"' && echo 1"), picture]
    project = Project([*entries, command("od -An -tx1 input.png")])
    project.write("data/a.csv", "x\n1\n")
    project.make()
    assert project.result() == b" ff 0d 0a\n"


def test_a_later_entry_says_what_the_output_is() -> None:
    later: list[Entry] = [{"file": "split", "parts": 2}, {"file": "combine", "format": "csv"}]
    project = Project([command("echo x,y; echo 1,2"), *later])
    project.write("data/a.fasta", ">a\nAC\n")
    project.make()
    assert project.result() == b"x,y\n1,2\n"


@pytest.mark.parametrize(
    "entry, message",
    [
        ({}, "either 'application'"),
        ({"application": "apq"}, "no applications/apq"),
        ({"application": "app"}, "chmod +x"),
        ({"command": "cat", "depends": "absent"}, "no 'absent'"),
        ({"command": "cat", "output_file": "/x"}, "own directory"),
        ({"command": "cat", "output_format": "tvs"}, "tsv"),
    ],
)
def test_a_mistake_is_named(entry: Entry, message: str) -> None:
    project = with_inputs([command("cat")])
    project.write("applications/app", "")
    project.define([{"file": "application", **entry}])
    err = project.make(status=2).err
    assert "entry 1" in err and message in err
