"""From bytes of any supported format to one HTML tree, so that every later step is written once."""

from pathlib import PurePosixPath
from typing import Literal

from w3lib.encoding import html_to_unicode

from crawler.extraction.parsing import Element, parse_html
from crawler.fetched import Fetched
from crawler.formats.text import link_bare_addresses, markdown_to_html, plain_to_html, resolve_in_repo, rst_to_html
from crawler.options import Options
from crawler.refusals import Refused

Format = Literal["html", "markdown", "rst", "text", "pdf", "media", "other"]

SNIFF_BYTES = 1024

_BY_TYPE: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/x-rst": "rst",
    "text/prs.fallenstein.rst": "rst",
    "application/pdf": "pdf",
}
# Types that servers send when they do not know.
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "binary/octet-stream", "application/x-download")
_BY_ENDING: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".txt", ".text", ".org", ".adoc"), "text"),
    **dict.fromkeys((".json", ".jsonl", ".csv", ".js", ".css"), "other"),
}
_MEDIA_TYPES = ("image/", "audio/", "video/")
_MEDIA_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"ID3\x03", b"ID3\x04", b"OggS", b"fLaC")
_ARCHIVE_MAGIC = (b"PK\x03\x04", b"\x1f\x8b", b"\x7fELF", b"\xd0\xcf\x11\xe0", b"7z\xbc\xaf", b"\xfd7zXZ")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONVERTERS = {"markdown": markdown_to_html, "rst": rst_to_html, "text": plain_to_html}


def _media_type(fetched: Fetched) -> str:
    return fetched.headers.get("content-type", "").partition(";")[0].strip().lower()


def _is_container(start: bytes) -> bool:
    return start[4:8] == b"ftyp" or (start[:4] == b"RIFF" and start[8:12] in (b"WEBP", b"WAVE", b"AVI "))


def format_of(fetched: Fetched) -> Format:
    """Magic bytes outrank the Content-Type, which outranks the address's ending unless it is vague."""
    start = fetched.body[:SNIFF_BYTES]
    start = start.encode(errors="replace") if isinstance(start, str) else start
    media_type = _media_type(fetched)
    if start.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(_MEDIA_MAGIC) or _is_container(start) or media_type.startswith(_MEDIA_TYPES):
        return "media"
    if start.startswith(_ARCHIVE_MAGIC):
        return "other"
    is_whole_page = start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith((b"<!doctype html", b"<html"))
    if media_type not in _VAGUE_TYPES:
        return "html" if is_whole_page else _BY_TYPE.get(media_type, "other")
    if is_whole_page:
        return "html"
    if b"\0" in start and b"<" not in start[:8] and not start.startswith(_UTF16_MARKS):
        return "other"
    path = PurePosixPath(fetched.url.partition("#")[0].partition("?")[0].split("://")[-1].partition("/")[2].lower())
    if path.name == "readme" and media_type:
        return "markdown"
    return _BY_ENDING.get(path.suffix, "text" if media_type == "text/plain" else "html")


def _decode(fetched: Fetched) -> str:
    if isinstance(fetched.body, str):
        return fetched.body.removeprefix("\ufeff")
    # The call behind Scrapy's `response.text`.
    return html_to_unicode(fetched.headers.get("content-type"), fetched.body, url=fetched.url or None)[1]


def to_tree(fetched: Fetched, options: Options) -> tuple[Element, bool]:
    """The page's tree, and whether it is all content, with no furniture to strip."""
    found = format_of(fetched)
    if found == "html":
        return parse_html(_decode(fetched), options.extraction), fetched.content_only
    if not 200 <= fetched.status < 300:  # the status is the news, whatever the body is
        return parse_html("<html><body></body></html>", options.extraction), False
    described = _media_type(fetched) or "its first bytes or its name"
    if found == "media":
        raise Refused("media", f"It is an image, sound or video file, going by {described}.")
    if found == "other":
        raise Refused("unsupported_type", f"It is not a format with readable text, going by {described}.")
    if found == "pdf":
        from crawler.formats.pdf import pdf_to_html

        body = fetched.body if isinstance(fetched.body, bytes) else fetched.body.encode(errors="replace")
        html = pdf_to_html(body, options.judging)
    else:
        html = _CONVERTERS[found](_decode(fetched))
    tree = parse_html(html, options.extraction)
    link_bare_addresses(tree)
    resolve_in_repo(tree, fetched.url)
    return tree, True
