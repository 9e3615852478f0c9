"""A loopback web server whose pages a test sets and changes."""

import hashlib
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: object = ""  # text, bytes, or a list or dict for JSON
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def redirect(location, status=301):
    return Reply("", status, headers={"Location": location})


@dataclass
class Hit:
    target: str
    path: str
    query: dict
    headers: object
    time: float
    status: int = 0


class Server:
    """`server["/path"] = page`, where a page is a body, a Reply, or a function from a Hit to either."""

    def __init__(self, host="127.0.0.1", etags=True, tls=None):
        self.pages = {}
        self.fallback = Reply("<title>Not found</title><h1>Not found</h1>", 404)
        self.hits = []
        self.etags = etags
        self.http = ThreadingHTTPServer((host, 0), Handler)
        self.http.owner = self
        self.http.handle_error = lambda *args: None  # tests kill clients
        self.http.socket.listen(128)
        if tls:
            self.http.socket = tls.wrap_socket(self.http.socket, server_side=True)
        self.port = self.http.server_port
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, page):
        self.pages[path] = page

    def __delitem__(self, path):
        del self.pages[path]

    def url(self, path="/"):
        return self.origin + path

    def asked(self, prefix="/"):
        return [hit for hit in self.hits if hit.target.startswith(prefix)]

    def reply_to(self, hit):
        page = self.pages.get(hit.target, self.pages.get(hit.path, self.fallback))
        page = page(hit) if callable(page) else page
        return page if isinstance(page, Reply) else Reply(page)

    def stop(self):
        self.http.shutdown()
        self.http.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, parts = self.server.owner, urlsplit(self.path)
        hit = Hit(self.path, parts.path, dict(parse_qsl(parts.query)), self.headers, time.monotonic())
        server.hits.append(hit)
        reply = server.reply_to(hit)
        body, hit.status, headers = reply.body, reply.status, {"Content-Type": reply.type} | reply.headers
        if isinstance(body, list | dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        if server.etags and reply.status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                body, hit.status = b"", 304
        self.send_response(hit.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *args):
        pass
