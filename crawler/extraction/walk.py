"""One walk over a tree, giving its blocks, links and figures, and the outline of elements that holds them."""

import sys
from typing import Any

from crawler.extraction import context, marks
from crawler.extraction.code import code_language, code_text, numbered_code
from crawler.extraction.content import Block, Figure, Frame
from crawler.extraction.context import REGIONS, TAG_FLAGS, TELLING_ATTRIBUTES, UNSEEN, attribute_flags
from crawler.extraction.marks import EDGE, plain
from crawler.extraction.parsing import PARSER_MAX_NESTING, Element
from crawler.extraction.phrasing import SPAN_KINDS, PhrasingWalker
from crawler.extraction.widgets import is_substack_button, widget_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = (
    "div", "p", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "main",
    "nav", "header", "footer", "aside", "form", "button", "table", "tr", "td", "th", "caption", "blockquote", "pre",
    "figure", "figcaption", "details", "summary", "address", "fieldset", "legend", "center", "dialog", "noscript",
    "hgroup", "menu", "search", "body", "html",
)  # fmt: skip
SKIPPED_TAGS = (
    "style", "svg", "head", "title", "meta", "link", "iframe", "select", "datalist", "textarea", "rt", "rp", "video",
    "audio", "canvas", "noembed", "noframes",
)  # fmt: skip
FRAME_TAGS = frozenset({"ul", "ol", "li", "blockquote", "table", "tr", "td", "th"})
LASTING_ROLES = HEADINGS | {"figcaption", "caption", "summary", "dt"}  # a `div` inside one of these is still that
MAX_CELL_CHARS = 1000  # a table with a longer cell lays out the page, unless it has header cells
MAX_SPAN = 100
CALLS_PER_LEVEL = 5
_IMAGE_MARK = EDGE + marks.IMAGE

# An element that holds text: (number, its parent's number, first block, end of its blocks, tag, class, element).
Node = tuple[int, int, int, int, str, str, Element]


