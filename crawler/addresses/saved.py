"""The web address that a saved page came from, as far as the page itself says."""

import re
from itertools import chain

from crawler.addresses.canonical import resolve
from crawler.extraction.parsing import Element

HEAD_BYTES = 2048
# The comments that browsers and the SingleFile extension put at the top.
SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://[^\s>]+)")
HOME_PAGE = re.compile(r"https?://[^/]+/")


def saved_address(tree: Element, body: bytes | str) -> str:
    """Empty if the page does not say."""
    start = body[:HEAD_BYTES]
    noted = SAVED_FROM.search(start.decode("latin-1") if isinstance(start, bytes) else start)
    if noted and (address := resolve(noted[1], noted[1])):
        return address
    canonical = (link.get("href") for link in tree.iter("link") if link.get("rel", "").strip().lower() == "canonical")
    shared = (meta.get("content") for meta in tree.iter("meta") if meta.get("property") == "og:url")
    addresses = (resolve(claim, claim) for claim in chain(canonical, shared) if claim)
    # Many sites give their home page as every page's address.
    return next((address for address in addresses if address and not HOME_PAGE.fullmatch(address)), "")
