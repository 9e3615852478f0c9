"""A loopback site for the crawl benchmarks, and Winnow's command line for it."""

import json
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.processes import WINNOW

NO_DELAY = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=False")
INDEX_SIZE = 50


@contextmanager
def serving(body_at: Callable[[str], bytes | None]) -> Iterator[str]:
    """Yields the server's origin. Replies carry an ETag."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            body = body_at(self.path)
            tag = f'"{zlib.crc32(body or b"")}"'
            status = 404 if body is None else 304 if self.headers["If-None-Match"] == tag else 200
            body = body if body and status == 200 else b""
            self.send_response(status)
            self.send_header("Content-Type", "text/plain" if self.path.endswith(".md") else "text/html")
            self.send_header("ETag", tag)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def section(count: int, article: Callable[[int], bytes]) -> Callable[[str], bytes | None]:
    """/harbour/ and its later pages list the articles /harbour/story-N."""

    def body_at(path: str) -> bytes | None:
        name, _, number = path.removeprefix("/harbour/").partition("-")
        if path == "/harbour/" or (name == "page" and number.isdigit()):
            return _index(int(number or 0), count)
        return article(int(number)) if name == "story" and number.isdigit() and int(number) < count else None

    return body_at


def _index(page: int, count: int) -> bytes:
    cards = "".join(
        f'<article><h2><a href="/harbour/story-{number}">The story with the number {number}</a></h2>'
        "<p>A teaser...</p></article>"
        for number in range(page * INDEX_SIZE, min(count, (page + 1) * INDEX_SIZE))
    )
    later = "".join(
        f'<a href="/harbour/page-{each}">{each}</a>' for each in range(page + 1, page + 6) if each * INDEX_SIZE < count
    )
    return f"<html><title>Stories</title><body><main><h1>Stories</h1>{cards}<nav>{later}</nav></main>".encode()


def crawl_words(spider: str, url: str, *more: str) -> tuple[str, ...]:
    return (*WINNOW, "crawl", spider, "-a", f"url={url}", "-o", "out.jsonl", *NO_DELAY, *more)


def last_counts(folder: Path) -> str:
    summary = json.loads(max(folder.glob("winnow-data/runs/*.json")).read_bytes())
    return ", ".join(f"{count} {name}" for name, count in summary["counts"].items() if count)