class Walker(PhrasingWalker):
    def __init__(self, strict: bool = False) -> None:
        super().__init__(strict)
        self.frames: list[Frame] = []
        self.figures: list[Figure] = []
        self.nodes: list[Node] = []  # children before their parents
        self.places: list[tuple[int, int, str]] = []  # of each block: node number, context flags, inline classes
        self.node = self.node_count = 0
        self.flags = 0
        self.frame = -1
        self.role = "div"
        self.carried = ""  # marks that were open when the block began
        self.loose_figures: list[tuple[int, Figure]] = []  # with their node numbers, until text is found around them
        self.layout_signs = 0  # headings, code and tables so far: a table of data holds none

    def flush(self) -> None:
        parts = self.parts
        marked = self.carried + "".join(parts)
        parts.clear()
        if EDGE in marked:
            text = plain(marked)
            self.carried = "".join(self.open_marks)
        else:
            text, marked = " ".join(marked.split()), ""
        if text and (len(text) > 2 or text.strip("\u200b\u200c\u200d\u2060\ufeff ")):
            link_chars = len(text) if self.link_depth else min(self.link_chars, len(text))
            self.add_block(text, self.role, link_chars, marked)
        elif _IMAGE_MARK in marked and self.region == "body" and not self.flags & UNSEEN:
            figure = Figure(len(self.blocks), self.frame, marked)
            self.figures.append(figure)
            self.loose_figures.append((self.node, figure))
        self.flushes += 1
        self.link_chars, self.lead_class, self.seam = 0, "", -1

    def add_block(self, text: str, tag: str, link_chars: int, marked: str) -> None:
        flags = self.flags
        self.blocks.append(Block(text, tag, self.region, link_chars, 0.0, self.frame, marked, flags & UNSEEN != 0))
        self.places.append((self.node, flags, self.lead_class))

    def block(self, element: Element) -> None:
        if self.parts:
            self.flush()
        tag: Any = element.tag
        names = element.get("class", "")
        if names and (widget := widget_of(names)) not in (None, "line", "note") and self.widget(element, widget):
            if self.parts:
                self.flush()
            return
        flags, region, role, frame, parent = self.flags, self.region, self.role, self.frame, self.node
        if role not in LASTING_ROLES or tag in HEADINGS:
            self.role = tag
        if tag in TAG_FLAGS:
            self.flags |= TAG_FLAGS[tag]
            if tag in REGIONS:
                self.enter_region(tag, element, flags)
        if not TELLING_ATTRIBUTES.isdisjoint(element.keys()):
            self.read_attributes(element)
        if tag in FRAME_TAGS:
            self.frame = len(self.frames)
            self.frames.append((tag, frame, None if tag in ("ul", "li") else _frame_detail(tag, element)))
        self.node = number = self.node_count = self.node_count + 1
        blocks = self.blocks
        start = len(blocks)

        if tag in _READERS:
            _READERS[tag](self, element)
        else:
            self.children(element)
        if self.parts:
            self.flush()

        end = len(blocks)
        if end > start:
            self.nodes.append((number, parent, start, end, tag, names, element))
            loose = self.loose_figures
            while loose and loose[-1][0] >= number:
                figure = loose.pop()[1]
                figure.start, figure.end = start, end
        self.flags, self.region, self.role, self.frame, self.node = flags, region, role, frame, parent

    def enter_region(self, landmark: str, element: Element, outer_flags: int) -> None:
        heads_content = landmark == "header" and outer_flags & (context.ARTICLE | context.MAIN)
        if not heads_content and not (
            landmark == "form" and (outer_flags & context.FORM or context.wraps_page(element))
        ):
            self.region = REGIONS[landmark]

    def read_attributes(self, element: Element) -> None:
        self.flags |= attribute_flags(element)
        role = element.get("role")
        if role in REGIONS:
            self.region = REGIONS[role]
        elif role == "heading" and (tag := f"h{element.get('aria-level', '2')}") in HEADINGS:
            self.role = tag

    def paragraph(self, element: Element) -> None:
        if is_substack_button(element):
            self.links_only(element)
        else:
            self.block(element)

    def button(self, element: Element) -> None:
        """A button within a sentence is one of its words."""
        if not self.strict and self.parts and (element.tail or "").strip() and self.role == "p":
            self.inline(element)
        elif self.role in HEADINGS and plain("".join(self.parts)):
            self.links_only(element)
        else:
            self.block(element)

    def noscript(self, element: Element) -> None:
        if len(element) and not any(text.strip() for text in element.itertext()):
            if not self.strict and self.last_image not in self.parts[-3:]:
                self.children(element)
        elif not self.parts or len(element) > 1:
            self.block(element)

    def template(self, element: Element) -> None:
        if element.get("shadowrootmode") and not self.strict:
            self.children(element)

    def rule(self, element: Element) -> None:
        if self.parts:
            self.flush()

    def read_heading(self, element: Element) -> None:
        self.layout_signs += 1
        self.children(element)

    def read_code(self, element: Element, cells: list[Element] | None = None) -> None:
        self.layout_signs += 1
        self.links_only(element)
        text = "\n".join(map(code_text, cells or [element]))
        if text.strip():
            inner = next(cells[0].iter("pre"), element) if cells else element
            self.add_block(text, "pre", 0, code_language(inner) or code_language(element))

    def read_table(self, element: Element) -> None:
        if cells := numbered_code(element):
            self.read_code(element, cells)
            return
        frame, start, signs = self.frame, len(self.blocks), self.layout_signs
        self.children(element)
        if self.parts:
            self.flush()
        if element.get("role") not in ("presentation", "none") and self.holds_data(frame, start, signs):
            self.frames[frame] = ("table", self.frames[frame][1], len(self.frames))
        self.layout_signs += 1

    def holds_data(self, frame: int, start: int, signs: int) -> bool:
        first_cells = [tag for tag, _, _ in self.frames[frame + 2 : frame + 5]]
        if first_cells.count("th") > 1:
            return True
        if self.layout_signs != signs:
            return False
        sizes: dict[int, int] = {}
        for block in self.blocks[start:]:
            sizes[block.frame] = sizes.get(block.frame, 0) + len(block.text)
        return len(sizes) > 1 and max(sizes.values()) <= MAX_CELL_CHARS


def _number(element: Element, name: str) -> int:
    written = element.get(name, "").strip()
    return int(written) if written.isdecimal() and len(written) < 9 else 1


def _frame_detail(tag: str, element: Element) -> Any:
    if tag == "ol":
        return _number(element, "start")
    if tag in ("td", "th"):
        return min(_number(element, "rowspan") or MAX_SPAN, MAX_SPAN), min(_number(element, "colspan") or 1, MAX_SPAN)
    return None


_READERS = {"pre": Walker.read_code, "table": Walker.read_table, **dict.fromkeys(HEADINGS, Walker.read_heading)}
Walker.handlers = {
    **dict.fromkeys(BLOCK_TAGS, Walker.block),
    **dict.fromkeys(SKIPPED_TAGS, Walker.skip),
    **dict.fromkeys(SPAN_KINDS, Walker.styled),
    **dict.fromkeys(("sup", "sub"), Walker.script_level),
    **dict.fromkeys(("img", "amp-img"), Walker.image),
    **dict.fromkeys(("label", "input"), Walker.spaced),
    "a": Walker.anchor,
    "area": Walker.links_only,
    "p": Walker.paragraph,
    "br": Walker.line_break,
    "hr": Walker.rule,
    "q": Walker.quotation,
    "button": Walker.button,
    "noscript": Walker.noscript,
    "template": Walker.template,
    "script": Walker.script,
    "math": Walker.math,
    "mjx-container": Walker.drawn_math,
}


def walk(roots: list[Element], strict: bool = False) -> Walker:
    try:
        return _walk(roots, strict)
    except RecursionError:
        # Calls between Python functions use no C stack, and the parser bounds the depth.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + CALLS_PER_LEVEL * PARSER_MAX_NESTING))
        return _walk(roots, strict)


def _walk(roots: list[Element], strict: bool) -> Walker:
    walker = Walker(strict)
    for root in roots:
        walker.block(root)
    return walker
