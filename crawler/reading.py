"""The one parse of a page. Everything that needs the tree happens here; only plain data comes out."""

from dataclasses import dataclass, field, replace

from crawler.addresses.saved import saved_address
from crawler.extraction.analysis import analyse
from crawler.extraction.content import Content, Link
from crawler.fetched import Fetched
from crawler.formats import to_tree
from crawler.judging.archetypes import classify
from crawler.judging.judgement import Judgement
from crawler.options import Options
from crawler.recipes.applying import apply_recipe
from crawler.recipes.rules import Applied, recipe_for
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
    recipe: Applied | None = None

    @classmethod
    def failed(cls, url: str, failure: Refusal) -> "ParsedPage":
        return cls(url, Content(url), Judgement("error"), failure=failure)


def read(fetched: Fetched, options: Options) -> ParsedPage:
    try:
        return _read(fetched, options)
    except Refused as refused:
        return ParsedPage.failed(fetched.url, refused.refusal)


def _read(fetched: Fetched, options: Options) -> ParsedPage:
    tree, content_only = to_tree(fetched, options)
    given_url = fetched.url
    if given_url.startswith("file:"):  # a folder's name is no evidence about a page
        fetched = replace(fetched, url=saved_address(tree, fetched.body))
    feeds = [link.get("href", "") for link in tree.iter("link") if link.get("type") in FEED_TYPES]
    recipe = recipe_for(fetched.url, options.recipes) if 200 <= fetched.status < 300 else None
    all_links = tree.xpath("//a/@href | //area/@href", smart_strings=False) if recipe else []
    applied, roots = apply_recipe(recipe, tree) if recipe else (None, None)
    options = options.with_engine(applied.engine if applied else None)
    content = analyse(tree, fetched.url, options.extraction, roots=roots or ([tree] if content_only else None))
    judgement = classify(tree, content, fetched, options, applied.archetype if applied else None)
    if all_links:  # a recipe chooses what is kept of a page, not where a crawl goes from it
        met = {link.href for link in content.links}
        content.links += [Link(href, "", len(content.blocks), "nav") for href in all_links if href not in met]
    return ParsedPage(fetched.url or given_url, content, judgement, fetched.as_list, feeds=feeds, recipe=applied)
