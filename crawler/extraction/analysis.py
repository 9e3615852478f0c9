"""Everything that extraction needs the tree for."""

from crawler.extraction.content import Content, Metadata
from crawler.extraction.metadata.declared import read_declared
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import Element
from crawler.extraction.semantic import semantic_blocks
from crawler.extraction.walk import walk


def analyse(tree: Element, url: str, options: ExtractionOptions, roots: list[Element] | None = None) -> Content:
    """Blocks with their scores, links and metadata. With `roots`, all that is under them is content, and no more."""
    declared = read_declared(tree, url)
    body = tree.find("body")
    page = walk(
        roots or [tree if body is None else body],
        strict=not roots and options.engine == "semantic",
        fold_menus=not roots and options.engine != "semantic",
    )
    for index in range(len(page.blocks)) if roots else semantic_blocks(page):
        page.blocks[index].score = 1.0
    headline = next((block.text for block in page.blocks if block.tag == "h1"), None)
    metadata = Metadata(
        declared.meta.get("og:title") or headline or declared.title or None,
        language=tree.get("lang"),
        canonical=declared.canonical,
        meta=declared.meta,
        json_ld=declared.json_ld,
    )
    engine = "given" if roots else options.engine
    return Content(declared.base_url, page.blocks, page.links, metadata, page.frames, page.figures, engine)
