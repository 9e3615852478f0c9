"""trafilatura's choice of content, read as a choice of our blocks so that the output has one form."""

import warnings

from lxml import etree

from crawler.extraction.alignment import coverage
from crawler.extraction.content import Block
from crawler.extraction.parsing import Element


def trafilatura_text(element: Element, url: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # its HTTP library warns of proxy support, which is never used
        from trafilatura import extract  # takes longer to import than many pages take to extract

    # It edits the tree that it reads, so it gets its own.
    html = etree.tostring(element.getroottree().getroot(), method="html", encoding=str)
    return extract(html, url=url or None, include_comments=False) or ""


def trafilatura_votes(tree: Element, url: str, blocks: list[Block]) -> list[float]:
    """The share of each block that trafilatura keeps."""
    return coverage([block.text for block in blocks], trafilatura_text(tree, url))
