"""Chosen blocks as plain text and as Markdown (CommonMark with GFM tables)."""

import re
from itertools import accumulate, compress, groupby

from crawler.extraction import marks
from crawler.extraction.content import Block, Content, Figure, Frame
from crawler.extraction.inline import escape, escape_line_starts, fence_for, render
from crawler.extraction.tables import table_markdown, table_rows

HEADING_MARKS = {f"h{level}": "#" * level for level in range(1, 7)}
MAX_INDENTS = 9  # renderers give up on deeper lists and quotes
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")

# Where a block stands: the list items and quotes around it, outermost first; its table of data and its cell, or -1.
Place = tuple[tuple[int, ...], int, int]


def assemble(content: Content, kept: list[int]) -> tuple[str, str]:
    """The text and the Markdown of the blocks with these indexes, in page order."""
    writer = _Writer(content)
    if kept and content.headline is not None and content.headline not in kept:
        # The title is a field of its own, so the text does without it; a Markdown document reads better with it.
        writer.write("", "# " + writer.heading(Block(marks.printable(content.blocks[content.headline].text), "h1")), ())
    for table, blocks in groupby(_with_figures(content, kept), key=lambda block: writer.place(block.frame)[1]):
        if table >= 0:
            writer.add_table(table, list(blocks))
        else:
            for block in blocks:
                writer.add_block(block)
    text, markdown = "".join(writer.text).strip("\n"), "".join(writer.markdown).strip("\n")
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text, markdown
    return marks.printable(text), marks.printable(markdown)


def _with_figures(content: Content, kept: list[int]) -> list[Block]:
    blocks = content.blocks
    is_kept = bytearray(len(blocks))
    for index in kept:
        is_kept[index] = 1
    kept_before = [0, *accumulate(is_kept)]
    figures = [figure for figure in reversed(content.figures) if _belongs(figure, blocks, kept_before)]
    ordered = list(compress(blocks, is_kept))
    for figure in figures:  # from the last, so that earlier places stay right
        ordered.insert(kept_before[figure.before], Block("", "p", frame=figure.frame, marked=figure.marked))
    return ordered


def _belongs(figure: Figure, blocks: list[Block], kept_before: list[int]) -> bool:
    """A figure goes with the text around it. One whose caption alone was dropped still illustrates that text."""

    def kept_in(start: int, end: int) -> int:
        return kept_before[min(end, len(blocks))] - kept_before[max(start, 0)]

    start, end, place = figure.start, figure.end, figure.before
    if start == end:
        return kept_before[-1] == len(blocks)
    if end - start <= 2 and not blocks[start].link_chars and kept_in(start - 2, start) and kept_in(end, end + 2):
        return True
    beside = kept_in(max(start, place - 1), min(end, place + 1))
    return beside == 2 or (beside == 1 and 2 * kept_in(start, end) >= end - start)


