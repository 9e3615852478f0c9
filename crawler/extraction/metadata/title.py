"""The headline: the block that the page's declared titles point to."""

import re

from crawler.extraction.content import Block
from crawler.extraction.metadata.declared import Declared, clean, is_type, works

MAX_TITLE_CHARS = 300
MIN_LIKENESS = 0.6  # for a block other than an `h1` to count as the headline
MAX_CANDIDATES = 60
_SEPARATOR = re.compile(
    r"\s+(?:[|–—·•»«/~\-]|::|>>?)\s+|\s*[|｜]\s*|(?<=[\u3400-\u9fff])\s*[_\-]\s*(?=[\u3400-\u9fff])"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_RANKS = {"h1": 0.45, "h2": 0.15, "h3": 0.05}


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _squeezed(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


def site_name(declared: Declared) -> str | None:
    named = (item.get("name") for item in declared.json_ld if is_type(item, "WebSite"))
    return (
        clean(declared.meta.get("og:site_name") or next(named, None) or declared.meta.get("application-name")) or None
    )


def _site_names(declared: Declared) -> set[str]:
    host = declared.base_url.partition("://")[2].partition("/")[0].removeprefix("www.")
    return {_squeezed(name) for name in (site_name(declared) or "", host, host.partition(".")[0])} - {""}


def _declared_titles(declared: Declared, sites: set[str]) -> list[str]:
    """Most trusted first, each without the name of the site."""
    meta = declared.meta
    headline = next((item["headline"] for item in works(declared) if "headline" in item), None)
    written = (meta.get("citation_title"), meta.get("og:title"), headline, meta.get("twitter:title"), declared.title)
    titles = [_without_site(title, sites) for title in dict.fromkeys(map(clean, written)) if title]
    return [title for title in titles if _squeezed(title) not in sites] or titles


def _without_site(title: str, sites: set[str]) -> str:
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    first, last = cuts[0], cuts[-1]
    if _squeezed(title[last.end() :]) in sites:
        return title[: last.start()] or title
    if _squeezed(title[: first.start()]) in sites:
        return title[first.end() :] or title
    return title


def find_title(blocks: list[Block], declared: Declared) -> tuple[str | None, int | None]:
    """The title, and the index of the block that shows it."""
    sites = _site_names(declared)
    titles = _declared_titles(declared, sites)
    # The longest part of a title is rarely the name of the site or section.
    parts = {max(_SEPARATOR.split(title), key=len) for title in titles}
    leads = {_SEPARATOR.split(title)[0] for title in titles}
    exact = {*titles, *parts}
    wanted = {_words(title) for title in exact}
    trailing = {_squeezed(pieces[-1]) for title in titles if len(pieces := _SEPARATOR.split(title)) > 1}
    candidates = [
        index
        for index, block in enumerate(blocks)
        if (block.tag == "h1" or block.tag == "h2" or block.text in exact) and len(block.text) <= MAX_TITLE_CHARS
    ]
    best, best_score = None, 0.0
    for index in candidates[:MAX_CANDIDATES]:
        block = blocks[index]
        own = _words(block.text)
        likeness = max((2 * len(own & title) / (len(own) + len(title) or 1) for title in wanted), default=0.0)
        if block.tag == "h1" and block.text in leads and not block.link_chars:
            likeness = 1.0
        if not own or (likeness < MIN_LIKENESS and block.tag != "h1"):
            continue
        score = likeness + _RANKS.get(block.tag, 0.0)
        score -= 0.2 * bool(block.link_chars) + 0.1 * (block.region != "body") + 0.2 * block.hidden
        name = _squeezed(block.text)
        if name in sites or (name in trailing and block.text not in leads and (block.link_chars or likeness < 1)):
            score -= 1.2
        elif name in trailing | {_squeezed(lead) for lead in leads - set(titles)} and block.link_chars:
            score -= 0.6
        if score > best_score:
            best, best_score = index, score
    if best is not None and (best_score > 0.3 or not titles):
        return clean(blocks[best].text), best
    return (_likely_part(titles[0]) if titles else None), None


def _likely_part(title: str) -> str:
    """A short last part is the site's name, even where the page does not declare it."""
    cuts = list(_SEPARATOR.finditer(title))
    if cuts and ("|" in cuts[-1][0] or len(title) - cuts[-1].end() < min(30, cuts[-1].start())):
        head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
        return head if 2 * len(head) >= len(tail) else tail
    return title
