"""The short lines where a piece names its author and date: around the headline, and after the last paragraph."""

import re
from dataclasses import dataclass
from functools import cached_property

from crawler.extraction.parsing import Element
from crawler.extraction.walk import Walker

MAX_LINE_CHARS = 200
BEFORE_HEADLINE, AFTER_HEADLINE, AFTER_CONTENT = 3, 14, 6
PROSE_CHARS = 100
_OTHERS = re.compile(
    r"comment(?!s?-?(?:count|link|open))|related|respon[ds]e?\b|sidebar-?widget|top-?bar|masthead", re.IGNORECASE
)


@dataclass(slots=True)
class Line:
    text: str
    element: Element  # the innermost block-level element that holds it
    names: str  # classes and ids of the small elements around it
    is_prose: bool


@dataclass
class Surroundings:
    tree: Element
    page: Walker
    headline: int | None

    @cached_property
    def _content(self) -> list[int]:
        return [index for index, block in enumerate(self.page.blocks) if block.score >= 0.5]

    @cached_property
    def _opening(self) -> list[Line]:
        blocks = self.page.blocks
        first = next((index for index in self._content if len(blocks[index].text) > PROSE_CHARS), None)
        anchor = self.headline if self.headline is not None else first
        if anchor is None:
            return []
        after = range(anchor + 1, min(anchor + 1 + AFTER_HEADLINE, len(blocks)))
        before = range(anchor - 1, max(-1, anchor - 1 - BEFORE_HEADLINE), -1)
        late = range(max(after.stop, first - BEFORE_HEADLINE), first) if first else ()
        # Once the prose has begun, names and dates are its subject.
        prose = [index for index in after if blocks[index].score >= 0.5 and len(blocks[index].text) > MAX_LINE_CHARS]
        early = range(after.start, prose[1]) if len(prose) > 1 else after
        return self._lines([*early, *(index for index in before if blocks[index].region in ("body", "header")), *late])

    def opening(self) -> list[Line]:
        return self._opening

    def closing(self) -> list[Line]:
        if not self._content:
            return []
        last, blocks = self._content[-1], self.page.blocks
        return self._lines(
            [
                index
                for index in range(last, min(last + 1 + AFTER_CONTENT, len(blocks)))
                if blocks[index].region in ("body", "footer")
            ]
        )

    def _lines(self, indexes: list[int]) -> list[Line]:
        blocks = self.page.blocks
        wanted = [
            index
            for index in indexes
            if len(blocks[index].text) <= MAX_LINE_CHARS and blocks[index].tag not in ("menu", "pre")
        ]
        if not wanted:
            return []
        low, high = min(wanted), max(wanted)
        nodes = [node for node in self.page.nodes if node[0] <= high and node[1] > low]
        lines = []
        for index in wanted:
            around = [node for node in nodes if node[0] <= index < node[1]]
            apart = (node[3] for node in around if self.headline is not None and not node[0] <= self.headline < node[1])
            if not _OTHERS.search(" ".join(apart)):
                block = blocks[index]
                names = " ".join([self.page.places[index][4], *(node[3] for node in around if node[1] - node[0] <= 3)])
                is_prose = block.score >= 0.5 and (
                    len(block.text) > PROSE_CHARS or block.tag in ("li", "td", "h2", "h3")
                )
                holder = around[0][4] if around[0][1] - around[0][0] <= 20 else self.tree.makeelement("div")
                lines.append(Line(block.text, holder, names.lower(), is_prose))
        return lines
