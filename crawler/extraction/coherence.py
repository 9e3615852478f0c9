"""Rules that the model's scores must obey, so that what it keeps is whole.

The model judges block by block, and learnt from labels that often leave out a footnote, a code sample or a table's
short cells. A reader would call those faults.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from crawler.extraction.content import LIKELY, Block
from crawler.extraction.context import HEADINGS
from crawler.extraction.parsing import Element
from crawler.extraction.plain import APPEAL, NOTES, is_plain, plain_asides, plain_content
from crawler.extraction.walk import Node, Walker

KEPT, DROPPED = 0.75, 0.1  # the scores that a rule gives
MAIN_SHARE = 0.8  # of the kept text, held by the main container
HIDDEN_PAGE_SHARE = 0.5  # with this much of its content hidden, a page is waiting for a script to show it

HOLE_CHARS = 80
MAX_NOTE_BLOCKS = 5
REPEAT_CHARS = 60  # shorter blocks repeat by chance
MAX_SEARCHED_BLOCKS = 300

_WHOLES = frozenset({"ul", "ol", "dl", "blockquote", "table"})
_PARTS = frozenset({"li", "td", "th", "p", "dt", "dd", "caption", "pre", "blockquote"})
# Platforms put nothing but the author's own text in these.
_AUTHORS_OWN = re.compile(r"markdown-body|^body markup")
_SIGNPOST = re.compile(r"(?:read (?:more|next|also)|also read|related|lesen sie auch|lire aussi)\s?:", re.IGNORECASE)
_PULL_QUOTE = re.compile(r"pull-?quote", re.IGNORECASE)
_FOR_SOME_SCREENS = re.compile(
    r"mobile|desktop|tablet|hidden|visible|d-none|print|small|clone|duplicate", re.IGNORECASE
)


def make_coherent(page: Walker, headline: int | None) -> None:
    blocks = page.blocks
    _drop_unseen(blocks)
    _drop(block for block in blocks if block.link_chars and _is_signpost(block))
    _keep_likeliest(blocks)
    before = [0, *accumulate([len(block.text) if block.score >= LIKELY else 0 for block in blocks])]
    needed = MAIN_SHARE * before[-1]
    holders = [node for node in page.nodes if before[node[1]] - before[node[0]] >= needed and node[2] != "p"]
    main = next((node for node in holders if node[1] - node[0] > 1), page.nodes[-1])
    _keep_structures(page, before, main)
    if is_plain(page, main):
        _drop(plain_asides(page, main))
        _keep(plain_content(page, next((node for node in holders if node[2] == "article"), main)))
        _keep([] if headline is None else [blocks[headline]])
    _keep_called_notes(page)
    _drop_repeats(page)


def _keep(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if block.score < LIKELY and not block.hidden and block.tag != "menu":
            block.score = KEPT


def _drop(blocks: Iterable[Block]) -> None:
    for block in blocks:
        block.score = min(block.score, DROPPED)


def _drop_unseen(blocks: list[Block]) -> None:
    def expected(some: list[Block]) -> float:
        return sum(block.score * len(block.text) for block in some)

    unseen = [block for block in blocks if block.hidden and block.score > DROPPED]
    if unseen and expected(unseen) < HIDDEN_PAGE_SHARE * expected(blocks):
        _drop(unseen)


def _is_signpost(block: Block) -> bool:
    return block.score >= LIKELY and 2 * block.link_chars > len(block.text) and bool(_SIGNPOST.match(block.text))


def _keep_likeliest(blocks: list[Block]) -> None:
    """A page with any text yields some."""
    if not any(block.score >= LIKELY for block in blocks):
        best = max(block.score for block in blocks)
        for block in blocks:
            if block.score >= best / 2:
                block.score = LIKELY


def _keep_structures(page: Walker, before: list[int], main: Node) -> None:
    blocks = page.blocks
    first, last = main[0], main[1]
    for start, end, tag, names, element in page.nodes:
        if before[end] > before[start]:
            if tag in _WHOLES and _is_one_piece(page, start, end, tag, before[end] - before[start]):
                _keep(blocks[start:end])
            elif "mark" in names and _AUTHORS_OWN.search(names):
                _keep(block for block in blocks[start:end] if block.region == "body" and block.tag != "button")
        elif first <= start < last:
            if tag == "pre":
                belongs = before[start] > before[max(start - 2, 0)]
            elif tag == "p":
                belongs = not names and start > 0 and end < last and _is_hole(blocks, start, element)
            else:  # a heading between kept text
                belongs = (
                    tag in HEADINGS
                    and end < last
                    and before[end + 1] > before[end] > 0
                    and not blocks[start].link_chars
                )
            if belongs:
                _keep(blocks[start:end])
        if "note" in names and first <= start <= last + 2 and NOTES.search(names):
            _keep(blocks[start:end])


def _is_hole(blocks: list[Block], index: int, paragraph: Element) -> bool:
    """Prose between two kept paragraphs of the same container."""
    block, siblings = blocks[index], (paragraph.getprevious(), paragraph.getnext())
    if len(block.text) < HOLE_CHARS or 2 * block.link_chars > len(block.text) or APPEAL.search(block.text):
        return False
    between_kept = min(blocks[index - 1].score, blocks[index + 1].score) >= LIKELY
    return between_kept and all(sibling is not None and sibling.tag == "p" for sibling in siblings)


def _is_one_piece(page: Walker, start: int, end: int, tag: str, kept: int) -> bool:
    """Mostly kept, and only text in items or cells: lists and tables also lay out posts, each with its furniture."""
    blocks = page.blocks[start:end]
    if tag == "table" and (start, end) not in page.data_tables:
        return False
    return 2 * kept >= sum(len(block.text) for block in blocks) and all(block.tag in _PARTS for block in blocks)


def _keep_called_notes(page: Walker) -> None:
    """A footnote goes with the text that calls it, wherever the page puts it."""
    blocks = page.blocks
    called = {name for index, name in page.note_calls if index < len(blocks) and blocks[index].score >= LIKELY}
    if called:
        for start, end, _, names, _ in page.nodes:
            if end - start <= MAX_NOTE_BLOCKS and not called.isdisjoint(names.split()):
                _keep(blocks[start:end])


def _drop_repeats(page: Walker) -> None:
    """Pages carry one passage twice: for two sizes of screen, or again as a pull quote."""
    blocks = page.blocks
    kept = [block.text for block in blocks if block.score >= LIKELY]
    for start, end, _, names, _ in page.nodes:
        if "pull" in names and _PULL_QUOTE.search(names):
            quote = blocks[start].text.strip("“”\"'. ")[1:]
            if sum(quote in text for text in kept[:MAX_SEARCHED_BLOCKS]) > (blocks[start].score >= LIKELY):
                _drop(blocks[start:end])
    long_texts = [text for text in kept if len(text) >= REPEAT_CHARS]
    if len(set(long_texts)) == len(long_texts):
        return
    firsts: dict[str, int] = {}
    for index, block in enumerate(blocks):
        if block.score >= LIKELY:
            firsts.setdefault(block.text, index)
    is_new = (block.score >= LIKELY and firsts[block.text] == index for index, block in enumerate(blocks))
    new_before = [0, *accumulate(is_new)]
    for start, end, _, names, _ in page.nodes:
        only_repeats = new_before[end] == new_before[start] and blocks[start].score >= LIKELY
        if (
            only_repeats
            and _FOR_SOME_SCREENS.search(names)
            and max(len(block.text) for block in blocks[start:end]) >= REPEAT_CHARS
        ):
            _drop(blocks[start:end])
