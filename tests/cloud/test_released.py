"""Today's commands on a mirror of the last release."""

import json
from pathlib import Path

import pytest

import released
from cloud.projects import events, jobs_run, local_result, make, sync
from cloud.store import Store
from project import files_under


@pytest.fixture
def home(store: Store) -> Path:
    """The project whose mirror the store holds."""
    project = released.unpack()
    for key, metadata in json.loads(Path("metadata.json").read_text()).items():
        content = Path("bucket", key).read_bytes()
        store.client.put_object(Bucket=store.name, Key=key, Body=content, Metadata=metadata)
    return project


def test_a_pull_leaves_nothing_to_do(store: Store, home: Path) -> None:
    sync("b", "pull", store.name)
    assert jobs_run(make(Path("b"))) == 0
    for directory in ("data", "out"):
        assert files_under(Path("b", directory)) == files_under(home / directory)
    assert make(Path("b"), "rejects").text == Path("rejects.txt").read_text()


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
