"""An HTTP server on loopback that also poses as any HTTPS host. It opens no connection for a client."""

import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from moto.core.request import Request
from werkzeug.serving import DechunkedInput

from ..certificates import Certificates
from ..sandbox import PROXY_PORT
from .wire import Response

OWN_HEADERS = {"connection", "content-length", "date", "server", "transfer-encoding"}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer: Callable[[Request], Response], certificates: Certificates) -> None:
        super().__init__(("127.0.0.1", PROXY_PORT), Handler)
        self.answer = answer
        self.certificates = certificates

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def handle(self) -> None:
        # A controller that is stopped drops its connections.
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """The journal logs the calls."""

    def do_CONNECT(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.request = self.server.certificates.server_context(self.path.rpartition(":")[0]).wrap_socket(self.request, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self) -> None:
        url = urlsplit(self.path)._replace(scheme="http", netloc=self.headers["Host"]).geturl()
        response = self.server.answer(Request.from_primitives(self.command, url, self.headers, self._body()))
        self.send_response(response.status)
        for name, value in response.headers.items():
            if name.lower() not in OWN_HEADERS:
                self.send_header(name, value)
        self.send_header("Content-Length", response.headers.get("Content-Length", str(len(response.body))))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    do_DELETE = do_HEAD = do_PATCH = do_POST = do_PUT = do_GET

    def _body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") == "chunked":
            return DechunkedInput(self.rfile).read()
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionError("The client left in the middle of a request.")
        return body
