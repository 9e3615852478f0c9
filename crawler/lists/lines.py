"""A document as a flat run of lines: headings, items, table rows and paragraphs, each with its links."""

import re
from dataclasses import dataclass, field
from typing import Literal

from lxml import etree

from crawler.extraction.parsing import Element

Kind = Literal["heading", "item", "row", "paragraph", "code"]

CELL_BREAK = "\x1f"
SUMMARY_LEVEL = 7  # a <summary> heads its <details> like a heading below h6

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"summary": SUMMARY_LEVEL}
_KINDS: dict[str, Kind] = {"li": "item", "dt": "item", "tr": "row", "pre": "code"}
_BREAKS = frozenset(
    ("p", "div", "blockquote", "section", "article", "details", "dd", "figure", "center", "td", "hr", "br")
)
_UNREAD = frozenset(("head", "script", "style", "template", "noscript", "svg", "button", "select"))
_FURNITURE = frozenset(("nav", "footer", "aside"))
_FURNITURE_NAME = re.compile(r"(?:^| )(?:(?:site|page)[-_])?(?:footer|sidebar|navbar|sponsors?)(?: |$)")
_FURNITURE_ROLES = frozenset(("navigation", "contentinfo", "banner", "complementary"))


@dataclass(slots=True)
class Anchor:
    href: str
    start: int  # offsets in the line's text
    end: int = 0


@dataclass(slots=True, eq=False)
class Line:
    kind: Kind
    level: int = 0  # of a heading
    parent: "Line | None" = None  # the item that it is nested in, or the first line of its paragraph
    summary: "Line | None" = None  # of the <details> that holds it
    header: "Line | None" = None  # the first row of its table
    furniture: bool = False
    text: str = ""  # white space as written, with CELL_BREAK after each cell
    anchors: list[Anchor] = field(default_factory=list)
    bold: tuple[int, int] | None = None  # offsets of its first bold run


def _is_furniture(element: Element, tag: str) -> bool:
    if tag not in ("div", "section", "ul", "header"):
        return tag in _FURNITURE
    names = f"{element.get('id', '')} {element.get('class', '')}"
    return element.get("role") in _FURNITURE_ROLES or _FURNITURE_NAME.search(names) is not None


def _lays_out(row: Element) -> bool:
    """Whether a table's row holds part of the page, as in an e-mail, and not the fields of one thing."""
    return len(row) < 2 or next(row.iter("table"), None) is not None


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.open: list[tuple[Element, Line]] = []  # headings, items and rows that have not ended
        self.loose: Line | None = None  # the paragraph being read outside any of those
        self.paragraph_start: Line | None = None
        self.summaries: list[Line | None] = [None]
        self.headers: list[Line | None] = [None]
        self.furniture: Element | None = None
        self.anchor: tuple[Line, Anchor] | None = None
        self.bold: tuple[Line, int] | None = None
        self.term: Line | None = None

    def new_line(self, kind: Kind, level: int = 0) -> Line:
        parent = self.open[-1][1] if self.open else self.paragraph_start
        line = Line(kind, level, parent, self.summaries[-1], furniture=self.furniture is not None)
        self.lines.append(line)
        return line

    def current(self) -> Line:
        if self.open:
            return self.open[-1][1]
        if self.loose is None:
            self.loose = self.new_line("paragraph")
            self.paragraph_start = self.paragraph_start or self.loose
        return self.loose

    def write(self, text: str | None) -> None:
        if text and (self.open or self.loose or not text.isspace()):
            line = self.current()
            # With one reference to the string, CPython appends in place, so long lines stay linear.
            written, line.text = line.text, ""
            written += text
            line.text = written

    def boundary(self, tag: str) -> None:
        if self.open:
            self.write(" ")
        self.loose = None
        if tag != "br":
            self.paragraph_start = None

    def start(self, element: Element, tag: str) -> None:
        if self.furniture is None and _is_furniture(element, tag):
            self.boundary(tag)
            self.furniture = element
        if tag == "a" and (href := element.get("href")):
            line = self.current()
            self.anchor = (line, Anchor(href.strip(), len(line.text), len(line.text)))
            line.anchors.append(self.anchor[1])
        elif tag in ("b", "strong") or (tag in _HEADING_LEVELS and self.open):  # a card's heading is its name
            self.bold = (self.current(), len(self.current().text))
        elif tag == "tr" and _lays_out(element):
            self.boundary(tag)
        elif tag in _KINDS or tag in _HEADING_LEVELS:
            self.open_line(element, tag)
        elif tag == "dd" and self.term is not None:
            self.open.append((element, self.term))
            self.write(" - ")
        elif tag == "table":
            self.headers.append(None)
        elif tag in _BREAKS:
            self.boundary(tag)
            if tag == "details":
                self.summaries.append(self.summaries[-1])

    def open_line(self, element: Element, tag: str) -> None:
        self.boundary(tag)
        line = self.new_line(_KINDS.get(tag, "heading"), _HEADING_LEVELS.get(tag, 0))
        self.open.append((element, line))
        if self.anchor is not None and not self.anchor[0].text.strip():  # a link round a whole card
            self.anchor[0].anchors.pop()
            self.anchor = (line, Anchor(self.anchor[1].href, 0))
            line.anchors.append(self.anchor[1])
        if tag == "tr":
            line.header = self.headers[-1] = self.headers[-1] or line
        elif tag == "dt":
            self.term = line
        elif tag == "summary":
            self.summaries[-1] = line

    def end(self, element: Element, tag: str) -> None:
        if self.open and self.open[-1][0] is element:
            self.open.pop()
        elif tag == "a" and self.anchor is not None:
            self.anchor[1].end, self.anchor = len(self.anchor[0].text), None
        elif (tag in ("b", "strong") or tag in _HEADING_LEVELS) and self.bold is not None:
            line, start = self.bold
            line.bold, self.bold = line.bold or (start, len(line.text)), None
        elif tag in ("td", "th") and self.open:
            self.write(CELL_BREAK)
        elif tag == "table":
            self.headers.pop()
        elif tag in _BREAKS and tag != "br":
            self.boundary(tag)
            if tag == "details":
                self.summaries.pop()
        if element is self.furniture:
            self.boundary(tag)
            self.furniture = None


def read_lines(root: Element) -> list[Line]:
    reader = _Reader()
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = str(element.tag)
        if event == "end":
            reader.end(element, tag)
            reader.write(element.tail if element is not root else None)
        elif tag in _UNREAD:
            walk.skip_subtree()
        else:
            reader.start(element, tag)
            reader.write(element.text)
    return [line for line in reader.lines if line.anchors or line.text.strip()]
