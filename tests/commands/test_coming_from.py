"""The other tools' commands in docs/coming-from.md give the records that ours do."""

import re
import shutil

import pytest

from harness import ROOT, shell

PAGE = (ROOT / "docs/coming-from.md").read_text()


@pytest.fixture(autouse=True)
def samples(scratch: object) -> None:
    shutil.copytree(ROOT / "tests/samples", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("group", re.findall(r"^```sh\n(.*?)^```", PAGE, re.M | re.S))
def test_a_group_agrees(group: str) -> None:
    *theirs, ours = (shell(command).records for command in group.splitlines())
    assert ours and theirs and theirs == [ours] * len(theirs)


def test_our_commands_in_the_tables_run() -> None:
    commands = re.findall(r"^\|.*\| `(rp-[^`]*)`", PAGE, re.M)
    assert commands
    for command in commands:
        assert shell(f"{command} events.jsonl").out
