"""One walk over a tree, giving its blocks, links and figures, and the outline of elements that holds them."""

import re
import sys
from typing import Any

from crawler.extraction import context, marks
from crawler.extraction.code import CODE_STYLE, code_language, code_text, is_code_without_pre, numbered_code
from crawler.extraction.content import Block, Figure, Frame
from crawler.extraction.context import (
    HEADINGS,
    REGIONS,
    ROLE_TAGS,
    TAG_FLAGS,
    TELLING_ATTRIBUTES,
    UNSEEN,
    attribute_flags,
)
from crawler.extraction.frames import FRAME_TAGS, are_short_cells, frame_detail, opens_with_headers
from crawler.extraction.images import image_mark
from crawler.extraction.marks import EDGE, collapsed, plain
from crawler.extraction.menus import is_menu
from crawler.extraction.options import PARSER_MAX_NESTING
from crawler.extraction.parsing import Element
from crawler.extraction.phrasing import HANDLERS, SPAN_KINDS, PhrasingWalker
from crawler.extraction.typography import FIRST_IDEOGRAPH, ZERO_WIDTH, unwrapped
from crawler.extraction.widgets import WIDGET_CLASSES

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
LASTING_ROLES = HEADINGS | {"figcaption", "caption", "summary", "dt"}  # a `div` inside one of these is still that
CALLS_PER_LEVEL = 5
_KEEPS_LINES = re.compile(r"white-space:\s*pre-")
_IMAGE_MARK = EDGE + marks.IMAGE

# An element that holds text: (its first block, the end of its blocks, tag, class and id, element).
Node = tuple[int, int, str, str, Element]


class Walker(PhrasingWalker):
    def __init__(self, strict: bool, fold_menus: bool) -> None:
        super().__init__(strict)
        self.fold_menus = fold_menus
        self.frames: list[Frame] = []
        self.figures: list[Figure] = []
        self.nodes: list[Node] = []  # children before their parents
        # Of each block: context flags, the counts of links, images and controls so far, and its inline classes.
        self.places: list[tuple[int, int, int, int, str]] = []
        self.data_tables: set[tuple[int, int]] = set()  # the span of blocks of each
        self.flags = 0
        self.frame = -1
        self.carried = ""  # marks that were open when the block began
        self.loose_figures: list[Figure] = []  # until text is found around them
        self.layout_signs = 0  # headings, code and tables so far: a table of data holds none

    def flush(self) -> None:
        parts = self.parts
        marked = written = self.carried + "".join(parts)
        parts.clear()
        if EDGE in marked:
            text = plain(marked)
            self.carried = "".join(self.open_marks)
        else:
            text, marked = collapsed(marked), ""
        if text and (len(text) > 2 or text.strip(ZERO_WIDTH)):
            if text[-1] >= FIRST_IDEOGRAPH or text[0] >= FIRST_IDEOGRAPH:
                written = unwrapped(written)
                text, marked = plain(written), marked and written
            if self.prefix:
                text, marked, self.prefix = self.prefix + text, marked and self.prefix + marked, ""
            link_chars = len(text) if self.link_depth or self.link_chars > len(text) else self.link_chars
            self.add_block(text, self.role, link_chars, marked)
        elif marked and _IMAGE_MARK in marked and self.region == "body" and not self.flags & UNSEEN:
            figure = Figure(len(self.blocks), self.frame, marked)
            self.figures.append(figure)
            self.loose_figures.append(figure)
        self.flushes += 1
        self.link_chars = 0
        self.lead_class = ""
        self.seam = -1

    def add_block(self, text: str, tag: str, link_chars: int, marked: str) -> None:
        flags = self.flags
        self.blocks.append(Block(text, tag, self.region, link_chars, 0.0, self.frame, marked, flags & UNSEEN != 0))
        self.places.append((flags, len(self.links), self.images, self.controls, self.lead_class))

    def block(self, element: Element) -> None:
        parts = self.parts
        if parts:
            self.flush()
        tag: Any = element.tag
        names, telling = "", False
        for name, value in element.items():
            if name == "class":
                is_widget = not WIDGET_CLASSES.isdisjoint(value.split()) if " " in value else value in WIDGET_CLASSES
                if is_widget and self.widget(element):
                    self.rule(element)
                    return
                names = f"{names} {value}" if names else value
            elif name == "id":
                names = f"{names} {value}"
            elif name == "style":
                telling = telling or "none" in value or "hidden" in value or "pre-" in value
                if "white-space" in value and CODE_STYLE.match(value) and is_code_without_pre(element):
                    tag = "pre"
            elif name in TELLING_ATTRIBUTES:
                telling = True
                if name == "role" and tag in ("div", "span"):
                    tag = ROLE_TAGS.get(value, tag)
        blocks, loose, role = self.blocks, self.loose_figures, self.role
        start, loose_before = len(blocks), len(loose)
        if role not in LASTING_ROLES or tag in HEADINGS:
            self.role = tag
        if telling or tag in _TAGS_WITH_CONTEXT:
            self.read_in_context(element, tag, names, telling)
        elif len(element):
            self.children(element)
            if parts:
                self.flush()
        elif text := element.text:
            parts.append(text)
            self.flush()
        self.role = role
        end = len(blocks)
        if end > start:
            self.nodes.append((start, end, tag, names, element))
            while len(loose) > loose_before:
                figure = loose.pop()
                figure.start, figure.end = start, end

    def read_in_context(self, element: Element, tag: str, names: str, telling: bool) -> None:
        flags, region, frame = self.flags, self.region, self.frame
        if tag in TAG_FLAGS:
            self.flags |= TAG_FLAGS[tag]
            if tag in REGIONS:
                self.enter_region(tag, element, flags)
        if telling:
            self.read_attributes(element)
        if tag in FRAME_TAGS:
            self.frame = len(self.frames)
            self.frames.append((tag, frame, frame_detail(tag, element)))
        if tag in _READERS:
            _READERS[tag](self, element)
        elif (self.region != region or tag == "ul") and self.fold_menus and is_menu(element, tag, names, self.region):
            self.read_menu(element)
        elif telling and not len(element) and _KEEPS_LINES.search(element.get("style", "")):
            self.read_lines(element)
        else:
            self.children(element)
        if self.parts:
            self.flush()
        self.flags, self.region, self.frame = flags, region, frame

    def read_lines(self, element: Element) -> None:
        for line in (element.text or "").split("\n"):
            if line.strip():
                self.parts.append(line)
            self.line_break(element)

    def read_menu(self, element: Element) -> None:
        first = len(self.links)
        self.links_only(element)
        if text := "\n".join([link.text for link in self.links[first:] if link.text]):
            self.add_block(text, "menu", len(text), "")

    def enter_region(self, landmark: str, element: Element, outer_flags: int) -> None:
        heads_content = landmark == "header" and outer_flags & (context.ARTICLE | context.MAIN)
        is_page = landmark == "form" and (outer_flags & context.FORM or context.wraps_page(element))
        if not heads_content and not is_page:
            self.region = REGIONS[landmark]

    def read_attributes(self, element: Element) -> None:
        self.flags |= attribute_flags(element)
        role = element.get("role")
        if role in REGIONS:
            self.region = REGIONS[role]
        elif role == "heading" and element.find("p") is None:  # some forums give the role to whole comments
            tag = f"h{element.get('aria-level', '2')}"
            self.role = tag if tag in HEADINGS else "h2"

    def button(self, element: Element) -> None:
        """A button within a sentence is one of its words."""
        in_sentence = self.parts and (element.tail or "").strip() and self.role == "p"
        if not self.strict and (in_sentence or self.role == "th"):
            self.inline(element)
        elif self.role in HEADINGS and plain("".join(self.parts)):
            self.links_only(element)
        else:
            self.block(element)

    def noscript(self, element: Element) -> None:
        if len(element) and not any(text.strip() for text in element.itertext()):
            # The image for readers without scripts has the real address of a lazy one just before it.
            image = next(element.iter("img"), None)
            if image is not None and not self.strict and (mark := image_mark(image)):
                if self.parts and self.parts[-1].startswith(_IMAGE_MARK):
                    self.parts[-1] = mark
                else:
                    self.image(image)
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

    def code_block(self, element: Element) -> None:
        self.rule(element)
        start = len(self.blocks)
        self.read_code(element)
        if len(self.blocks) > start:
            self.nodes.append((start, start + 1, "pre", element.get("class", ""), element))

    def table_foot(self, element: Element) -> None:
        if not _is_early(element):
            self.children(element)

    def read_table(self, element: Element) -> None:
        if cells := numbered_code(element):
            self.read_code(element, cells)
            return
        frame, start, signs = self.frame, len(self.blocks), self.layout_signs
        self.children(element)
        for foot in filter(_is_early, element.iterchildren("tfoot")):
            self.children(foot)
        if self.parts:
            self.flush()
        holds_data = opens_with_headers(self.frames, frame) or (
            self.layout_signs == signs and are_short_cells(self.blocks[start:])
        )
        if holds_data and element.get("role") not in ("presentation", "none"):
            self.frames[frame] = ("table", self.frames[frame][1], len(self.frames))
            self.data_tables.add((start, len(self.blocks)))
        self.layout_signs += 1


