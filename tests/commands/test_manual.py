"""`make install`, and its man pages and completion in the programs that read them."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from harness import BIN, ROOT, run, write

COMMANDS = sorted(tool.stem for tool in ROOT.glob("tools/*.cpp"))


def make(goal: str, destination: Path) -> None:
    run("make", "-C", ROOT, f"BUILD={os.path.relpath(BIN.parent, ROOT)}", "-o", "all", goal,
        f"DESTDIR={destination}", "PREFIX=/opt/my tools")


@pytest.fixture(scope="module")
def share(tmp_path_factory: pytest.TempPathFactory) -> Path:
    destination = tmp_path_factory.mktemp("installed")
    make("install", destination)
    return destination / "opt/my tools/share"


def test_uninstall_removes_only_what_was_installed(scratch: Path) -> None:
    other = write(scratch / "opt/my tools/bin/rp-other", "")
    make("install", scratch)
    assert Path("opt/my tools/share/ripplemake/pipeline.schema.json").is_file()
    make("uninstall", scratch)
    assert [path for path in scratch.rglob("*") if path.is_file()] == [other]
    assert not list(scratch.rglob("ripplemake"))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_man_page_says_what_the_help_says(share: Path, command: str) -> None:
    page = run("env", "LC_ALL=C.UTF-8", "MANWIDTH=400", "man", "--warnings=w", "-M", share / "man",
               command)
    usage = run(command, "--help").text
    assert not page.err
    assert set(re.findall(r"--[a-z-]+", usage)) <= set(re.findall(r"--[a-z-]+", page.text))
    for example in usage.split("\nExample")[1].split("\n\n")[0].splitlines()[1:]:
        assert example.strip() in page.text
    run("bash", "-n", share / "bash-completion/completions" / command)
    run("zsh", "-n", share / f"zsh/site-functions/_{command}")


TYPED = {
    "rp-top --low\t": "--lowest",
    "rp-top --format apa\t": "--format apache",
    "rp-top --bad=s\t": "--bad=skip",
    "rp-top -k a ev\t": "-k a events.jsonl",
    "rp-top -k ev\t": "-k ev",
    "rp-top -o ev\t": "-o events.jsonl",
    "rp-split --dir e\t": "--dir elsewhere",
}


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_tab_key(share: Path, shell: str) -> None:
    write("events.jsonl", "")
    Path("elsewhere").mkdir()
    setup = {
        "bash": f'for f in "{share}"/bash-completion/completions/*; do . "$f"; done',
        "zsh": f'fpath+="{share}/zsh/site-functions"; autoload compinit; compinit -uD',
    }[shell]
    write(".setup", setup + '\nrp-top() { echo "$*" >>.typed; }\nrp-split() { rp-top "$@"; }\n')
    keyboard, terminal = pty.openpty()
    words = ["bash", "--norc", "-i"] if shell == "bash" else ["zsh", "-fi"]
    environment = os.environ | {"TERM": "vt100", "HOME": os.getcwd()}
    with subprocess.Popen(["setsid", "-c", *words], stdin=terminal, stdout=terminal,
                          stderr=terminal, env=environment) as process:
        os.close(terminal)
        try:
            os.write(keyboard, "\n".join([". ./.setup", *TYPED, "exit\n"]).encode())
            while select.select([keyboard], [], [], 60)[0] and os.read(keyboard, 4096):
                pass
        except OSError:  # The shell has closed its terminal.
            pass
        finally:
            process.kill()
            os.close(keyboard)
    assert [line.rstrip("/") for line in Path(".typed").read_text().splitlines()] == [
        *TYPED.values()]
