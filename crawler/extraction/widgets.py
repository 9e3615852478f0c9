"""Elements that publishing tools add, known by their class: drawn formulas, embeds, controls and subscribe boxes."""

import re
from typing import Any, Literal

import orjson
from lxml import etree

from crawler.extraction.parsing import Element

Widget = Literal[
    "appeal", "chrome", "unseen", "formula", "note", "embed", "code", "drawn formula", "note number", "permalink"
]

_CLASSES: dict[Widget, str] = {
    "appeal": "subscription-widget-wrap subscription-widget-wrap-editor subscription-widget subscribe-widget "
    "button-wrapper captioned-button-wrap",
    "chrome": "image-link-expand mw-editsection mw-cite-backlink MathJax_Preview",
    "permalink": "headerlink header-anchor heading-anchor anchor-link hash-link anchorjs-link",
    "drawn formula": "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML",
    "code": "cm-content CodeMirror-code view-lines code-block codeblock code-lines sourceCode hljs w3-code",
    "note number": "footnote-number",
    "unseen": "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only show-for-sr",
    "formula": "katex mwe-math-element",
    "note": "sidenote marginnote footnote-text footnote-tooltip",
    "embed": "twitter-embed mention-wrap latex-rendered digest-post-embed image-gallery-embed youtube-wrap",
}
_WIDGETS = {name: widget for widget, names in _CLASSES.items() for name in names.split()}
_HEADING = re.compile("h[1-6]|dt|caption|figcaption")
WIDGET_CLASSES = frozenset(_WIDGETS)


def widget_of(element: Element) -> Widget | None:
    names = element.get("class", "").split()
    if "button-wrapper" in names and element.get("data-attrs") is None:
        return None  # a common name, but only Substack's buttons have the attribute
    return next((_WIDGETS[name] for name in names if name in _WIDGETS), None)


def is_permalink(anchor: Element) -> bool:
    """Beside a heading's words. Some generators put the words themselves inside it."""
    parent = anchor.getparent()
    if anchor.tag != "a" or parent is None or not _HEADING.fullmatch(str(parent.tag)):
        return False
    return len("".join(parent.itertext()).strip()) > len("".join(anchor.itertext()).strip())


def has_source(drawing: Element) -> bool:
    """MathJax 2 leaves a formula's TeX in a script after its drawing."""
    following = drawing.getnext()
    return following is not None and following.get("type", "").startswith("math/tex")


def embedded(element: Element) -> Element | None:
    """What one of Substack's empty elements stands for, built from its `data-attrs`. None if it speaks for itself."""
    if any(text.strip() for text in element.itertext()) and "latex-rendered" not in element.get("class", ""):
        return None
    try:
        return _build(orjson.loads(element.get("data-attrs", "")))
    except (ValueError, TypeError, AttributeError, KeyError):  # not the shape that Substack writes
        return None


def _build(attrs: dict[str, Any]) -> Element:
    holder = etree.Element("span")
    if tex := attrs.get("persistentExpression"):
        etree.SubElement(etree.SubElement(holder, "p"), "math", alttext=tex, display="block")
    elif tweet := attrs.get("full_text"):
        quote = etree.SubElement(holder, "blockquote")
        for line in tweet.splitlines():
            etree.SubElement(quote, "p").text = line
        author = attrs.get("name") or attrs.get("username") or attrs.get("url")
        _add_link(etree.SubElement(quote, "p"), author, attrs.get("url"))
    elif gallery := attrs.get("gallery"):
        figure = etree.SubElement(holder, "figure")
        for image in gallery.get("images", ()):
            etree.SubElement(figure, "img", src=image["src"])
        etree.SubElement(figure, "figcaption").text = gallery.get("caption")
    elif address := attrs.get("canonical_url"):
        _add_link(etree.SubElement(holder, "p"), attrs.get("title") or address, address)
    elif video := attrs.get("videoId"):
        address = f"https://www.youtube.com/watch?v={video}"
        _add_link(etree.SubElement(holder, "p"), address, address)
    else:
        _add_link(holder, attrs["name"], attrs.get("url"))
    return holder


def _add_link(parent: Element, text: str | None, address: str | None) -> None:
    etree.SubElement(parent, "a", {"href": address} if address else {}).text = text
