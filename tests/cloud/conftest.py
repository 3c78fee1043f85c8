"""Each test gets a new bucket behind the proxy, and an environment that points only there."""

import json
import os
import uuid
from pathlib import Path
from typing import Callable, Iterator

import pytest

from cloud import servers
from cloud.lambda_host import Event, LambdaHost
from cloud.proxy import ALWAYS, Proxy
from cloud.store import Store
from cloud.web import Request, Response, Server

LISTENERS: dict[str, Callable[[Event], None]] = {}  # By bucket.


def on_bucket_events(request: Request) -> Response:
    for record in json.loads(request.body or "{}").get("Records", []):
        LISTENERS.get(record["s3"]["bucket"]["name"], lambda _: None)(record)
    return Response()


@pytest.fixture(autouse=True)
def no_account(scratch: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    servers.require_isolation()
    for name in list(os.environ):
        if name.startswith(("AWS_", "SLURM_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch / "home"))


@pytest.fixture(scope="session")
def minio(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with Server(on_bucket_events) as webhook:
        with servers.minio(tmp_path_factory.mktemp("minio"), webhook.url) as url:
            yield url


@pytest.fixture(scope="session")
def moto(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with servers.moto(tmp_path_factory.mktemp("moto")) as url:
        yield url


@pytest.fixture
def proxy(minio: str) -> Iterator[Proxy]:
    with Proxy(minio) as server:
        yield server


@pytest.fixture
def store(no_account: None, minio: str, proxy: Proxy, monkeypatch: pytest.MonkeyPatch) -> Store:
    monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", servers.KEY_ID)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", servers.SECRET)
    return Store(minio, f"b-{uuid.uuid4().hex}")


@pytest.fixture
def host(
    store: Store,
    proxy: Proxy,
    moto: str,
    tmp_path_factory: pytest.TempPathFactory,
    monkeypatch: pytest.MonkeyPatch,
) -> Iterator[LambdaHost]:
    with LambdaHost(moto, proxy.upstream, proxy.url, tmp_path_factory.mktemp("packages")) as server:
        server.clients["s3"].create_bucket(Bucket=store.name)
        proxy.inject(lambda r: "notification" in r.query, server.notification_call, ALWAYS)
        LISTENERS[store.name] = server.bucket_event
        store.send_events()
        monkeypatch.setenv("AWS_ENDPOINT_URL_LAMBDA", server.url)
        monkeypatch.setenv("AWS_ENDPOINT_URL_IAM", moto)
        yield server
        assert [error for f in server.functions.values() for error in f.errors] == []
