"""The one parse of a page. Everything that needs the tree happens here; only plain data comes out."""

from dataclasses import dataclass

from crawler.extraction.analysis import analyse
from crawler.extraction.content import Content
from crawler.fetched import Fetched
from crawler.formats import to_tree
from crawler.judging.archetypes import classify
from crawler.judging.judgement import Judgement
from crawler.options import Options
from crawler.refusals import Refusal, Refused


@dataclass(slots=True)
class ParsedPage:
    url: str
    content: Content
    judgement: Judgement
    as_list: bool = False
    failure: Refusal | None = None  # set when there was nothing to read

    @classmethod
    def failed(cls, url: str, failure: Refusal) -> "ParsedPage":
        return cls(url, Content(url), Judgement("error"), failure=failure)


def read(fetched: Fetched, options: Options) -> ParsedPage:
    try:
        tree, content_only = to_tree(fetched, options)
        content = analyse(tree, fetched.url, options.extraction, roots=[tree] if content_only else None)
    except Refused as refused:
        return ParsedPage.failed(fetched.url, refused.refusal)
    return ParsedPage(fetched.url, content, classify(tree, content, fetched, options), fetched.as_list)
