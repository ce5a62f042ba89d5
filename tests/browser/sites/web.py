"""A stand-in for the web: a loopback proxy that serves mock sites over HTTPS, and forwards nothing.

Playwright's own routing can neither stream a body nor drive Firefox. This has the part of its interface
that the mocks use.
"""

import json as jsonlib
import ssl
import sys
import threading
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import trustme

CORS = {"access-control-allow-origin": "*", "access-control-expose-headers": "*"}


class Route(BaseHTTPRequestHandler):
    """One request: first the proxy's CONNECT, then whatever comes through the tunnel."""

    disable_nagle_algorithm = True

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Route(tunnel, self.client_address, self.server)

    def do_GET(self):
        url = f"https://{self.headers['host']}{self.path}"
        self.query = dict(parse_qsl(urlsplit(self.path).query))
        post_data = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        self.request = SimpleNamespace(url=url, post_data=post_data)
        for pattern, handler in reversed(self.server.routes):
            if fnmatchcase(url, pattern):
                return handler(self)
        return self.fulfill(status=404)

    do_POST = do_GET

    def fulfill(self, *, status=200, body=b"", json=None, path=None, content_type=None, headers=None):
        """Answer. A `body` that is an iterator is streamed, a piece at a time."""
        if json is not None:
            body, content_type = jsonlib.dumps(json), "application/json"
        if path:
            body = Path(path).read_bytes()
        self.send_response(status)
        for name, value in {**CORS, "content-type": content_type, **(headers or {})}.items():
            if value:
                self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, str | bytes) else body:
            self.wfile.write(piece.encode() if isinstance(piece, str) else piece)

    def log_message(self, *_):
        pass


class Web(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Route)
        self.routes = []
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        trustme.CA().issue_cert("mock.invalid").configure_cert(self.tls)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def chromium_arguments(self):
        return [f"--proxy-server=127.0.0.1:{self.server_port}", "--ignore-certificate-errors"]

    def route(self, pattern, handler):
        self.routes.append((pattern, handler))

    def handle_error(self, request, client_address):
        """A browser hangs up on connections that it opened on spec. Any other fault is a mock's."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)
