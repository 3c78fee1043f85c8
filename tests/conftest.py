"""Every test runs in an empty directory of its own, with the built commands on PATH."""

import os
from pathlib import Path

import pytest

from harness import BIN, SANITIZED


def pytest_runtest_setup(item: pytest.Item) -> None:
    if SANITIZED and (marker := item.get_closest_marker("no_sanitizer")):
        pytest.skip(marker.args[0])


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    directory = tmp_path_factory.mktemp("test")
    monkeypatch.chdir(directory)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("spill")))
    return directory