class _Writer:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.frames: list[Frame] = content.frames
        self.text: list[str] = []
        self.markdown: list[str] = []
        self.places: dict[int, Place] = {-1: ((), -1, -1)}
        self.indents: dict[int, str] = {}  # of the items and quotes begun so far
        self.numbers: dict[int, int] = {}  # the next number of each ordered list
        self.signs: dict[int, str] = {}  # the bullet of each list, or what follows its numbers
        self.path: tuple[int, ...] = ()

    def place(self, frame: int) -> Place:
        if frame in self.places:
            return self.places[frame]
        unplaced = []
        outer = frame
        while outer not in self.places:
            unplaced.append(outer)
            outer = self.frames[outer][1]
        for index in reversed(unplaced):
            tag, parent, detail = self.frames[index]
            path, table, cell = self.places[parent]
            if table >= 0:
                cell = index if cell < 0 and tag in ("td", "th") else cell
            elif tag == "table" and detail:
                table = index
            elif tag in ("li", "blockquote") and len(path) < MAX_INDENTS:
                path = (*path, index)
            elif tag in ("ul", "ol") and parent >= 0 and self.frames[parent][0] in ("ul", "ol"):
                path = self.path[: len(path) + 1]  # a list written straight inside another belongs to the item before
            self.places[index] = (path, table, cell)
        return self.places[frame]

    def inline(self, block: Block) -> str:
        return render(block.marked, block.text, self.content) if block.marked else escape(block.text)

    def heading(self, block: Block) -> str:
        title = self.inline(block).replace("\n", " ")
        return _CLOSING_HASHES.sub(r"\\\g<0>", title) if title.endswith("#") else title

    def add_block(self, block: Block) -> None:
        if block.tag == "pre":
            fence = fence_for(block.text, 3)
            markdown = f"{fence}{block.marked}\n{block.text}\n{fence}"
        elif block.tag in HEADING_MARKS:
            markdown = f"{HEADING_MARKS[block.tag]} {self.heading(block)}"
        else:
            markdown = escape_line_starts(self.inline(block)).replace("\n", "  \n")
        self.write(block.text, markdown, self.place(block.frame)[0])

    def add_table(self, table: int, blocks: list[Block]) -> None:
        cells: dict[int, list[Block]] = {}
        for block in blocks:
            cell = self.place(block.frame)[2]
            if cell < 0:
                self.add_block(block)  # a caption
            else:
                cells.setdefault(cell, []).append(block)
        rows = table_rows(self.frames, table)
        if len(rows) < 2 or max(map(len, rows)) < 2 or not cells.keys() <= {cell for row in rows for cell in row}:
            for held in cells.values():
                for block in held:
                    self.add_block(block)
            return
        texts = {cell: " ".join(" ".join(block.text for block in held).split()) for cell, held in cells.items()}
        lines = ("\t".join(texts.get(cell, "") for cell in row).rstrip() for row in rows)
        markdown = {cell: "<br>".join(map(self.cell_part, held)) for cell, held in cells.items()}
        self.write("\n".join(filter(None, lines)), table_markdown(self.frames, rows, markdown), self.place(table)[0])

    def cell_part(self, block: Block) -> str:
        if block.tag == "pre":
            lines = (marks.span(marks.CODE, line) for line in block.text.split("\n"))
            return render(marks.BREAK.join(lines), "", self.content).replace("\n", "<br>")
        return self.inline(block).replace("\n", "<br>")

    def write(self, text: str, markdown: str, path: tuple[int, ...]) -> None:
        if not markdown:
            return
        gap = "\n\n"
        if path:
            gap, markdown = self.nest(markdown, path)
        self.markdown += (gap, markdown)
        if text:
            self.text += ("\n" if gap == "\n" else "\n\n", text)
        self.path = path

    def nest(self, markdown: str, path: tuple[int, ...]) -> tuple[str, str]:
        """The gap before the block, and the block behind its list markers and quote signs."""
        if len(path) == 1 and "\n" not in markdown and path[0] not in self.indents:  # the usual item, done quickly
            is_next = (
                self.path
                and self.frames[path[0]][0] == "li"
                and self.frames[self.path[0]][:2] == self.frames[path[0]][:2]
            )
            return "\n" if is_next else "\n\n", self.begin(path[0], 0) + markdown
        begun = [frame for frame in path if frame in self.indents]
        shared = "".join(self.indents[frame] for frame in begun)
        markers = [
            self.indents[frame] if frame in self.indents else self.begin(frame, depth)
            for depth, frame in enumerate(path)
        ]
        indent = "".join(self.indents[frame] for frame in path)
        gap = f"\n{shared.rstrip()}\n"
        if len(begun) < len(path) and self.path and self.frames[item := path[len(begun)]][0] == "li":
            follows_sibling = (
                len(self.path) > len(begun) and self.frames[self.path[len(begun)]][1] == self.frames[item][1]
            )
            # Only a bullet or the number 1 can interrupt a paragraph.
            opens_sublist = self.path == tuple(begun) and markers[len(begun)] in ("- ", "1. ")
            if follows_sibling or (opens_sublist and not self.markdown[-1].endswith("|")):
                gap = "\n"
        first, *rest = markdown.split("\n")
        return gap, "\n".join(
            ["".join(markers) + first, *(indent + line if line else indent.rstrip() for line in rest)]
        )

    def begin(self, frame: int, depth: int) -> str:
        tag, parent, value = self.frames[frame]
        if tag == "blockquote":
            self.indents[frame] = "> "
            return "> "
        ordered = parent >= 0 and self.frames[parent][0] == "ol"
        if parent not in self.signs:
            # Lists that touch would merge into one if they had the same sign.
            usual, other = ".)" if ordered else "-*"
            touched = self.frames[self.path[depth]] if depth < len(self.path) else ("", -1, None)
            self.signs[parent] = other if touched[0] == "li" and self.signs[touched[1]] == usual else usual
        marker = f"{self.signs[parent]} "
        if ordered:
            start, step = self.frames[parent][2]
            number = self.numbers.get(parent, start) if value is None else value
            self.numbers[parent] = max(0, number + step)
            marker = f"{number}{marker}"
        self.indents[frame] = " " * len(marker)
        return marker
