"""What moto lacks of Lambda: it runs the deployed packages, and feeds them the bucket's events.

Every other call goes on to moto. Functions get MinIO credentials that carry the role's real policy.
"""

import io
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
import urllib.parse
import uuid
import zipfile
from pathlib import Path
from typing import Any, Callable

from cloud.servers import REGION, client
from cloud.web import Request, Response, Server, relay

INSTANCES = 2  # Of each function.
Event = dict[str, Any]


class Instance:
    """One process of a function, with the Runtime API that it talks to."""

    def __init__(self, function: "Function") -> None:
        self.function = function
        self.api = Server(self.answer)
        self.stopped = False
        environment = function.environment | {
            "AWS_LAMBDA_RUNTIME_API": self.api.address,
            "TMPDIR": tempfile.mkdtemp(dir=function.root.parent),
        }
        environment |= {k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")}
        self.process = subprocess.Popen(
            function.root / "bootstrap", cwd=function.root, env=environment, start_new_session=True
        )

    def answer(self, request: Request) -> Response:
        if request.path != "/2018-06-01/runtime/invocation/next":
            if request.path.endswith("/error"):
                self.function.errors.append(request.body.decode())
            self.function.events.task_done()
            return Response(202)
        while not self.stopped:
            try:
                event = self.function.events.get(timeout=0.2)
            except queue.Empty:
                continue
            deadline = int(1000 * (time.time() + self.function.timeout))
            headers = {"Lambda-Runtime-Aws-Request-Id": str(uuid.uuid4())}
            headers["Lambda-Runtime-Deadline-Ms"] = str(deadline)
            return Response(200, json.dumps(event).encode(), headers)
        return Response(500, cut_at=0)

    def stop(self) -> None:
        self.stopped = True
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.api.server_close()


class Function:
    def __init__(self, root: Path, environment: dict[str, str], timeout: int) -> None:
        self.root = root
        self.environment = environment | {"LAMBDA_TASK_ROOT": str(root)}
        self.timeout = timeout
        self.events: queue.Queue[Event] = queue.Queue()
        self.errors: list[str] = []
        self.instances: list[Instance] = []

    def enqueue(self, event: Event) -> None:
        self.events.put(event)
        if len(self.instances) < min(INSTANCES, self.events.unfinished_tasks):
            self.instances.append(Instance(self))


class LambdaHost(Server):
    def __init__(self, moto: str, minio: str, s3_endpoint: str, directory: Path) -> None:
        super().__init__(self.handle)
        self.moto, self.minio, self.s3_endpoint = moto, minio, s3_endpoint
        self.directory = directory
        self.clients = {name: client(name, moto) for name in ("s3", "iam", "lambda")}
        self.store = client("s3", minio)
        self.lock = threading.RLock()
        self.functions: dict[str, Function] = {}
        self.roots: dict[str, Path] = {}  # By function.
        self.triggers: list[tuple[str, str, str]] = []  # Prefix, suffix and function.
        self.may_recurse: set[str] = set()
        self.delivered: list[tuple[str, Event]] = []
        self.copies: Callable[[Event], int] = lambda _: 1  # How often an event arrives.

    def handle(self, request: Request) -> Response:
        steps = request.path.split("/")
        if steps[-1] == "invocations":
            assert request.headers["x-amz-invocation-type"] == "Event"
            if steps[3] not in self.roots:
                return Response(404, b'{"Message": "Function not found"}')
            self.deliver(steps[3], json.loads(request.body))
            return Response(202)
        if steps[-1] == "recursion-config":
            if json.loads(request.body) == {"RecursiveLoop": "Allow"}:
                self.may_recurse.add(steps[3])
            return Response(200, request.body)
        if request.method != "GET" and steps[-1] in ("functions", "code"):
            body = json.loads(request.body)
            self.unpack(body.get("FunctionName") or steps[3], body.get("Code", body))
        return relay(request, self.moto)

    def unpack(self, name: str, code: dict[str, str]) -> None:
        place = {"Bucket": code["S3Bucket"], "Key": code["S3Key"]}
        root = self.directory / self.store.head_object(**place)["ETag"].strip('"')
        if not root.exists():
            package = self.store.get_object(**place)["Body"].read()
            self.clients["s3"].put_object(**place, Body=package)
            with zipfile.ZipFile(io.BytesIO(package)) as archive:
                for member in archive.infolist():
                    os.chmod(archive.extract(member, root), member.external_attr >> 16)
        self.roots[name] = root
        self.retire(name)

    def notification_call(self, request: Request) -> Response:
        """MinIO knows no Lambda, so moto keeps the bucket's notification configuration."""
        response = relay(request, self.moto)
        if request.method == "GET" and b"<Id>" not in response.body:
            response.body = b"<NotificationConfiguration/>"  # moto does not send S3's empty one.
        bucket = request.path.split("/")[1]
        stored = self.clients["s3"].get_bucket_notification_configuration(Bucket=bucket)
        self.triggers = []
        for trigger in stored.get("LambdaFunctionConfigurations", []):
            rules = trigger.get("Filter", {}).get("Key", {}).get("FilterRules", [])
            values = {rule["Name"]: urllib.parse.unquote_plus(rule["Value"]) for rule in rules}
            name = trigger["LambdaFunctionArn"].split(":")[-1]
            self.triggers.append((values.get("prefix", ""), values.get("suffix", ""), name))
        return response

    def bucket_event(self, record: Event) -> None:
        key = urllib.parse.unquote_plus(record["s3"]["object"]["key"])
        for prefix, suffix, name in self.triggers:
            if key.startswith(prefix) and key.endswith(suffix) and name in self.roots:
                self.deliver(name, {"Records": [record]})

    def deliver(self, name: str, event: Event) -> None:
        with self.lock:
            if name not in self.functions:
                self.functions[name] = self.start(name)
            for _ in range(self.copies(event)):
                self.delivered.append((name, event))
                self.functions[name].enqueue(event)

    def start(self, name: str) -> Function:
        settings = self.clients["lambda"].get_function_configuration(FunctionName=name)
        role = settings["Role"].split("/")[-1]
        policy = self.clients["iam"].get_role_policy(RoleName=role, PolicyName="ripplemake")
        document = policy["PolicyDocument"]
        document["Statement"] = [s for s in document["Statement"] if "s3:" in s["Action"][0]]
        keys = client("sts", self.minio).assume_role(
            RoleArn=settings["Role"], RoleSessionName="test", Policy=json.dumps(document)
        )["Credentials"]
        environment = settings["Environment"]["Variables"] | {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "AWS_REGION": REGION,
            "AWS_LAMBDA_FUNCTION_NAME": name,
            "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
            "AWS_SESSION_TOKEN": keys["SessionToken"],
            "AWS_ENDPOINT_URL_S3": self.s3_endpoint,
            "AWS_ENDPOINT_URL_LAMBDA": self.url,
        }
        return Function(self.roots[name], environment, settings["Timeout"])

    def idle(self) -> bool:
        return not any(function.events.unfinished_tasks for function in self.functions.values())

    def retire(self, name: str) -> None:
        with self.lock:
            function = self.functions.pop(name, None)
        for instance in function.instances if function else []:
            instance.stop()

    def server_close(self) -> None:
        self.triggers = []
        self.roots.clear()
        for name in list(self.functions):
            self.retire(name)
        super().server_close()
