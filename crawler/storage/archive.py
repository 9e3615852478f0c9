"""Pages as WARC records, each its own gzip member so that it can be read from its offset."""

import json
import re
from http import HTTPStatus
from io import BytesIO
from pathlib import Path

from isal import igzip, isal_zlib
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.addresses.canonical import without_passwords
from crawler.fetched import Fetched
from crawler.visit import Visit

# Holds what a re-extraction needs and HTTP does not say: the visit, and whether it was read as a list.
CONTEXT_HEADER = "Winnow-Context"
SECRET_HEADERS = re.compile(r"cookie|authorization|authentication|token|api-?key|session|secret")
# The body is stored decoded, so these would no longer be true of it.
TRANSFER_HEADERS = ("content-encoding", "transfer-encoding", "content-length")
PHRASES = {status.value: status.phrase for status in HTTPStatus}
CHUNK = 1 << 16


def to_warc(fetched: Fetched, visit: Visit, redirects: list[str]) -> bytes:
    body = fetched.body if isinstance(fetched.body, bytes) else fetched.body.encode(errors="replace")
    headers = [
        (name, without_passwords(" ".join(value.split())))
        for name, value in fetched.headers.items()
        if name not in TRANSFER_HEADERS and not SECRET_HEADERS.search(name)
    ]
    headers.append(("content-length", str(len(body))))
    status = f"{fetched.status} {PHRASES.get(fetched.status, 'Unknown')}"
    context = {
        "visit": visit.to_json(),
        "redirects": redirects,
        "as_list": fetched.as_list,
    }
    buffer = BytesIO()
    # warcio's own gzip is fixed at level 9, which costs more than extracting the page.
    writer = WARCWriter(buffer, gzip=False, warc_version="1.1")
    writer.write_record(
        writer.create_warc_record(
            fetched.url,
            "response",
            payload=BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
            warc_headers_dict={CONTEXT_HEADER: json.dumps(context)},
        )
    )
    return bytes(igzip.compress(buffer.getvalue(), 1))


def end_of_whole_records(path: Path, start: int) -> int:
    with path.open("rb") as file:
        while True:
            file.seek(start)
            member = isal_zlib.decompressobj(31)
            try:
                while not member.eof and (chunk := file.read(CHUNK)):
                    member.decompress(chunk)
            except isal_zlib.error:  # type: ignore[misc]
                return start
            if not member.eof:
                return start
            start = file.tell() - len(member.unused_data)
