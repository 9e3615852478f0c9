"""The many spellings of a Substack publication or post."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import parse_qs, urlsplit

from crawler.addresses.typed import with_scheme
from crawler.crawl_options import CrawlOptions

READER_HOSTS = ("substack.com", "www.substack.com", "open.substack.com")
LANDING = re.compile(r"/?|/archive/?|/s/[^/]+(?:/archive)?/?")


@dataclass(frozen=True, slots=True)
class SubstackAddress:
    kind: Literal["publication", "post", "post_id", "profile"]
    base: str  # the scheme and host to ask
    name: str = ""  # the section, slug, id or handle


def parse_substack(url: str, options: CrawlOptions) -> SubstackAddress:
    parts = urlsplit(url)
    base, path = mirror_of(url, options) or f"{parts.scheme}://{parts.netloc}", parts.path
    reader = options.substack_url.rstrip("/")
    if parts.hostname in READER_HOSTS or base == reader:
        if found := re.match(r"/pub/([\w-]+)(.*)", path):
            base, path = f"https://{found[1].lower()}.substack.com", found[2]
            base = mirror_of(base, options) or base
        elif found := re.match(r"/(?:(?:home/post|@[^/]+)/p-|inbox/post/)(\d+)", path):
            return SubstackAddress("post_id", reader, found[1])
        elif path.startswith("/app-link/post") and (ids := parse_qs(parts.query).get("post_id")) and ids[0].isdigit():
            return SubstackAddress("post_id", reader, ids[0])
        elif found := re.match(r"/@([^/]+)", path):
            return SubstackAddress("profile", reader, found[1])
    if found := re.match(r"/i/(\d+)", path):
        return SubstackAddress("post_id", reader, found[1])
    if found := re.match(r"/p/([^/]+)", path):
        return SubstackAddress("post", base, found[1])
    section = re.match(r"/s/([^/]+)", path)
    return SubstackAddress("publication", base, section[1] if section else "")


def mirror_of(url: str, options: CrawlOptions) -> str | None:
    host = urlsplit(url).netloc.removeprefix("www.")
    for mirror, publication in options.substack_mirrors.items():
        if mirror.lower().split("://")[-1].strip("/").removeprefix("www.") == host:
            return with_scheme(publication).rstrip("/")
    return None


def is_landing(url: str) -> bool:
    """The path of a publication's front page, archive or section, on whatever host."""
    return bool(LANDING.fullmatch(urlsplit(url).path))


def is_plainly_substack(url: str, options: CrawlOptions) -> bool:
    """A publication or post, known by its address alone. A custom domain shows only in its reply."""
    host = urlsplit(url).hostname or ""
    if not (host == "substack.com" or host.endswith(".substack.com") or mirror_of(url, options)):
        return False
    address = parse_substack(url, options)
    if host in READER_HOSTS:
        return address.kind != "publication" or urlsplit(address.base).hostname not in READER_HOSTS
    return address.kind != "publication" or is_landing(url)
