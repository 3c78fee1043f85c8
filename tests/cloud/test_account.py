"""Credentials, regions, endpoints and TLS, and the errors that name them."""

import json
import ssl
from pathlib import Path

import pytest

from cloud.projects import counting, sync
from cloud.proxy import Proxy, error
from cloud.servers import KEY_ID, SECRET, client
from cloud.store import Store
from cloud.web import Server
from harness import run, write

KEYS = f"aws_access_key_id = {KEY_ID}\naws_secret_access_key = {SECRET}\n"


@pytest.fixture
def home(store: Store) -> Path:
    return counting("a", bucket=store.name)


@pytest.fixture
def no_keys(store: Store, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")


def regions(proxy: Proxy) -> set[str]:
    return {request.headers["authorization"].split("/")[2] for request in proxy.take("GET", "PUT")}


def test_no_credentials(home: Path, no_keys: None, proxy: Proxy) -> None:
    assert "no credentials" in sync(home, "push", status=1).err
    assert "no profile 'x'" in sync(home, "push", "--profile", "x", status=1).err
    write("home/.aws/config", f"[default]\nrole_arn = arn:aws:iam::1:role/r\n{KEYS}")
    assert "role_arn" in sync(home, "push", status=1).err
    assert proxy.requests == []


def test_profiles(home: Path, no_keys: None, proxy: Proxy, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    write("home/.aws/credentials", f"[default]\n{KEYS}\n# a comment\n[work]\n{KEYS}")
    write(
        "home/.aws/config",
        f"[default]\nregion = eu-west-1\nendpoint_url = {proxy.url}\n"
        "[profile work]\nservices = local\nregion=eu-west-2\n"
        f"[services local]\ns3 =\n  endpoint_url = {proxy.url}/\n",
    )
    sync(home, "push")
    assert regions(proxy) == {"eu-west-1"}
    monkeypatch.setenv("AWS_PROFILE", "work")
    sync(home, "status")
    assert regions(proxy) == {"eu-west-2"}
    monkeypatch.setenv("AWS_REGION", "eu-west-3")
    sync(home, "status")
    assert regions(proxy) == {"eu-west-3"}


def test_a_named_profile_comes_before_the_environment(
    store: Store, proxy: Proxy, monkeypatch: pytest.MonkeyPatch
) -> None:
    home = counting("a", bucket=store.name, credential_profile="work", region="ap-south-1")
    write("home/.aws/credentials", f"[work]\n{KEYS}")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    sync(home, "push")
    assert regions(proxy) == {"ap-south-1"}


def test_credential_process(home: Path, no_keys: None, minio: str, store: Store) -> None:
    keys = client("sts", minio).assume_role(RoleArn="arn:aws:iam::1:role/any", RoleSessionName="it")
    answer = write("keys.json", json.dumps(keys["Credentials"], default=lambda t: t.isoformat()))
    write("home/.aws/config", f"[default]\ncredential_process = cat '{answer.resolve()}'\n")
    sync(home, "push")
    assert "catalog" in store.keys()
    write(answer, '{"SecretAccessKey": "hunter2", oops')
    said = sync(home, "push", status=1).err
    assert "credential_process" in said and "hunter2" not in said


def test_errors_name_the_cause(home: Path, proxy: Proxy, monkeypatch: pytest.MonkeyPatch) -> None:
    assert "no such bucket" in sync(home, "push", "s3://absent", status=1).err
    for status, code in [(301, "PermanentRedirect"), (400, "AuthorizationHeaderMalformed")]:
        proxy.inject(bool, error(status, code, "<Region>eu-north-1</Region>"))
        assert "wrong region: the bucket is in eu-north-1" in sync(home, "push", status=1).err
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    said = sync(home, "push", status=1).err
    assert "denied" in said and "hunter2" not in said
    assert "s3://bucket/prefix" in sync(home, "push", "s3://a/../b", status=2).err
    assert "did you mean 'push'" in sync(home, "psuh", status=2).err


def test_nothing_is_made_public(home: Path, proxy: Proxy) -> None:
    sync(home, "push")
    names = {name for request in proxy.take("PUT") for name in request.headers}
    assert "x-amz-content-sha256" in names
    assert not [name for name in names if "acl" in name or "grant" in name]


def test_tls_is_verified(home: Path, proxy: Proxy, monkeypatch: pytest.MonkeyPatch) -> None:
    run(
        *"openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem".split(),
        *("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"),
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    with Server(proxy.handle, context) as secure:
        assert "cannot trust" in sync(home, "push", "--endpoint-url", secure.url, status=1).err
        assert proxy.requests == []
        monkeypatch.setenv("AWS_CA_BUNDLE", str(Path("cert.pem").resolve()))
        sync(home, "push", "--endpoint-url", secure.url)
        assert proxy.take("PUT")
