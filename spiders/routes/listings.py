"""Reading feeds, sitemaps and llms.txt: documents that list addresses."""

import hashlib
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from isal import igzip, isal_zlib
from lxml import etree

from crawler.addresses.canonical import resolve
from crawler.refusals import Refused

LISTED_ADDRESS = re.compile(r"\]\(<?([^\s<>()]+)|(?<![(\w])(https?://[^\s<>()\"]+)")


@dataclass(slots=True)
class FeedItem:
    url: str
    stamp: str  # changes when the feed says that the item has
    published: str | None
    title: str | None
    authors: list[str]
    body: str

    def metadata(self) -> dict[str, Any]:
        return {"title": self.title, "authors": self.authors, "published": self.published}


@dataclass(slots=True)
class Feed:
    generator: str = ""
    items: list[FeedItem] = field(default_factory=list)
    unlinked: int = 0  # items with no web address


def version_stamp(facts: list[Any]) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def read_feed(body: bytes, url: str) -> Feed | None:
    """None if it is neither RSS nor Atom."""
    import feedparser

    # A stream, because feedparser would take bytes for the name of a file to open.
    parsed = feedparser.parse(BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    if not parsed.get("version"):
        return None
    feed = Feed(parsed.feed.get("generator", ""))
    for entry in parsed.entries:
        if entry.get("link") and (address := resolve(entry["link"], url)):
            fields = dict(entry)  # without feedparser's fallbacks between keys
            moment = fields.get("published_parsed") or fields.get("updated_parsed")
            published = time.strftime("%Y-%m-%dT%H:%M:%SZ", moment) if moment else None
            authors = [author["name"] for author in fields.get("authors", []) if author.get("name")]
            body_html = next((content["value"] for content in fields.get("content", [])), "")
            # RSS has no date of the last edit, but an edit often shows in the item's own text.
            version = [fields.get(name) for name in ("updated", "published", "title", "summary")]
            stamp = version_stamp([*version, body_html])
            feed.items.append(FeedItem(address, stamp, published, fields.get("title"), authors, body_html))
        else:
            feed.unlinked += 1
    return feed


def sitemap_entries(body: bytes, max_size: int) -> Iterator[tuple[bool, str, str | None]]:
    """For each entry: whether it is another sitemap, its address and its date."""
    if body.startswith(b"\x1f\x8b"):
        body = _gunzip(body, max_size)
    if not (body := body.removeprefix(b"\xef\xbb\xbf").lstrip()).startswith((b"<", b"\xff\xfe", b"\xfe\xff")):
        yield from ((False, address, None) for address in addresses_in_text(body))
        return
    entries = etree.iterparse(BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            if address := (entry.findtext("{*}loc") or "").strip():
                yield str(entry.tag).endswith("sitemap"), address, (entry.findtext("{*}lastmod") or "").strip() or None
            entry.clear()
    except etree.XMLSyntaxError:
        return


def _gunzip(body: bytes, max_size: int) -> bytes:
    try:
        with igzip.open(BytesIO(body)) as file:
            plain: bytes = file.read(max_size + 1)
    except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise Refused("unreadable", f"The sitemap's gzip is damaged: {error}") from None
    if len(plain) > max_size:
        raise Refused("too_large", f"The sitemap unpacks to more than {max_size} bytes (WINNOW_MAX_LISTING_SIZE).")
    return plain


def addresses_in_text(body: bytes) -> list[str]:
    return [linked or bare.rstrip(".,;:") for linked, bare in LISTED_ADDRESS.findall(body.decode(errors="replace"))]
