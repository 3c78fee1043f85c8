"""Starting MinIO and moto on loopback, and a client of theirs that is not ours."""

import contextlib
import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import Any, Iterator

import botocore.config  # type: ignore
import botocore.session  # type: ignore

from harness import BIN
from waiting import until

KEY_ID = "testkey"
SECRET = "testsecret123"
REGION = "us-east-1"


def program(name: str) -> str:
    """The copy that `make` installed, else the one on PATH."""
    return shutil.which(name, path=BIN.parent / "conda/bin") or name


def require_isolation() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("run this through tests/cloud/isolated, as `make test-cloud` does")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def answers(url: str) -> bool:
    return subprocess.run(["curl", "-sfo", os.devnull, url]).returncode == 0


@contextlib.contextmanager
def daemon(log: Path, *words: object, **environment: str) -> Iterator[None]:
    require_isolation()
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(word) for word in words],
            env=os.environ | environment,
            stdout=output,
            stderr=output,
        )
    try:
        yield
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def minio(directory: Path, webhook: str = "") -> Iterator[str]:
    """Yields its URL. Buckets can send their events to `webhook` as arn:minio:sqs::RP:webhook."""
    address = f"127.0.0.1:{free_port()}"
    with daemon(
        directory / "minio.log",
        *(program("minio"), "server", "--quiet", "--address", address),
        *("--certs-dir", directory / "certs", directory / "data"),
        MINIO_ROOT_USER=KEY_ID,
        MINIO_ROOT_PASSWORD=SECRET,
        MINIO_UPDATE="off",
        MINIO_BROWSER="off",
        MINIO_CALLHOME_ENABLE="off",
        MINIO_NOTIFY_WEBHOOK_ENABLE_RP="on" if webhook else "off",
        MINIO_NOTIFY_WEBHOOK_ENDPOINT_RP=webhook,
    ):
        until(lambda: answers(f"http://{address}/minio/health/cluster"))
        yield f"http://{address}"


@contextlib.contextmanager
def moto(directory: Path) -> Iterator[str]:
    port = free_port()
    with daemon(directory / "moto.log", program("moto_server"), "-H", "127.0.0.1", "-p", port):
        until(lambda: answers(f"http://127.0.0.1:{port}/moto-api/data.json"))
        yield f"http://127.0.0.1:{port}"


SESSION = botocore.session.Session()


def client(service: str, url: str) -> Any:
    return SESSION.create_client(
        service,
        region_name=REGION,
        endpoint_url=url,
        aws_access_key_id=KEY_ID,
        aws_secret_access_key=SECRET,
        config=botocore.config.Config(s3={"addressing_style": "path"}),
    )
