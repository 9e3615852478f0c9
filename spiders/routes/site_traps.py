"""Noticing calendars, endless queries and other addresses that a site makes up without end."""

import re
from collections import Counter
from urllib.parse import urlsplit

from crawler.crawl_options import CrawlOptions
from crawler.extraction.content import Content
from crawler.items import Candidate
from crawler.judging.view import HEADINGS
from crawler.refusals import Refusal
from crawler.visit import Visit

WITH_DIGIT = re.compile(r"[^/]*\d[^/]*")
# A slug with words in it is somebody's title, whatever digits it has.
TITLE = re.compile(r"[^\W\d_]{2,}[-_][^\W\d_]{2,}")
DATE_AT_END = re.compile(r"\d{4}[/-]\d\d?(?:[/-]\d\d?)?/?(?:\.\w+)?$")
REPEATING = re.compile(r"(/[^/]+(?:/[^/]+){0,3})\1\1(?:/|$)")
BARREN_REFUSALS = ("index", "thin", "duplicate")
MOST_SEGMENTS = 25
LONGEST_FILLER = 200


def shape(url: str) -> str:
    """The address without its numbers and query values: what the pages of one series share."""
    parts = urlsplit(url)
    path = WITH_DIGIT.sub(lambda found: found[0] if TITLE.search(found[0]) else "#", parts.path)
    names = sorted({pair.partition("=")[0] for pair in parts.query.split("&")})
    return f"{path}?{'&'.join(names)}"


def looks_generated(url: str) -> bool:
    return "?" in url or bool(DATE_AT_END.search(url))


class Traps:
    """A series ends once enough of its pages in a row have neither given a record nor led to one."""

    def __init__(self, options: CrawlOptions) -> None:
        self.options = options
        self.barren: Counter[str] = Counter()
        self.barren_in_all = 0
        self.fruitful: set[str] = set()
        self.texts: set[int] = set()

    def note(self, candidate: Candidate, new_links: list[str]) -> None:
        series, refusal = shape(candidate.visit.url), candidate.document.refusal
        if refusal and refusal.reason not in BARREN_REFUSALS:
            return
        if not refusal and (candidate.page is None or self._is_novel(candidate.document.text)):
            self.fruitful.add(series)
            self.barren[series] = self.barren_in_all = 0
        elif candidate.page:
            self.barren_in_all += 1
            leads_on = any(each != series and self._is_promising(each) for each in map(shape, new_links))
            self.barren[series] = 0 if leads_on else self.barren[series] + 1

    def is_filler(self, visit: Visit, content: Content) -> bool:
        """An empty page of a calendar or a search: a few words that another page has too, but for the figures."""
        if not (looks_generated(visit.url) or "chain" in visit.notes) or "named" in visit.notes:
            return False
        own = [block for block in content.blocks if block.region == "body" and not block.link_chars]
        words = " ".join(block.text for block in own if block.tag not in HEADINGS)
        return 0 < len(words) < LONGEST_FILLER and not self._is_novel(f"{shape(visit.url)} {words}")

    def _is_novel(self, text: str) -> bool:
        known = len(self.texts)
        self.texts.add(hash(text.encode(errors="replace").translate(None, b"0123456789")))
        return len(self.texts) > known

    def _is_promising(self, series: str) -> bool:
        return series in self.fruitful or series not in self.barren

    def objection(self, url: str, chain: int = 0) -> Refusal | None:
        """`chain` counts the pages of this address's own series that led to it, one after another."""
        path, options = urlsplit(url).path, self.options
        if (
            REPEATING.search(WITH_DIGIT.sub(lambda found: f"{found[0]}@{found.start()}", path))
            or path.count("/") > MOST_SEGMENTS
        ):
            cause = "Its path keeps growing."
        elif self.barren[shape(url)] >= options.site_patience:
            cause = f"The last {options.site_patience} pages like it led to nothing new (WINNOW_SITE_PATIENCE)."
        elif chain > options.site_max_chain and looks_generated(url):
            cause = f"It continues a chain of {options.site_max_chain} pages like it (WINNOW_SITE_MAX_CHAIN)."
        elif self.barren_in_all >= options.site_max_barren:
            cause = f"The last {options.site_max_barren} pages of the site gave nothing (WINNOW_SITE_MAX_BARREN)."
        else:
            return None
        return Refusal("trap", cause)
