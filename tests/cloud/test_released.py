"""Today's commands on a mirror of the last release."""

import json
from pathlib import Path

import pytest

import released
from cloud.projects import events, jobs_run, local_result, make, sync
from cloud.store import Store
from project import files_under


def load(store: Store, name: str) -> Path:
    """Puts an archive's mirror in the store, and returns its project."""
    project = released.unpack(name)
    for key, metadata in json.loads(Path("metadata.json").read_text()).items():
        content = Path("bucket", key).read_bytes()
        store.client.put_object(Bucket=store.name, Key=key, Body=content, Metadata=metadata)
    return project


@pytest.fixture
def home(store: Store) -> Path:
    return load(store, "0.1.0")


def test_a_pull_leaves_nothing_to_do(store: Store) -> None:
    home = load(store, "0.1.0-strict")
    sync("b", "pull", store.name)
    assert jobs_run(make(Path("b"))) == 0
    assert files_under(Path("b/out")) == files_under(home / "out")


def test_a_pull_gives_every_file(store: Store, home: Path) -> None:
    assert f"{released.JOBS} jobs" in sync("b", "pull", store.name).text
    assert files_under(Path("b/data")) == files_under(home / "data")
    for pattern in ("[0-9]*/*/*/*", "*/*/*.rejects"):
        for path in (home / "stages").glob(pattern):
            assert Path("b", path.relative_to(home)).read_bytes() == path.read_bytes()
    assert "none damaged" in make(Path("b"), "verify").text
    make(Path("b"))
    assert files_under(Path("b/out")) == files_under(home / "out")


def test_the_mirror_is_whole_and_up_to_date(store: Store, home: Path) -> None:
    assert "nothing to push or pull" in sync(home, "status", store.name).text
    sync(home, "push", "--verify", store.name)
    assert {key: store.get(key) for key in store.keys()} == files_under(Path("bucket"))


def test_a_push_adds_to_it(store: Store, home: Path) -> None:
    events(home, files=1, records=20)
    make(home)
    sync(home, "push", store.name)
    sync("b", "pull", store.name)
    assert jobs_run(make(Path("b"))) == 0
    assert files_under(Path("b/out")) == local_result(home)
