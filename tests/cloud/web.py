"""A small HTTP server for the proxy and the Lambda host, and relaying to the real servers."""

import http.client
import http.server
import ssl
import threading
import urllib.parse
from dataclasses import dataclass, field
from typing import Callable


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # Names are in lower case.
    body: bytes

    @property
    def path(self) -> str:
        return urllib.parse.unquote(self.target.partition("?")[0])

    @property
    def query(self) -> dict[str, str]:
        return dict(urllib.parse.parse_qsl(self.target.partition("?")[2], keep_blank_values=True))


@dataclass
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    cut_at: int | None = None  # The connection closes after this many bytes of the body.


def relay(request: Request, url: str) -> Response:
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    headers = {name: value for name, value in request.headers.items() if name != "expect"}
    connection.request(request.method, request.target, request.body, headers)
    answer = connection.getresponse()
    kept = {name.lower(): value for name, value in answer.getheaders()}
    kept.pop("transfer-encoding", None)
    kept.pop("connection", None)
    if request.method != "HEAD":
        kept.pop("content-length", None)
    response = Response(answer.status, answer.read(), kept)
    connection.close()
    return response


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def serve(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        response = self.server.answer(Request(self.command, self.path, headers, body))
        self.send_response_only(response.status)
        for name, value in ({"content-length": str(len(response.body))} | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body[: response.cut_at])
        self.close_connection = response.cut_at is not None

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False

    def __init__(
        self, answer: Callable[[Request], Response], tls: ssl.SSLContext | None = None
    ) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
