"""The containers that Markdown shows: lists, quotes and tables."""

from typing import Any

from crawler.extraction.content import Block, Frame
from crawler.extraction.parsing import Element

FRAME_TAGS = frozenset({"ul", "ol", "li", "blockquote", "table", "tr", "td", "th"})
MAX_CELL_CHARS = 1000  # a table with a longer cell lays out the page, unless it has header cells
MAX_SPAN = 100


def frame_detail(tag: str, element: Element) -> Any:
    """See `content.Frame`."""
    if tag == "li":
        return None if element.get("value") is None else _number(element, "value")
    if tag == "ol":
        if element.get("reversed") is None:
            return _number(element, "start"), 1
        return _number(element, "start") if element.get("start") else len(element), -1
    if tag in ("td", "th"):
        if not element.keys():
            return 1, 1
        return min(_number(element, "rowspan") or MAX_SPAN, MAX_SPAN), min(_number(element, "colspan") or 1, MAX_SPAN)
    return None


def _number(element: Element, name: str) -> int:
    written = element.get(name, "").strip()
    return int(written) if written.isdecimal() and len(written) < 9 else 1


def opens_with_headers(frames: list[Frame], table: int) -> bool:
    return [tag for tag, _, _ in frames[table + 2 : table + 5]].count("th") > 1


def are_short_cells(blocks: list[Block]) -> bool:
    sizes: dict[int, int] = {}
    for block in blocks:
        sizes[block.frame] = sizes.get(block.frame, 0) + len(block.text)
    return len(sizes) > 1 and max(sizes.values()) <= MAX_CELL_CHARS
