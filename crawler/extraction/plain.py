"""Plain pages: small, with little furniture, marked up by hand.

There the markup can be taken at its word. Whatever stands in the content's own container is content, unless it shows
that it is not.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from crawler.extraction import context
from crawler.extraction.content import LIKELY, Block
from crawler.extraction.context import HEADINGS
from crawler.extraction.walk import Node, Walker

MAX_FURNITURE = 30  # blocks outside the content
MAX_NAMES = 24  # different classes on its containers
MAX_APPEAL_CHARS = 300
MAX_TEASER_BLOCKS = 3

NOTES = re.compile(r"foot-?note|end-?note")
APPEAL = re.compile(
    r"\b(?:subscribe (?:to (?:our|my|the|get)|now|for|today)|^subscribe|sign up|(?:our|the|free) newsletter|follow us|"
    r"share (?:this|on)|advertisement|we use cookies|related (?:posts|articles|stories)|you (?:may|might) also|"
    r"all rights reserved)\b|^(?:read (?:more|next|also)|related):",
    re.IGNORECASE,
)
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:ads?|cta|nav|toc|tags|meta|menu|foot|side|top|date|tools|next|prev|bio|hidden|hide)(?![a-z])|"
    r"advert|sponsor|promo|banner|shar(?:e|ing)\b|social|related|recommend|teaser|subscri|newsletter|sign-?up|"
    r"comments?\b|cookie|consent|breadcrumb|pagina|pager|byline|author|footer|sidebar|widget|feedback|donat|"
    r"toolbar|skeleton|modal|popup|d-none|navbox"
)
_HIDING_NAME = re.compile(r"(?<!\S)(?:hidden|is-hidden|d-none|modal)(?!\S)")
_FOR_A_WIDTH = re.compile(r"\b(?:sm|md|lg|xl)[:-]")
_CALLOUT = re.compile(r"note|callout|admonition|warning|tip")
_SHARING = re.compile(r"/intent/|/share|sharer")
_NEVER_PLAIN = context.NAV | context.DIALOG | context.NOSCRIPT


def is_plain(page: Walker, main: Node) -> bool:
    if len(page.blocks) - (main[1] - main[0]) > MAX_FURNITURE:
        return False
    return _has_few_classes(page)


def _has_few_classes(page: Walker) -> bool:
    classes = set()
    for _, _, _, names, element in page.nodes:
        if names:
            classes.add(element.get("class"))
            if len(classes) > MAX_NAMES:
                return False
    return True


def plain_content(page: Walker, main: Node) -> Iterator[Block]:
    blocks = page.blocks
    start, end = main[0], main[1]
    if main is page.nodes[-1]:  # with no container of its own, content has only its first and last blocks for bounds
        kept = [index for index, block in enumerate(blocks) if block.score >= LIKELY] or [0]
        start, end = kept[0], kept[-1] + 1
        while end < len(blocks) and blocks[end].region == "body" and not _may_be_footer(blocks[end]):
            end += 1
    left_to_model = bytearray(len(blocks))
    doubted_before = [0, *accumulate([block.score < LIKELY for block in blocks])]
    for node in page.nodes:
        first, last = node[0], node[1]
        is_inside = main[0] <= first and last <= main[1] and last - first < main[1] - main[0]
        if is_inside and doubted_before[last] > doubted_before[first] and _is_furniture(page, node):
            left_to_model[first:last] = b"\1" * (last - first)
    for index in range(start, end):
        if not left_to_model[index] and not page.places[index][0] & _NEVER_PLAIN:
            yield blocks[index]


def plain_asides(page: Walker, main: Node) -> Iterator[Block]:
    """What a style sheet would hide within the content, and the small print after it."""
    for start, end, _, names, element in page.nodes:
        is_small = main[0] <= start < main[1] and 2 * (end - start) < main[1] - main[0]
        if is_small and _HIDING_NAME.search(names) and not _FOR_A_WIDTH.search(names) and not context.can_open(element):
            yield from page.blocks[start:end]
    yield from (block for block in page.blocks[main[1] :] if block.region in ("nav", "footer") or "©" in block.text)


def _may_be_footer(block: Block) -> bool:
    return block.tag == "div" or 2 * block.link_chars > len(block.text) or "©" in block.text


def _is_furniture(page: Walker, node: Node) -> bool:
    start, end, tag, names, element = node
    blocks, said = page.blocks[start:end], f"{names} {element.get('role', '')}".lower()
    if NOTES.search(said) or tag in HEADINGS or tag in ("pre", "li", "td", "th", "tr"):
        return False
    if tag in ("form", "footer") or (tag == "button" and element.get("aria-expanded") is None):
        return blocks[0].tag not in HEADINGS
    if tag == "aside":
        return not _CALLOUT.search(said)
    size = sum(len(block.text) for block in blocks)
    mostly_links = 2 * sum(block.link_chars for block in blocks) > size
    if tag == "table" or any(block.tag in ("td", "th") for block in blocks):
        return mostly_links and bool(_FURNITURE_NAME.search(said))
    if tag in ("p", "div", "section") and size < MAX_APPEAL_CHARS and _is_appeal(node, blocks):
        return True
    links = [link.href for link in page.links[page.places[start - 1][1] if start else 0 : page.places[end - 1][1]]]
    if mostly_links and any(map(_SHARING.search, links)):
        return True
    # Teasers lead to the site's other pages; sources lead off it.
    within_site = any(not href.startswith(("#", "http")) for href in links)
    opens_with_link = blocks[0].tag in HEADINGS and blocks[0].link_chars and end - start <= MAX_TEASER_BLOCKS
    if within_site and ((opens_with_link and tag in ("article", "div")) or (mostly_links and names)):
        return True
    return bool(_FURNITURE_NAME.search(said))


def _is_appeal(node: Node, blocks: list[Block]) -> bool:
    asks = any(field.get("type") not in ("checkbox", "radio", "hidden") for field in node[4].iter("input"))
    return asks or any(APPEAL.search(block.text) for block in blocks)
