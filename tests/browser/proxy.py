"""A proxy on loopback, between a browser and the site, that a test can make misbehave."""

import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

HANG = "hang"


class Proxy(ThreadingHTTPServer):
    """`rule(path)` gives None to forward a request, `HANG`, a status, or a script to serve."""

    request_queue_size = 128

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = urlsplit(site.url).netloc
        self.origin = f"http://localhost:{self.server_port}"
        self.rule = lambda path: None
        self.requests = []
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(f"{self.command} {self.path}")
        verdict = self.server.rule(self.path)
        # The browser may have given up on the request.
        with suppress(ConnectionError):
            if verdict is None:
                self.forward(body)
            elif verdict == HANG:
                self.server.closed.wait()
            elif isinstance(verdict, bytes):
                self.respond(200, [("Content-Type", "text/javascript")], verdict)
            else:
                status = 200 if self.path == "/portal" else verdict
                headers = [("Content-Type", "text/html"), ("Location", "/portal")]
                self.respond(status, headers, b"<h1>The proxy's page</h1>")

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def forward(self, body):
        with closing(HTTPConnection(self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, dict(self.headers))
            with upstream.getresponse() as response:
                headers = [each for each in response.getheaders() if each[0] != "transfer-encoding"]
                self.respond(response.status, headers, response.read())

    def respond(self, status, headers, body):
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
