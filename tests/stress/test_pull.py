"""A pull from S3 whose disk fills, or that is stopped, against a bucket kept in memory."""

import hashlib
import os
import shutil
import signal
from pathlib import Path
from typing import Iterator

import pytest

from cloud.web import Request, Response, Server
from harness import run
from project import files_under
from stress.faults import STOPPED, Faults, tree
from stress.pipelines import Subject
from stress.trap import NEVER, Trap

PULL = ["env", "-C", "project", "rp-s3sync", "pull", "bucket"]


@pytest.fixture(autouse=True)
def bucket(scratch: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    objects: dict[str, bytes] = {}

    def answer(request: Request) -> Response:
        if request.path.strip("/") == "bucket":
            return Response(body=b"<ListBucketResult><IsTruncated>false</IsTruncated>"
                                 b"</ListBucketResult>")
        if request.method == "PUT":
            objects[request.path] = request.body
        body = objects.get(request.path)
        if body is None:
            return Response(404, b"<Error><Code>NoSuchKey</Code></Error>")
        etag = {"etag": f'"{hashlib.md5(body).hexdigest()}"'}
        return Response(200, b"" if request.method == "PUT" else body, etag)

    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with Server(answer) as server:
        for name, value in {"ENDPOINT_URL": server.url, "ACCESS_KEY_ID": "test", "REGION": "test",
                            "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        monkeypatch.setenv("HOME", str(scratch / "home"))
        yield


def test_pull(faults: Faults) -> None:
    subject = Subject("group", faults.dice, files=2)
    run(*subject.command)
    run("env", "-C", "project", "rp-s3sync", "push", "bucket")
    data = files_under(subject.root / "data")

    def forget() -> None:
        for name in ("data", "stages", "out"):
            shutil.rmtree(subject.root / name, ignore_errors=True)

    forget()
    trap = Trap()
    assert trap.fill(PULL, NEVER).status == 0
    files = tree(subject.root)
    for call in faults.some(range(1, trap.calls + 1)):
        for stop in (None, faults.dice.choice([signal.SIGKILL, signal.SIGINT])):
            forget()
            if stop is None:
                faults.judge("full disk: S3 pull", trap.fill(PULL, call), "No space left")
            elif trap.pause(PULL, call, lambda _, waiting: os.kill(waiting, stop or 0)).status:
                faults.note(f"{stop.name}: S3 pull", STOPPED)
            run(*PULL)
            assert not tree(subject.root) - files
            assert files_under(subject.root / "data") == data
            assert run(*subject.command).out.startswith(b"0 jobs run")
            subject.assert_right()
