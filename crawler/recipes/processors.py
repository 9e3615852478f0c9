"""The shipped processors. Each takes an element, which it may change, and returns an element or text."""

import re

from lxml import etree

from crawler.extraction.parsing import Element
from crawler.extraction.walk import walk
from crawler.recipes.selectors import compiled

PRESENTATIONAL_TAGS = ("b", "i", "u", "tt", "em", "strong", "span", "font", "big", "small", "mark")
_DOOMED = "winnow-removed"
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def remove(element: Element, selector: str) -> Element:
    """Drop what the selector matches inside the element."""
    remove_matches(element, selector)
    return element


def unwrap(element: Element, tags: list[str] | tuple[str, ...] | str = PRESENTATIONAL_TAGS) -> Element:
    """Replace these tags with what they hold."""
    etree.strip_tags(element, *([tags] if isinstance(tags, str) else tags))
    return element


def text(element: Element | str) -> str:
    """What a reader sees, with a line for each block."""
    if isinstance(element, str):
        return element.strip()
    if element.tag == "meta":
        return element.get("content", "").strip()
    return "\n".join(block.text for block in walk([element]).blocks)


def replace(element: Element | str, pattern: str, replacement: str = "") -> Element | str:
    """`re.sub` on text, or on each run of text between an element's tags."""
    if isinstance(element, str):
        return re.sub(pattern, replacement, element)
    for each in element.iter():
        if each.text:
            each.text = storable(re.sub(pattern, replacement, each.text))
        if each.tail and each is not element:
            each.tail = storable(re.sub(pattern, replacement, each.tail))
    return element


def remove_matches(root: Element, selector: str) -> int:
    found = compiled(selector)(root)
    # Sites put classes such as "has-sidebar" on the body, and nobody means to remove that.
    doomed = [
        each
        for each in (found if isinstance(found, list) else [])
        if isinstance(each, Element) and each is not root and each.tag != "body"
    ]
    for each in doomed:
        each.tag = _DOOMED
    etree.strip_elements(root, _DOOMED, with_tail=False)
    return len(doomed)


def storable(words: str) -> str:
    """lxml parses control characters but will not be given them."""
    return _UNSTORABLE.sub(" ", words)
