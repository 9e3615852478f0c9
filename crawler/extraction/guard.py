"""The coverage guard: catches a well-formed sliver of a page-builder page, and only ever grows the result."""

from itertools import accumulate
from typing import Any

from crawler.extraction.content import Block, Container, Content
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.walk import Node, Walker

MAX_LABEL_CHARS = 60
PARAGRAPH_BYTES = 80  # in UTF-8, so that scripts which say more in fewer characters count alike
MAX_PARAGRAPH_LINK_SHARE = 0.5
MANY_PIECES = ("forum", "listing", "collection", "product")  # page types of which a small part is rightly kept


def _visible_sizes(blocks: list[Block]) -> list[int]:
    return [0 if block.hidden else len(block.text) for block in blocks]


def dominant_container(page: Walker, options: ExtractionOptions) -> Container | None:
    """Descend from `body` while one child has nearly all of its parent's text."""
    before = [0, *accumulate(_visible_sizes(page.blocks))]
    if not before[-1] or before[-1] < options.guard_min_body_chars:
        return None
    found: Node | None = None
    parent_size = before[-1]
    # Read backwards, parents come before their children. With a share over a half, a node this large is on the path.
    for node in reversed(page.nodes[:-1]):
        size = before[node[1]] - before[node[0]]
        if size >= options.guard_dominant_share * parent_size and (not found or found[0] <= node[0] < found[1]):
            found, parent_size = node, size
    if found is None:
        return None
    start, end, tag, _, element = found
    names = [f"#{name}" for name in element.get("id", "").split()] + [
        f".{name}" for name in element.get("class", "").split()
    ]
    return Container((tag + "".join(names))[:MAX_LABEL_CHARS], parent_size / before[-1], start, end, before[-1])


def widen(content: Content, kept: list[int], options: ExtractionOptions) -> tuple[list[int], dict[str, Any] | None]:
    """The blocks to keep, and the guard's figures if it stepped in."""
    container, blocks = content.container, content.blocks
    if not options.guard or options.engine != "auto" or container is None:
        return kept, None
    body, kept_chars = container.body_chars, sum([len(blocks[index].text) for index in kept])
    if kept_chars >= options.guard_max_kept_share * body:
        return kept, None
    if sum(content.page_types.get(name, 0.0) for name in MANY_PIECES) > 0.5:
        return kept, None
    span = range(container.start, container.end)
    inside = [index for index in span if _may_be_content(blocks[index])]
    chars = sum(len(blocks[index].text) for index in inside)
    paragraphs = sum(_is_paragraph(blocks[index]) for index in inside)
    if chars < options.guard_min_gain * kept_chars or paragraphs < options.guard_min_paragraphs:
        return kept, None
    return sorted({*kept, *inside}), {
        "container": container.label,
        "container_share": round(container.share, 3),
        "container_chars": chars,
        "paragraphs": paragraphs,
        "body_chars": body,
        "kept_chars_before": kept_chars,
    }


def _may_be_content(block: Block) -> bool:
    return block.region == "body" and not block.hidden and block.tag not in ("menu", "button")


def _is_paragraph(block: Block) -> bool:
    return len(block.text.encode()) >= PARAGRAPH_BYTES and block.link_chars <= MAX_PARAGRAPH_LINK_SHARE * len(
        block.text
    )
