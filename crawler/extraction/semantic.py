"""The semantic engine: landmarks alone decide, and no class name counts."""

from itertools import accumulate

from crawler.extraction import context
from crawler.extraction.walk import Node, Walker

DROPPED = (
    context.NAV | context.HEADER | context.FOOTER | context.ASIDE | context.FORM | context.BUTTON
    | context.NOSCRIPT | context.HIDDEN | context.ARIA_HIDDEN
)  # fmt: skip
ONE_PIECE_SHARE = 0.6  # an article with this much of the text around it is the piece; smaller ones are parts or cards


def semantic_blocks(page: Walker) -> list[int]:
    """Never empty if the page has any text."""
    everything = range(len(page.blocks))
    root = _root(page)
    for span in ([range(root[0], root[1])] if root else []) + [everything]:
        # What encloses the root, such as a form around the page, is no reason to drop it.
        outer = _shared_flags(page, span) if span is not everything else 0
        if kept := [index for index in span if not page.places[index][0] & DROPPED & ~outer]:
            return kept
    return list(everything)


def _shared_flags(page: Walker, span: range) -> int:
    flags = -1
    for index in span:
        flags &= page.places[index][0]
    return flags


def _root(page: Walker) -> Node | None:
    furniture = DROPPED & ~context.FORM
    sizes = (
        0 if place[0] & furniture else len(block.text) for block, place in zip(page.blocks, page.places, strict=True)
    )
    before = [0, *accumulate(sizes)]

    def size(node: Node) -> int:
        return before[node[1]] - before[node[0]]

    def largest(nodes: list[Node]) -> Node | None:
        return max(filter(size, nodes), key=size, default=None)

    main = largest([node for node in page.nodes if node[2] == "main"])
    articles = [node for node in page.nodes if node[2] == "article" and (not main or main[0] <= node[0] < main[1])]
    article = largest(articles)
    if main:
        return article if article and (len(articles) == 1 or size(article) >= ONE_PIECE_SHARE * size(main)) else main
    if article:
        parent = article[4].getparent()
        if size(article) >= ONE_PIECE_SHARE * sum(size(node) for node in articles if node[4].getparent() is parent):
            return article
        return next((node for node in page.nodes if node[4] is parent), article)
    return largest([node for node in page.nodes if node[4].get("role") == "main"])
