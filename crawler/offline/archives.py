"""The pages in a WARC file, whichever tool wrote it."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from io import SEEK_END, BufferedReader
from typing import Any

from isal import isal_zlib
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

from crawler.addresses.canonical import without_passwords
from crawler.cli.output import Progress
from crawler.fetched import Fetched
from crawler.formats import format_of
from crawler.items import now
from crawler.offline.saved import GZIP_MAGIC, MAX_BYTES, SOURCE, Saved, damaged, read_capped
from crawler.refusals import Refusal, Refused
from crawler.storage.archive import CONTEXT_HEADER
from crawler.visit import Visit

# warcio meets a record that was cut before its address with an AttributeError.
DAMAGE: tuple[Any, ...] = (
    ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError, EOFError, OSError, ValueError, isal_zlib.error,
)  # fmt: skip
BLOCK_BYTES, ZIPPED_BYTES = 1 << 17, 1 << 15


class _Unzipped:
    """Faster than warcio's own unzipping, and also takes a file that was zipped as a whole. Unlike `gzip`, it gives
    all that comes before a cut."""

    def __init__(self, file: BufferedReader) -> None:
        self.file, self.unread = file, b""
        self.member: Any = None

    def read(self, size: int) -> bytes:
        while data := self.unread or self.file.read(ZIPPED_BYTES):
            self.member = self.member or isal_zlib.decompressobj(31)
            plain: bytes = self.member.decompress(data, size)
            self.unread = self.member.unused_data if self.member.eof else self.member.unconsumed_tail
            if self.member.eof:
                self.member = None
            if plain:
                return plain
        return bytes(self.member.decompress(b"", size)) if self.member else b""

    def tell(self) -> int:
        return 0  # warcio asks, for offsets that are of no use here


def pages_in(file: BufferedReader, progress: Progress, skipped: Counter[str], errors: list[str]) -> Iterator[Saved]:
    unzipped = _Unzipped(file) if file.peek(2).startswith(GZIP_MAGIC) else None
    position, is_cut = 0, False
    try:
        for record in ArchiveIterator(unzipped or file, arc2warc=True, block_size=BLOCK_BYTES):
            if not is_capture(record):
                continue
            saved, context = saved_page(record), context_of(record)
            is_cut = _is_cut(record)
            if passed_over := not_for_keeping(context) if context else _no_page(saved):
                skipped[passed_over] += 1
            else:
                yield saved
            if file.seekable():
                progress.advance(file.tell() - position)
                position = file.tell()
        if not unzipped and file.seekable() and file.tell():
            file.seek(-1, SEEK_END)
            is_cut |= file.read() != b"\n"
        if is_cut or (unzipped and unzipped.member and not unzipped.member.eof):
            raise EOFError("it ends in the middle of a record")
    except DAMAGE as error:
        errors.append(f"{file.name} is damaged or no WARC file, and was read only in part: {str(error).strip()[:100]}")


def _is_cut(record: ArcWarcRecord) -> bool:
    while record.raw_stream.read(BLOCK_BYTES):
        pass
    return bool(getattr(record.raw_stream, "limit", 1))


def is_capture(record: ArcWarcRecord) -> bool:
    return record.rec_type in ("response", "resource") and address_of(record).startswith(("http://", "https://"))


def address_of(record: ArcWarcRecord) -> str:
    return without_passwords(record.rec_headers.get_header("WARC-Target-URI") or "")


def context_of(record: ArcWarcRecord) -> dict[str, Any]:
    """What Winnow noted with a capture of its own."""
    return dict(json.loads(record.rec_headers.get_header(CONTEXT_HEADER) or "{}"))


def status_of(record: ArcWarcRecord) -> int:
    code = record.http_headers.get_statuscode() if record.http_headers else ""
    return int(code) if code.isdecimal() else 200


def moment_of(record: ArcWarcRecord) -> datetime:
    try:
        return datetime.fromisoformat(record.rec_headers.get_header("WARC-Date") or "").astimezone(UTC)
    except ValueError:
        return datetime.fromisoformat(now())


def saved_page(record: ArcWarcRecord) -> Saved:
    url, context = address_of(record), context_of(record)
    visit = Visit.from_json(context["visit"]) if context else Visit(SOURCE, url)
    try:
        origin: Fetched | Refusal = _fetched(record, url)
    except Refused as refused:
        origin = refused.refusal
    return Saved(visit, origin, moment_of(record).strftime("%Y-%m-%dT%H:%M:%SZ"), context.get("redirects", []))


def _fetched(record: ArcWarcRecord, url: str) -> Fetched:
    pairs = record.http_headers.headers if record.http_headers else [("content-type", record.content_type or "")]
    headers = {name.lower(): value for name, value in pairs}
    encoding = headers.get("content-encoding", "").strip().lower()
    body = _decompressed(record, encoding) if encoding in ("br", "zstd") else read_capped(record.content_stream())
    if _is_cut(record) or record.rec_headers.get_header("WARC-Truncated"):
        raise damaged("The archive holds only the start of it.")
    return Fetched(url, body, status_of(record), headers)


def _decompressed(record: ArcWarcRecord, encoding: str) -> bytes:
    """warcio lacks zstd, and needs another library for brotli. Scrapy has both, with a cap on size."""
    from scrapy.utils._compression import _unbrotli, _unzstd

    record.http_headers.remove_header("content-encoding")
    packed = read_capped(record.content_stream())
    try:
        return (_unbrotli if encoding == "br" else _unzstd)(packed, max_size=MAX_BYTES)
    except Exception as error:  # each library has errors of its own
        raise damaged(f"Its {encoding} body cannot be unpacked: {error}") from None


def not_for_keeping(context: dict[str, Any]) -> str | None:
    """What one of our own captures is, if the crawl never meant it to be a record."""
    if context.get("as_list"):
        return "lists, whose entries are the awesome spider's to take"
    return (
        "pages that were read for their links alone" if context and "links_only" in context["visit"]["notes"] else None
    )


def _no_page(saved: Saved) -> str | None:
    """A browser's or mirror's archive is mostly things that nobody asked for as pages."""
    fetched = saved.origin
    if not isinstance(fetched, Fetched):
        return None
    if 300 <= fetched.status < 400:
        return "redirects"
    is_asset = format_of(fetched) in ("media", "other") or fetched.url.endswith("/robots.txt")
    return "images, scripts and other responses that are not pages" if is_asset else None
