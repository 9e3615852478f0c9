"""One saved page, from its bytes to a judged candidate."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from crawler.fetched import Fetched
from crawler.items import Candidate, now
from crawler.options import Options
from crawler.reading import read
from crawler.refusals import Refusal, Refused
from crawler.stages import STAGES
from crawler.visit import Source, Visit

SOURCE = Source("extract")
# A page saved with its images inside can be several times the largest download.
MAX_BYTES = 100 * 1024 * 1024
GZIP_MAGIC = b"\x1f\x8b"
TYPES = {".md": "text/markdown", ".markdown": "text/markdown", ".rst": "text/x-rst", ".txt": "text/plain"}
MHTML_STARTS = (b"From: <Saved by", b'From: "Saved by', b"MIME-Version:")


@dataclass(slots=True)
class Saved:
    """A file's bytes are left to the worker to read."""

    visit: Visit
    origin: Fetched | Path | Refusal
    fetched_at: str = field(default_factory=now)
    redirects: list[str] = field(default_factory=list)
    raw: dict[str, Any] | None = None

    @classmethod
    def of_file(cls, path: Path, url: str | None) -> "Saved":
        saved_at = datetime.fromtimestamp(min(path.stat().st_mtime, datetime.now().timestamp()), UTC)
        return cls(Visit(SOURCE, url or path.absolute().as_uri()), path, saved_at.strftime("%Y-%m-%dT%H:%M:%SZ"))

    @classmethod
    def of_stream(cls, stream: IO[bytes], url: str | None) -> "Saved":
        try:
            body = read_capped(stream)
        except Refused as refused:
            return cls(Visit(SOURCE, url or "file:stdin"), refused.refusal)
        # With no name of its own, a page's id comes from its bytes.
        url = url or f"file:stdin/{hashlib.sha256(body).hexdigest()[:12]}"
        return cls(Visit(SOURCE, url), _unpacked(url, body))


def damaged(detail: str) -> Refused:
    refused = Refused("unreadable", detail)
    refused.refusal.hint = "Check the file, or save the page again."
    return refused


def read_capped(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(1 << 20):
        if (size := size + len(piece)) > MAX_BYTES:
            raise Refused("too_large", f"It is larger than {MAX_BYTES >> 20} MB, the limit for a saved page.")
        pieces.append(piece)
    return b"".join(pieces)


def _read_file(path: Path, url: str) -> Fetched:
    try:
        with path.open("rb") as file:
            body = read_capped(file)
        if body.startswith(GZIP_MAGIC):
            body = read_capped(gzip.GzipFile(fileobj=BytesIO(body)))
    except (OSError, EOFError, zlib.error) as error:
        raise damaged(f"It cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    return _unpacked(url, body, TYPES.get(Path(path.name.lower().removesuffix(".gz")).suffix))


def _unpacked(url: str, body: bytes, content_type: str | None = None) -> Fetched:
    """A browser's single-file save is a mail message, whose first HTML part is the page."""
    if body.startswith(MHTML_STARTS):
        from email import message_from_bytes

        for part in message_from_bytes(body).walk():
            if part.get_content_type() == "text/html" and isinstance(html := part.get_payload(decode=True), bytes):
                location = str(part["Content-Location"] or "")
                is_better = url.startswith("file:") and location.startswith(("http://", "https://"))
                return Fetched(
                    location if is_better else url, html, headers={"content-type": str(part["Content-Type"])}
                )
    return Fetched(url, body, headers={"content-type": content_type} if content_type else {})


def judge(saved: Saved, options: Options) -> Candidate:
    """The candidate after every stage. Whatever goes wrong with a page is its refusal."""
    try:
        if isinstance(saved.origin, Refusal):
            return _refused(saved, saved.origin)
        fetched = _read_file(saved.origin, saved.visit.url) if isinstance(saved.origin, Path) else saved.origin
        page = read(fetched, options)
        candidate = Candidate.of_page(saved.visit, fetched, page)
        for stage in STAGES:
            candidate.apply(stage, options)
    except Refused as error:
        return _refused(saved, error.refusal)
    except Exception as error:
        return _refused(saved, Refusal("unreadable", f"Reading it failed: {type(error).__name__}: {error}"))
    return _placed(candidate, saved)


def _refused(saved: Saved, refusal: Refusal) -> Candidate:
    return _placed(Candidate.refused(saved.visit, refusal), saved)


def _placed(candidate: Candidate, saved: Saved) -> Candidate:
    candidate.fetched_at, candidate.redirects, candidate.raw = saved.fetched_at, saved.redirects, saved.raw
    return candidate
