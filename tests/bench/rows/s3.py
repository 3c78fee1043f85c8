"""Pushing to and pulling from MinIO, which runs where the only network is loopback."""

import contextlib
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import shell
from bench.inputs import LOGS
from bench.model import Contender, Failure, Input, Row

SMALL = Input("s3-small", "log", "log", 225_000, 5_000, scales="count")
MEGABYTES = 256
URL = "http://127.0.0.1:9000"
KEY_ID, SECRET = "benchkey", "benchsecret"
BUCKET = '"$(cat bucket)"'
PIPELINE = '{"pipeline": [{"file": "collate", "format": "apache", "key": "path"}]}'


@contextlib.contextmanager
def minio(directory: Path) -> Iterator[None]:
    """Meanwhile $S3 is the start of a command that can reach the server, and nothing else."""
    isolated = Path(__file__).resolve().parents[2] / "cloud/isolated"
    serve = "minio server --quiet --address 127.0.0.1:9000 --certs-dir certs data >log 2>&1 & " \
        "curl -sfo /dev/null --retry 30 --retry-all-errors --retry-delay 1 " \
        f"{URL}/minio/health/cluster; echo $?; wait"
    settings = {"MINIO_ROOT_USER": KEY_ID, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    with subprocess.Popen([isolated, "sh", "-c", serve], cwd=directory, stdout=subprocess.PIPE,
                          env={"PATH": os.environ["PATH"]} | settings) as server:
        try:
            if not server.stdout or server.stdout.readline() != b"0\n":
                raise Failure("MinIO did not start")
            user = "" if os.getuid() == 0 else "--user --preserve-credentials"
            os.environ["S3"] = f"nsenter --target {server.pid} --net {user}"
            yield
        finally:
            server.kill()
    shutil.rmtree(directory, ignore_errors=True)


def client(command: str) -> str:
    return (f'$S3 env -i PATH="$PATH" HOME="$PWD" AWS_EC2_METADATA_DISABLED=true '
            f"AWS_REGION=us-east-1 AWS_ACCESS_KEY_ID={KEY_ID} AWS_SECRET_ACCESS_KEY={SECRET} "
            f"{command} >/dev/null")


@dataclass(frozen=True)
class Tool:
    """In its commands, FILES is the local directory and BUCKET the bucket."""

    name: str
    push: str
    pull: str

    def run(self, template: str, files: str) -> str:
        return client(template.replace("FILES", files).replace("BUCKET", BUCKET))

    def contender(self, job: str, data: Input) -> Contender:
        push, pull = self.run(self.push, data.directory), self.run(self.pull, "back")
        create = (f"printf %s {shlex.quote(PIPELINE)} > pipeline.json; "
                  f"echo bench-$RANDOM-$RANDOM > bucket; {client(f'{S5CMD} mb s3://{BUCKET}')}")

        def pulled_back(directory: Path) -> object:
            shell.run(shell.bash(pull), directory)
            return pulled(directory)

        if job == "pull":
            return Contender(self.name, (data,), pull, pulled, f"{create}; {push}",
                             change="rm -rf back stages")
        if job == "idle":
            return Contender(self.name, (data,), push, pulled_back, f"{create}; {push}", change=":")
        return Contender(self.name, (data,), push, pulled_back, create)


def pulled(directory: Path) -> object:
    return {path.name: hashlib.sha256(path.read_bytes()).digest()
            for path in directory.glob("back/*")}


S5CMD = f"s5cmd --endpoint-url {URL}"
RCLONE = (f"rclone copy --transfers 16 --checkers 16 --s3-no-check-bucket --s3-env-auth "
          f"--s3-provider Minio --s3-endpoint {URL} --use-server-modtime --quiet")
OURS = Tool("rp-s3sync", *(f"rp-s3sync {verb} --endpoint-url {URL} --data FILES s3://BUCKET"
                           for verb in ("push", "pull")))
PEERS = {
    Tool("s5cmd", f"{S5CMD} sync FILES/ s3://BUCKET/", f"{S5CMD} sync s3://BUCKET/'*' FILES/"): 1,
    Tool("rclone", f"{RCLONE} FILES :s3:BUCKET", f"{RCLONE} :s3:BUCKET FILES"): 2,
}


def rows(name: str, job: str, data: Input, peers: dict[Tool, int]) -> list[Row]:
    ours = OURS.contender(job, data)
    return [Row(name, ours, peer.contender(job, data), speedup, MEGABYTES, server=minio)
            for peer, speedup in peers.items()]


ROWS = [
    *(row for job in ("push", "pull") for size, data in (("large", LOGS), ("small", SMALL))
      for row in rows(f"s3-{job}-{size}", job, data, PEERS)),
    *rows("s3-push-idle", "idle", SMALL, {next(iter(PEERS)): 2}),
]