def _is_early(foot: Element) -> bool:
    """HTML 4 put a table's foot before its body."""
    table = foot.getparent()
    return table is not None and table.tag == "table" and foot.getnext() is not None


_READERS = {"pre": Walker.read_code, "table": Walker.read_table, **dict.fromkeys(HEADINGS, Walker.read_heading)}
_TAGS_WITH_CONTEXT = frozenset({*TAG_FLAGS, *FRAME_TAGS, *_READERS})
HANDLERS |= {
    **dict.fromkeys(BLOCK_TAGS, Walker.block),
    **dict.fromkeys(SKIPPED_TAGS, Walker.skip),
    **dict.fromkeys(SPAN_KINDS, Walker.styled),
    **dict.fromkeys(("sup", "sub"), Walker.script_level),
    **dict.fromkeys(("img", "amp-img"), Walker.image),
    **dict.fromkeys(("label", "input"), Walker.control),
    "a": Walker.anchor,
    "code": Walker.code,
    "area": Walker.links_only,
    **dict.fromkeys(("span", "font", "small", "time", "u"), Walker.inline),
    "br": Walker.line_break,
    "tfoot": Walker.table_foot,
    "hr": Walker.rule,
    "q": Walker.quotation,
    "button": Walker.button,
    "noscript": Walker.noscript,
    "template": Walker.template,
    "script": Walker.script,
    "math": Walker.math,
    "mjx-container": Walker.drawn_math,
}


def walk(roots: list[Element], strict: bool = False, fold_menus: bool = True) -> Walker:
    try:
        return _walk(roots, Walker(strict, fold_menus))
    except RecursionError:
        # Calls between Python functions use no C stack, and the parser bounds the depth.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + CALLS_PER_LEVEL * PARSER_MAX_NESTING))
        return _walk(roots, Walker(strict, fold_menus))


def _walk(roots: list[Element], walker: Walker) -> Walker:
    for root in roots:
        walker.block(root)
    return walker
