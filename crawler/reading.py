"""The one parse of a page. Everything that needs the tree happens here; only plain data comes out."""

from dataclasses import dataclass, field

from crawler.extraction.analysis import analyse
from crawler.extraction.content import Content
from crawler.fetched import Fetched
from crawler.formats import to_tree
from crawler.judging.archetypes import classify
from crawler.judging.judgement import Judgement
from crawler.options import Options
from crawler.refusals import Refusal, Refused

FEED_TYPES = ("application/rss+xml", "application/atom+xml")


@dataclass(slots=True)
class ParsedPage:
    url: str
    content: Content
    judgement: Judgement
    as_list: bool = False
    failure: Refusal | None = None  # set when there was nothing to read
    feeds: list[str] = field(default_factory=list)  # the RSS and Atom addresses that it announces, as written

    @classmethod
    def failed(cls, url: str, failure: Refusal) -> "ParsedPage":
        return cls(url, Content(url), Judgement("error"), failure=failure)


def read(fetched: Fetched, options: Options) -> ParsedPage:
    try:
        tree, content_only = to_tree(fetched, options)
        content = analyse(tree, fetched.url, options.extraction, roots=[tree] if content_only else None)
    except Refused as refused:
        return ParsedPage.failed(fetched.url, refused.refusal)
    judgement = classify(tree, content, fetched, options)
    feeds = [link.get("href", "") for link in tree.iter("link") if link.get("type") in FEED_TYPES]
    return ParsedPage(fetched.url, content, judgement, fetched.as_list, feeds=feeds)
