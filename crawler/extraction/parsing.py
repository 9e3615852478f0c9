"""HTML text to an lxml tree that holds all of it, within stated limits."""

import re
from itertools import islice
from typing import TypeAlias

from lxml import etree

from crawler.extraction.options import PARSER_MAX_NESTING, ExtractionOptions
from crawler.refusals import Refused

Element: TypeAlias = etree._Element

HEAD_TAGS = frozenset({"title", "meta", "link", "base", "script", "style", "noscript", "template"})
_START_TAG = re.compile(r"<[a-zA-Z]")
_LINK_TAG = re.compile(r"<[aA]\s")
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HAS_TEXT = etree.XPath("boolean(.//text()[normalize-space()][not(parent::script or parent::style)])")


def parse_html(html: str, options: ExtractionOptions) -> Element:
    """The `html` element, which always has a `body`. Elements are plain `lxml.etree` ones; comments are gone."""
    _check_counts(html, options)
    root = _parse(html, options)
    if _ends_early(root):
        root = _parse(_DOCUMENT_END.sub("", html), options)
    _gather_body(root)
    return root


def _too_large(what: str, limit: int, setting: str) -> Refused:
    return Refused("too_large", f"The page has more than {limit:,} {what}, the limit of {setting}.")


def _check_counts(html: str, options: ExtractionOptions) -> None:
    for tag, limit, what, setting in (
        (_START_TAG, options.max_elements, "elements", "WINNOW_MAX_ELEMENTS"),
        (_LINK_TAG, options.max_links, "links", "WINNOW_MAX_LINKS"),
    ):
        could_exceed = len(html) > 3 * limit and html.count("<") > limit
        if could_exceed and next(islice(tag.finditer(html), limit, None), None):
            raise _too_large(what, limit, setting)


def _parse(html: str, options: ExtractionOptions) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(html.removeprefix("\ufeff").encode("utf-8", "replace"), parser)
    if root is None:
        return etree.Element("html")
    limit = options.max_nesting
    stopped = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log.filter_from_fatals())
    if stopped or (limit < PARSER_MAX_NESTING and _is_deeper(root, limit)):
        raise _too_large("levels of nesting", limit, "WINNOW_MAX_NESTING")
    return root


def _is_deeper(root: Element, limit: int) -> bool:
    level = [root]
    for _ in range(limit):
        level = [child for element in level for child in element]
    return bool(level)


def _after_body(root: Element) -> list[Element]:
    body = root.find("body")
    return [*(body.itersiblings() if body is not None else ()), *root.itersiblings()]


def _ends_early(root: Element) -> bool:
    """Whether text follows `</body>` or `</html>`, which browsers ignore and libxml2 obeys."""
    tails = (child.tail or "" for child in root)
    return any(map(str.strip, tails)) or any(map(_HAS_TEXT, _after_body(root)))


def _gather_body(root: Element) -> None:
    """libxml2 leaves elements that it does not know, such as `main`, in the head when `<body>` is implied."""
    late = _after_body(root)
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    early = [child for head in root.iterchildren("head") for child in head if child.tag not in HEAD_TAGS]
    if early:
        holder = etree.Element("div")
        holder.extend(early)
        holder.tail, body.text = _storable(body.text), None
        body.insert(0, holder)
    body.extend(late)


def _storable(text: str | None) -> str:
    """lxml parses control characters but will not be given them."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text or "")
