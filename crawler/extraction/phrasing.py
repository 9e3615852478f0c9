"""The inline half of the walk: text, links, emphasis, formulas and images, gathered into the current block."""

import re
from collections.abc import Callable
from typing import Any

from lxml.etree import tostring

from crawler.extraction import marks, typography
from crawler.extraction.code import is_code_without_pre
from crawler.extraction.content import Block, Link, Region
from crawler.extraction.context import (
    ARIA_HIDDEN,
    COLLAPSED,
    HEADINGS,
    ROLE_TAGS,
    TELLING_ATTRIBUTES,
    UNSEEN,
    attribute_flags,
)
from crawler.extraction.images import image_mark
from crawler.extraction.marks import BREAK, CLOSE, EDGE, collapsed, plain, unmarked
from crawler.extraction.maths import formula, mathml_formula
from crawler.extraction.parsing import Element
from crawler.extraction.widgets import WIDGET_CLASSES, embedded, has_source, is_permalink, widget_of

SPAN_KINDS = {
    **dict.fromkeys(("b", "strong"), marks.STRONG),
    **dict.fromkeys(("i", "em"), marks.EMPHASIS),
    **dict.fromkeys(("s", "del", "strike"), marks.STRIKE),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), marks.CODE),
}
SPAN_MARKS = {tag: marks.mark(kind) for tag, kind in SPAN_KINDS.items()}
_DRAWN_BLOCK = re.compile(r"display\s*:\s*block")
MAX_UNSEEN_CHARS = 200  # text for screen readers that is longer is more than a label
MAX_MARK_NESTING = 8
MAX_LINK_TEXT_CHARS = 500
MAX_LEAD_CLASS_CHARS = 100


HANDLERS: dict[Any, Callable[[Any, Element], None]] = {}  # by tag; `walk` fills it


