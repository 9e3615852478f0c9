"""Winnow's extraction in the shape of ReadabiliPy 0.3."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any

from lxml import etree, html
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from crawler.document import Document
from crawler.extraction.parsing import Element
from crawler.recipes.processors import storable
from crawler.stages import extract

BLOCKS = frozenset("div p h1 h2 h3 h4 h5 h6 pre blockquote ul ol li table thead tbody tr th td".split())  # noqa: SIM905
LISTS = ("ul", "ol")
SCRIPT_MARKS = {"sup": "^", "sub": "_"}
INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cn", "Co", "Cs")
TEX = re.compile(r"\$\$[^$]{1,2000}\$\$|\$(?=[^\s$])[^$*`\[]{0,300}\\[^$]{1,300}(?<=\S)\$(?!\w)")


class SimpleTree(html.HtmlElement):
    """An lxml element that prints as its HTML, as ReadabiliPy's tree does."""

    def __str__(self) -> str:
        return _serialized(self)


def simple_json_from_html_string(
    html: str | bytes,
    content_digests: bool = False,
    node_indexes: bool = False,
    use_readability: bool = False,
    url: str | None = None,
) -> dict[str, Any]:
    """`use_readability` is accepted so that calls need no change. Winnow's engine is used either way."""
    return simple_json(extract(html, url), content_digests, node_indexes)


def simple_tree_from_html_string(html: str | bytes, url: str | None = None) -> SimpleTree:
    """The main content, as a `div` in which all text is inside block elements."""
    return _simple_tree(extract(html, url).markdown)


def simple_json(document: Document, content_digests: bool = False, node_indexes: bool = False) -> dict[str, Any]:
    tree = _simple_tree(document.markdown)
    plain = _flattened(tree)
    if content_digests:
        _add_digests(plain)
    if node_indexes:
        _add_indexes(plain, "0")
    return {
        "title": document.title,
        "byline": ", ".join(document.authors) or None,
        "date": document.published,
        "content": _serialized(tree),
        "plain_content": _serialized(plain),
        "plain_text": list(_text_blocks(plain)),
    }


def _serialized(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", method="html")


def _keep_tex(state: StateInline, silent: bool) -> bool:
    """Backslashes in maths are not Markdown's escapes."""
    found = TEX.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "$" else None
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    renderer.inline.ruler.before("text", "tex", _keep_tex)
    return renderer


def _simple_tree(markdown: str) -> SimpleTree:
    renderer = _renderer()
    tokens = renderer.parse(markdown)
    for token in tokens:
        token.hidden = False  # or an item with a list of its own would start with bare text
    parser = etree.HTMLParser(huge_tree=True)
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=SimpleTree))
    page = etree.fromstring(f"<div>{storable(renderer.renderer.render(tokens, renderer.options, {}))}</div>", parser)
    root = page.find("body/div")
    assert isinstance(root, SimpleTree)
    for block in list(root.iter(*BLOCKS)):
        block.tail = None
        if _is_parent(block):
            block.text = None
    for item in list(root.iter("li")):
        if len(item) == 1 and (paragraph := item[0]).tag == "p":
            item.text, item[:] = paragraph.text, list(paragraph)
    return root


def _is_parent(element: Element) -> bool:
    return any(child.tag in BLOCKS for child in element)


def _normalized(text: str) -> str:
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(mark for mark in text if unicodedata.category(mark) not in INVISIBLE_CATEGORIES)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _flattened(tree: Element) -> Element:
    plain = deepcopy(tree)
    for inline in plain.iter("br", *SCRIPT_MARKS):
        inline.text = SCRIPT_MARKS.get(str(inline.tag), " ") + (inline.text or "")
    for block in list(plain.iter(*BLOCKS)):
        if not _is_parent(block):
            block.text = _normalized("".join(block.itertext()))
            del block[:]
    return plain


def _add_digests(element: Element) -> str:
    digests = [_add_digests(child) for child in element]
    if len(digests) == 1:
        digest = digests[0]
    else:
        hashed = "".join(digests) if digests else element.text
        digest = hashlib.sha256(hashed.encode()).hexdigest() if hashed else ""
    element.set("data-content-digest", digest)
    return digest


def _add_indexes(element: Element, index: str) -> None:
    element.set("data-node-index", index)
    for number, child in enumerate(element, 1):
        _add_indexes(child, f"{index}.{number}")


def _text_blocks(element: Element) -> Iterator[dict[str, str]]:
    if element.tag in LISTS:
        text = " ".join(f"* {item}," for item in map(_item_text, element.iter("li")) if item)
    else:
        text = element.text or ""
        for child in element:
            yield from _text_blocks(child)
    if text:
        index = element.get("data-node-index")
        yield {"node_index": index, "text": text} if index else {"text": text}


def _item_text(element: Element) -> str:
    """Without the items of its own lists, which follow it."""
    parts = [element.text, *(_item_text(child) for child in element if child.tag not in LISTS)]
    return " ".join(filter(None, parts))
