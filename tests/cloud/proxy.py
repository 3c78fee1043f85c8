"""Stands between a command and MinIO: notes every request, and injects faults."""

import threading
from dataclasses import dataclass
from typing import Callable

from cloud.web import Request, Response, Server, relay

Test = Callable[[Request], object]
Fault = Callable[[Request], Response]
ALWAYS = 1 << 30


def error(status: int, code: str, more: str = "") -> Fault:
    body = f"<Error><Code>{code}</Code><Message>injected</Message>{more}</Error>"
    return lambda _: Response(status, body.encode())


@dataclass
class Rule:
    applies: Test
    fault: Fault
    left: int


class Proxy(Server):
    def __init__(self, upstream: str) -> None:
        super().__init__(self.handle)
        self.upstream = upstream
        self.requests: list[Request] = []
        self.rules: list[Rule] = []
        self.lock = threading.Lock()

    def inject(self, applies: Test, fault: Fault, times: int = 1) -> Rule:
        self.rules.append(Rule(applies, fault, times))
        return self.rules[-1]

    def forward(self, request: Request) -> Response:
        return relay(request, self.upstream)

    def handle(self, request: Request) -> Response:
        with self.lock:
            self.requests.append(request)
            rule = next((rule for rule in self.rules if rule.left and rule.applies(request)), None)
            if rule:
                rule.left -= 1
        # AWS demands this header, and MinIO does not.
        if "x-amz-content-sha256" not in request.headers:
            return error(400, "InvalidRequest")(request)
        return rule.fault(request) if rule else self.forward(request)

    def take(self, *methods: str) -> list[Request]:
        """The requests of these methods since the last call."""
        with self.lock:
            requests, self.requests = self.requests, []
        return [request for request in requests if request.method in methods]
