"""Inputs that cannot be read."""

import os
from pathlib import Path
from typing import Callable

import pytest

from events import COUNT, counts, write_events
from harness import Ran, run
from project import Project
from stress.faults import RIGHT, Faults, assert_no_temporary_files, tree


def unprivileged(*words: str) -> Ran:
    """Root gives up its right to ignore permissions."""
    rights = "-dac_override,-dac_read_search"
    drop = ["setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}"] * (os.getuid() == 0)
    return run(*drop, *words, status=None)


# The fault, its path, its mode or what it is a link to, and the reason in the message.
OBSTACLES: list[tuple[str, str, int | str, str]] = [
    ("unreadable input", "data/b/0000.jsonl", 0, "Permission denied"),
    ("unreadable input", "data/b", 0, "Permission denied"),
    ("unreadable input", "data/b", 0o444, "Permission denied"),
    ("unreadable input", "data", 0o111, "Permission denied"),
    ("symbolic link", "data/c", "c", "Too many levels of symbolic links"),
    ("symbolic link", "data/b/0000.jsonl", "0000.jsonl", "Too many levels of symbolic links"),
    ("symbolic link", "data/b/0000.jsonl", "..", "leads back"),
    ("symbolic link", "data/b/0000.jsonl", "nothing", "No such file"),
]


def obstruct(path: Path, how: int | str) -> Callable[[], object]:
    """Returns what repairs it."""
    if isinstance(how, int):
        path.chmod(how)
        return lambda: path.chmod(0o755)
    path.unlink(missing_ok=True)
    path.symlink_to(how)
    return path.unlink


@pytest.mark.parametrize("data", ["data", "data/*/*.jsonl", "data/*/0000.jsonl"])
@pytest.mark.parametrize("obstacle", OBSTACLES, ids=str)
def test_make(data: str, obstacle: tuple[str, str, int | str, str], faults: Faults) -> None:
    fault, path, how, reason = obstacle
    for name in "ab":
        write_events(1, 20 + ord(name), f"data/{name}")
    project = Project([COUNT], data=data)
    project.make()
    earlier = project.result()
    repair = obstruct(Path(path), how)
    ran = unprivileged(*project.command())
    repair()
    assert not faults.judge(fault, ran, f"rp-gen: {path}.*{reason}")
    assert project.result() == earlier
    project.make()
    assert project.records() == counts()


@pytest.mark.parametrize("obstacle", OBSTACLES, ids=str)
def test_a_filter(obstacle: tuple[str, str, int | str, str], faults: Faults) -> None:
    fault, path, how, reason = obstacle
    write_events(1, directory="data/b")
    repair = obstruct(Path(path), how)
    name = "data/b/0000.jsonl" if path == "data/b" else path
    ran = unprivileged("rp-collate", "-k", "k", "-o", "out.jsonl", name)
    repair()
    assert not faults.judge(fault, ran, f"rp-collate: {name}: ({reason}|.*directory)")
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize("data", ["data", "data/*/*.jsonl", "data/*/0000.jsonl"])
def test_an_excluded_directory_may_be_unreadable(data: str, faults: Faults) -> None:
    write_events(1, directory="data/a")
    for name in ("data/private", "data/lost+found"):
        os.mkdir(name, 0)
    project = Project([COUNT], data=data, exclude="private")
    assert unprivileged(*project.command()).status == 0
    assert project.records() == counts("data/a")
    faults.note("unreadable input", RIGHT)


def test_a_read_only_directory_of_an_application_is_removed() -> None:
    write_events(1)
    command = "mkdir -p a/b && touch a/b/c && chmod 0 a/b && chmod 555 a . && cat"
    assert unprivileged("rp-apply", "-c", command, "data/0000.jsonl").status == 0
    assert_no_temporary_files()
    project = Project([{"file": "application", "command": command}])
    assert unprivileged(*project.command()).status == 0
    assert not [name for name in tree() if "scratch" in name]
