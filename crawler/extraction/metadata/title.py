"""The headline: the block that the page's declared titles point to."""

import re

from crawler.extraction.content import Block
from crawler.extraction.metadata.declared import Declared, clean, is_type, works
from crawler.extraction.walk import Walker

MAX_TITLE_CHARS = 300
MIN_LIKENESS = 0.6  # for a block other than an `h1` to count as the headline
MAX_CANDIDATES = 60
_SEPARATOR = re.compile(
    r"\s+(?:[|–—·•»«/~\-]|::|>>?)\s+|\s*[|｜]\s*|(?<=[\u3400-\u9fff])\s*[_\-]\s*(?=[\u3400-\u9fff])"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_HOME = re.compile(r"(?:https?://[^/]+/?|\.?/)(?:index\.\w+)?")
_RANKS = {"h1": 0.45, "h2": 0.15, "h3": 0.05}


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def squeezed(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


def site_name(declared: Declared) -> str | None:
    named = (item.get("name") for item in declared.json_ld if is_type(item, "WebSite"))
    return (
        clean(declared.meta.get("og:site_name") or next(named, None) or declared.meta.get("application-name")) or None
    )


def site_names(declared: Declared) -> set[str]:
    host = declared.base_url.partition("://")[2].partition("/")[0].removeprefix("www.")
    return {squeezed(name) for name in (site_name(declared) or "", host, host.partition(".")[0])} - {""}


def _declared_titles(declared: Declared, sites: set[str]) -> list[str]:
    """Most trusted first, each without the name of the site."""
    meta = declared.meta
    headline = next((item["headline"] for item in works(declared) if "headline" in item), None)
    written = (meta.get("citation_title"), meta.get("og:title"), headline, meta.get("twitter:title"), declared.title)
    titles = [_without_site(title, sites) for title in dict.fromkeys(map(clean, written)) if title]
    return [title for title in titles if squeezed(title) not in sites] or titles


def _without_site(title: str, sites: set[str]) -> str:
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    first, last = cuts[0], cuts[-1]
    if squeezed(title[last.end() :]) in sites:
        return title[: last.start()] or title
    if squeezed(title[: first.start()]) in sites:
        return title[first.end() :] or title
    return title


def find_title(page: Walker, declared: Declared) -> tuple[str | None, int | None]:
    """The title, and the index of the block that shows it."""
    blocks = page.blocks
    headings = [index for index, block in enumerate(blocks) if block.tag == "h1" or block.tag == "h2"]
    sites = site_names(declared) | {squeezed(blocks[index].text) for index in headings[:2] if _links_home(page, index)}
    titles = _declared_titles(declared, sites)
    # The longest part of a title is rarely the name of the site or section.
    parts = {max(_SEPARATOR.split(title), key=len) for title in titles}
    leads = {_SEPARATOR.split(title)[0] for title in titles}
    exact = {*titles, *parts}
    wanted = {_words(title) for title in exact}
    trailing = {squeezed(pieces[-1]) for title in titles if len(pieces := _SEPARATOR.split(title)) > 1}
    candidates = sorted({*headings, *[index for index, block in enumerate(blocks) if block.text in exact]})
    best, best_score = None, 0.0
    for index in candidates[:MAX_CANDIDATES]:
        block = blocks[index]
        if best_score >= 1 + _RANKS.get(block.tag, 0.0) or len(block.text) > MAX_TITLE_CHARS:
            continue
        own = _words(block.text)
        likeness = max((2 * len(own & title) / (len(own) + len(title) or 1) for title in wanted), default=0.0)
        if block.tag == "h1" and block.text in leads and not block.link_chars:
            likeness = 1.0
        if not own or (likeness < MIN_LIKENESS and block.tag != "h1"):
            continue
        score = likeness + _RANKS.get(block.tag, 0.0)
        score -= 0.2 * bool(block.link_chars) + 0.1 * (block.region != "body") + 0.2 * block.hidden
        name = squeezed(block.text)
        if name in sites or (name in trailing and block.text not in leads and (block.link_chars or likeness < 1)):
            score -= 1.2
        elif name in trailing | {squeezed(lead) for lead in leads - set(titles)} and block.link_chars:
            score -= 0.6
        if score > best_score:
            best, best_score = index, score
    if best is not None and (best_score > 0.3 or not titles):
        return _without_kicker(clean(blocks[best].text), exact), best
    if all(squeezed(title) in sites for title in titles):  # the page declares no title of its own
        for index in headings[:MAX_CANDIDATES]:
            block = blocks[index]
            if block.region == "body" and not block.link_chars and _opens_prose(blocks, index):
                return clean(block.text), index
    return (_likely_part(titles[0]) if titles else None), None


def _links_home(page: Walker, index: int) -> bool:
    """As a site's name does."""
    last_link = page.places[index][1] - 1
    return bool(page.blocks[index].link_chars) and last_link >= 0 and bool(_HOME.fullmatch(page.links[last_link].href))


def _opens_prose(blocks: list[Block], heading: int) -> bool:
    """Whether the page's first paragraph follows it."""
    first = next((index for index, block in enumerate(blocks) if len(block.text) - block.link_chars > 100), -1)
    return 0 < first - heading <= 3


def _without_kicker(heading: str, titles: set[str]) -> str:
    """A heading often holds a label, date or section name before the title that the page declares."""
    endings = [title for title in titles if heading.endswith(title) and len(heading) <= 2 * len(title)]
    title = max(endings, key=len, default=heading)
    return heading if _SEPARATOR.search(heading.removesuffix(title)) else title


def _likely_part(title: str) -> str:
    """A short last part is the site's name, even where the page does not declare it."""
    cuts = list(_SEPARATOR.finditer(title))
    if cuts and ("|" in cuts[-1][0] or len(title) - cuts[-1].end() < min(30, cuts[-1].start())):
        head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
        return head if 2 * len(head) >= len(tail) else tail
    return title