class PhrasingWalker:
    def __init__(self, strict: bool) -> None:
        self.strict = strict  # drop all that the semantic engine drops, even within a line
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.parts: list[str] = []  # text and marks of the block being read
        self.region: Region = "body"
        self.open_marks: list[str] = []  # spans that a block boundary would cut
        self.flushes = 0
        self.link_chars = 0
        self.link_depth = 0
        self.images = self.controls = 0
        self.lead_class = ""  # of the inline elements that open the block
        self.seam = -1  # where in `parts` the last inline element ended
        self.note_calls: list[tuple[int, str]] = []  # the calling block, and the id of the note
        self.prefix = ""  # a footnote's number, which opens the next block
        self.role = "div"  # the tag of the block being read

    def flush(self) -> None:
        raise NotImplementedError

    def block(self, element: Element) -> None:
        raise NotImplementedError

    def code_block(self, element: Element) -> None:
        raise NotImplementedError

    def children(self, element: Element) -> None:
        parts = self.parts
        text = element.text
        if text and (parts or not text.isspace()):
            parts.append(text)
        if not len(element):  # asking is cheaper than making an iterator
            return
        for child in element[:]:
            HANDLERS.get(child.tag, PhrasingWalker.unknown)(self, child)
            text = child.tail
            if text and (parts or not text.isspace()):
                parts.append(text)

    def skip(self, element: Element) -> None:
        """Nothing in it is text for a reader."""

    def links_only(self, element: Element) -> None:
        add, block, region = self.links.append, len(self.blocks), self.region
        for anchor in element.iter("a", "area"):
            href = anchor.get("href")
            if href is None:
                continue
            if len(anchor):
                text = tostring(anchor, method="text", encoding=str, with_tail=False)
                wraps_image = anchor[0].tag == "img"
            else:
                text, wraps_image = anchor.text or "", False
            text = " ".join(text[:MAX_LINK_TEXT_CHARS].split())
            add(Link(href, text, block, region, wraps_image, anchor.get("rel", "")))

    def is_special(self, element: Element, attributes: list[tuple[str, str]]) -> bool:
        """Deal with an inline element that is hidden or a widget. False if it is ordinary."""
        telling = False
        for name, value in attributes:
            if name == "class":
                names = value.split()
                if not WIDGET_CLASSES.isdisjoint(names) and self.widget(element):
                    return True
                if len(self.parts) < 2:
                    self.lead_class = f"{value} {self.lead_class[:MAX_LEAD_CLASS_CHARS]}"
                elif "block" in names or "d-block" in names:
                    self.parts.append(" ")
            elif name in TELLING_ATTRIBUTES or (name == "style" and ("display" in value or "hidden" in value)):
                telling = True
        if not telling:
            return False
        flags = attribute_flags(element)
        role, style = element.get("role"), element.get("style", "")
        is_box = role in ROLE_TAGS or (element.tag == "span" and _DRAWN_BLOCK.search(style))
        if is_box or (flags & (UNSEEN | COLLAPSED) and element.find(".//p") is not None):
            self.block(element)
        elif (
            flags & UNSEEN
            or role == "tooltip"
            or (flags & (ARIA_HIDDEN | COLLAPSED) and (self.strict or _is_icon(element)))
        ):
            self.links_only(element)
        else:
            return False
        return True

    def widget(self, element: Element) -> bool:
        """Deal with an element whose class names a widget. False if it is ordinary after all."""
        match widget_of(element):
            case "formula":
                return self.inner_math(element)
            case "drawn formula":
                return has_source(element) or self.inner_math(element)
            case "code" if element.tag == "div" and is_code_without_pre(element):
                self.code_block(element)
            case "embed" if (replacement := embedded(element)) is not None:
                self.children(replacement)
            case "note" if self.parts:
                self.parts.append(" (")
                self.children(element)
                self.parts.append(") ")
            case "note number" if not len(element) and element.text:
                self.prefix = f"[{element.text.strip()}] "
            case "unseen" if not self.strict and _is_spoken_label(element):
                self.links_only(element)
            case "permalink" if is_permalink(element):
                pass
            case "appeal" if not self.strict:
                self.links_only(element)
            case "chrome":
                self.links_only(element)
            case _:
                return False
        return True

    def inline(self, element: Element) -> None:
        attributes = element.items()
        if attributes and self.is_special(element, attributes):
            return
        parts = self.parts
        start, flushes = len(parts), self.flushes
        touches = start == self.seam
        if len(element):
            self.children(element)
        elif text := element.text:
            parts.append(text)
        if touches and flushes == self.flushes:
            self.separate(start)
        self.seam = len(parts)

    def unknown(self, element: Element) -> None:
        if "-" in str(element.tag) and not self.parts and not (element.tail or "").strip():
            self.block(element)  # a custom element that is no part of a sentence
        else:
            self.inline(element)

    def separate(self, start: int, always: bool = False) -> None:
        """Put a space between two elements that touch, if they are words of their own."""
        parts = self.parts
        first = unmarked("".join(parts[start : start + 3]))[:1]
        if not first.isalnum() or first >= typography.UNSPACED_SCRIPTS or SPAN_MARKS["code"] in self.open_marks:
            return
        before = self.text_before(start)
        if before and ((always and before[-1].isalnum()) or typography.are_apart(before, first)):
            parts[start] = " " + parts[start]

    def text_before(self, start: int) -> str:
        return unmarked("".join(self.parts[max(0, start - 3) : start]))

    def enclose(self, element: Element, opening: str) -> None:
        if len(self.open_marks) >= MAX_MARK_NESTING:
            self.children(element)
            return
        self.parts.append(opening)
        self.open_marks.append(opening)
        self.children(element)
        self.open_marks.pop()
        self.parts.append(CLOSE)

    def styled(self, element: Element) -> None:
        attributes = element.items()
        if (len(element) or element.text) and not (attributes and self.is_special(element, attributes)):
            self.enclose(element, SPAN_MARKS[element.tag])  # type: ignore[index]

    def code(self, element: Element) -> None:
        stands_alone = not self.parts and not (element.tail or "").strip() and self.role not in ("td", "th", "dt")
        if stands_alone and is_code_without_pre(element) and (len(element) or self.role != "p"):
            self.code_block(element)
        else:
            self.styled(element)

    def anchor(self, element: Element) -> None:
        attributes = element.items()
        named = dict(attributes)
        href = named.get("href")
        if href is None:
            self.inline(element)
            return
        if len(attributes) > 1 and self.is_special(element, attributes):
            return
        parts, first_block, flushes, images = self.parts, len(self.blocks), self.flushes, self.images
        start, touches = len(parts), len(parts) == self.seam
        link = Link(href, "", first_block, self.region, False, named.get("rel", ""))
        opening = f"{EDGE}{marks.LINK}{len(self.links)}{EDGE}"
        self.links.append(link)
        if len(element):
            self.link_depth += 1
            self.enclose(element, opening)
            self.link_depth -= 1
            link.wraps_image = self.images > images
            if flushes != self.flushes:
                texts = [block.text for block in self.blocks[first_block : first_block + 10]]
                link.text = " ".join(" ".join([*texts, plain("".join(parts))]).split())
                return
            text = collapsed(unmarked("".join(parts[start:])))
        else:
            written = element.text or ""
            parts += (opening, written, CLOSE)
            text = collapsed(written)
        link.text = text
        if len(text) < 10 and "#" in href:
            if start and text.strip("[]()^*†").isdigit():
                self.note_calls.append((first_block, href.partition("#")[2]))
            if text in typography.ANCHOR_SIGNS:
                del parts[start:]
                return
            if start and (number := typography.note_number(element, text, parts[start - 1])):
                parts[start:] = (opening, f"[{number}]", CLOSE)
                return
        if href[:1] == "#" and self.role in HEADINGS:  # a heading that links to itself
            parts[start:] = parts[start + 1 : -1] if parts[start] is opening else parts[start:]
            return
        if touches and text:
            self.separate(start, always=len(self.links) > 1 and self.links[-2].href != href)
        self.link_chars += len(text)
        self.seam = len(parts)

    def script_level(self, element: Element) -> None:
        if self.is_special(element, element.items()):
            return
        parts, start, flushes = self.parts, len(self.parts), self.flushes
        self.children(element)
        if flushes != self.flushes:
            return
        inner = "".join(parts[start:])
        written = unmarked(inner)
        text, raised = written.strip(), element.tag == "sup"
        if not text or len(text) > typography.MAX_SCRIPT_CHARS:
            return
        if raised and element.find(".//a") is not None:  # a footnote's call
            if not text.startswith(("[", "(")):
                parts[start:] = ("[", inner, "]")
        elif marked := typography.off_the_line(text, raised, self.text_before(start)[-1:]):
            parts[start:] = (" " * written[0].isspace(), marked, " " * written[-1].isspace())

    def quotation(self, element: Element) -> None:
        self.parts.append("“")
        self.children(element)
        self.parts.append("”")

    def control(self, element: Element) -> None:
        self.controls += 1
        opens_item = self.role == "li" and not self.parts
        if opens_item and element.get("type") == "checkbox" and element.get("disabled") is not None:
            self.parts.append("[ ]" if element.get("checked") is None else "[x]")
        if self.parts:
            self.parts.append(" ")
        self.inline(element)
        if self.parts:
            self.parts.append(" ")

    def line_break(self, element: Element) -> None:
        parts = self.parts
        if not parts:
            return
        if parts[-1] is BREAK or (len(parts) > 1 and parts[-2] is BREAK and parts[-1].isspace()):
            self.flush()
        else:
            parts.append(BREAK)

    def image(self, element: Element) -> None:
        self.images += 1
        names, alt = element.get("class", ""), element.get("alt", "")
        if alt and ("emoji" in names or "smiley" in names):
            self.parts.append(alt)
        elif alt and ("latex" in names or names in ("math", "tex")):
            self.parts.append(formula(alt))
        elif self.region != "nav" and (mark := image_mark(element)) and mark not in self.parts[-2:]:
            self.parts.append(mark)

    def math(self, element: Element) -> None:
        self.parts.append(mathml_formula(element))

    def inner_math(self, element: Element) -> bool:
        math = element.find(".//math")
        if math is not None:
            self.math(math)
        return math is not None

    def drawn_math(self, element: Element) -> None:
        if not self.inner_math(element):
            self.parts.append(formula(element.get("aria-label", "")))

    def script(self, element: Element) -> None:
        if (kind := element.get("type", "")).startswith("math/tex"):
            self.parts.append(formula(element.text or "", "display" in kind))


def _is_icon(element: Element) -> bool:
    """Icon fonts spell their glyphs as words."""
    names = element.get("class", "")
    return "icon" in names or "symbol" in names or element.tag in ("i", "a") or len(element.text or "") == 1


def _is_spoken_label(element: Element) -> bool:
    """Short text for screen readers alone. Beside a drawn drop capital, it is the word's first letter."""
    twin = element.getprevious()
    if twin is not None and twin.get("aria-hidden") == "true" and len(twin.text or "") == 1:
        return False
    return sum(map(len, element.itertext())) <= MAX_UNSEEN_CHARS
