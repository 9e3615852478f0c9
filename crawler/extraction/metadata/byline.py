"""The short lines where a piece names its author and date: around the headline, and after the last paragraph."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from crawler.extraction.content import LIKELY
from crawler.extraction.parsing import Element
from crawler.extraction.walk import Node, Walker

MAX_LINE_CHARS = 200
BEFORE_HEADLINE, AFTER_HEADLINE, AFTER_CONTENT = 5, 14, 8  # blocks that are looked at
NEAREST = 4  # blocks after the headline that come before those above it
MAX_BYLINE_BLOCKS = 4  # the class of a larger element says nothing of one line
PROSE_CHARS = 100
_OTHERS = re.compile(r"comment(?!s?-?(?:count|link|open))|related|respon[ds]e?\b|sidebar-?widget|top-?bar|masthead")


@dataclass(slots=True)
class Line:
    text: str
    element: Element | None  # the innermost block-level element that holds it, if that is small
    names: str  # classes and ids of the small elements around it
    is_prose: bool

    def inner(self, *tags: str) -> Iterable[Element]:
        return () if self.element is None or not len(self.element) else self.element.iterdescendants(*tags)


@dataclass
class Surroundings:
    tree: Element
    page: Walker
    headline: int | None

    @cached_property
    def opening(self) -> list[Line]:
        """Likeliest first."""
        blocks = self.page.blocks
        paragraphs = (
            index for index, block in enumerate(blocks) if block.score >= LIKELY and len(block.text) > PROSE_CHARS
        )
        first, second = next(paragraphs, None), next(paragraphs, len(blocks))
        anchor = first if self.headline is None else self.headline
        if anchor is None:
            return []
        # Once the prose has begun, names and dates are its subject.
        end = min(anchor + 1 + AFTER_HEADLINE, len(blocks), max(next(paragraphs, second), anchor + 1 + NEAREST))
        below = range(anchor + 1, end)
        before = range(anchor - 1, max(-1, anchor - 1 - BEFORE_HEADLINE), -1)
        above = [index for index in before if blocks[index].region in ("body", "header")]
        late = range(max(end, first - BEFORE_HEADLINE), first) if first else ()
        return self._lines([*below[:NEAREST], *above[:2], *below[NEAREST:], *above[2:], *late])

    @cached_property
    def closing(self) -> list[Line]:
        blocks = self.page.blocks
        last = next((index for index in reversed(range(len(blocks))) if blocks[index].score >= LIKELY), len(blocks))
        after = range(last, min(last + 1 + AFTER_CONTENT, len(blocks)))
        return self._lines([index for index in after if blocks[index].region in ("body", "footer")])

    def _lines(self, indexes: list[int]) -> list[Line]:
        blocks = self.page.blocks
        wanted = [i for i in indexes if len(blocks[i].text) <= MAX_LINE_CHARS and blocks[i].tag not in ("menu", "pre")]
        if not wanted:
            return []
        low, high = min(wanted), max(wanted)
        headline = -1 if self.headline is None else self.headline
        around: dict[int, list[Node]] = {index: [] for index in wanted}
        for node in [node for node in self.page.nodes if node[0] <= high and node[1] > low]:
            start, end, _, names, _ = node
            # What holds the headline, or most of the page, is the piece's own, whatever it is called.
            if (
                names
                and not start <= headline < end
                and 2 * (end - start) < len(blocks)
                and _OTHERS.search(names.lower())
            ):
                around = {index: nodes for index, nodes in around.items() if not start <= index < end}
            elif end - start <= MAX_BYLINE_BLOCKS:
                for index in around.keys() & range(start, end):
                    around[index].append(node)
        return [self._line(index, nodes) for index, nodes in around.items()]

    def _line(self, index: int, around: list[Node]) -> Line:
        block = self.page.blocks[index]
        names = " ".join([self.page.places[index][4], *[node[3] for node in around]])
        is_prose = block.score >= LIKELY and (len(block.text) > PROSE_CHARS or block.tag in ("li", "td", "h2", "h3"))
        return Line(block.text, around[0][4] if around else None, names.lower(), is_prose)
