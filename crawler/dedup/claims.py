"""When to believe a page's `rel=canonical`. Sites often point every page at their home page or its section."""

import re
from urllib.parse import parse_qsl, urlsplit

from crawler.addresses.canonical import canonical

MIRROR_PREFIX = re.compile(r"^(?:www|m|amp|mobile)\.")
DECORATION = re.compile(r"(?:/(?:index\.\w+|amp|print)|\.(?:html?|php|amp))*/*$", re.IGNORECASE)
# Parameters that choose what a page shows.
SELECTING = re.compile(r"^(?:p|page|paged|pg|start|offset|q|s|v|t|lang|hl|version|\w*id)$", re.IGNORECASE)
WORD = re.compile(r"[^\W_]+")


def believed_address(url: str, claim: str | None, title: str | None) -> str:
    """The claimed address if it is plainly the same page of the same site, else `url`."""
    try:
        claimed = canonical(claim or "")
    except ValueError:
        return url
    here, there = urlsplit(url), urlsplit(claimed)
    if MIRROR_PREFIX.sub("", here.netloc) != MIRROR_PREFIX.sub("", there.netloc):
        return url
    our_path, their_path = DECORATION.sub("", here.path), DECORATION.sub("", there.path)
    dropped = dict(set(parse_qsl(here.query)) - set(parse_qsl(there.query)))
    if our_path == their_path and not dropped:
        return claimed
    slug = WORD.findall(their_path.rpartition("/")[2].lower())
    if our_path == their_path:
        return claimed if len(slug) > 1 and not any(map(SELECTING.match, dropped)) else url
    if our_path.startswith(their_path + "/"):
        return url
    title_words = set(WORD.findall((title or "").lower()))
    names_title = len(slug) > max(1, len(title_words) / 2) and set(slug) <= title_words
    same_slug = len(slug) > 2 and our_path.rpartition("/")[2] == their_path.rpartition("/")[2]
    return claimed if names_title or same_slug else url
