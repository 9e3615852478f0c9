"""What the network sees of a page. Changing any of it means training again."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from crawler.extraction import marks
from crawler.extraction.context import FLAG_COUNT
from crawler.extraction.metadata.declared import Declared
from crawler.extraction.model import tokens
from crawler.extraction.model.outline import Array, Outline, outline_of
from crawler.extraction.walk import Walker

PROSE_CHARS = 80
IDEOGRAPH_CHARS = 2.5  # one says as much as this many letters
TOPIC_SLOTS = 8192
_SHORT_WORD_BITS = np.uint64(32)  # a word of four letters or fewer fits in these
WINDOW = 6  # blocks on each side that are averaged as a block's surroundings
_TAGS = ("p", "div", "li", "h1", "h2", "h3", "h4", "td", "pre", "menu", "button", "figcaption")
_TAG_IDS = {tag: index for index, tag in enumerate(_TAGS)} | {"h5": 6, "h6": 6, "th": 7}
_REGION_IDS = {"body": 0, "nav": 1, "header": 2, "footer": 3, "aside": 4, "form": 5}
_ENDINGS = (".。।!！", "?？؟", ":：", "…>»→›", '"”“’)', "0123456789")
_ENDING_IDS = {sign: index for index, signs in enumerate(_ENDINGS) for sign in signs}
_STYLE_IDS = {kind: index for index, kind in enumerate((marks.STRONG, marks.EMPHASIS, marks.LINK, marks.IMAGE))}
_ONE_HOT_SIZES = (len(_TAGS), len(_REGION_IDS), len(_ENDINGS), len(_STYLE_IDS))
_ONE_HOT_ROWS = np.repeat(np.arange(len(_ONE_HOT_SIZES)), _ONE_HOT_SIZES)
_ONE_HOT_VALUES = np.concatenate([np.arange(size) for size in _ONE_HOT_SIZES])[:, None]
_BYTE_CLASSES = (
    b"0123456789", bytes(range(65, 91)), b" ", b",;", b"|/()[]:-", b"$%",
    bytes(range(0xC0, 0x100)),  # starts any character beyond ASCII
    bytes(range(0xE3, 0xEE)),  # starts a Chinese, Japanese or Korean one
)  # fmt: skip
# Each class counts in its own byte of one 64-bit number, so one pass over the text counts them all.
_BYTE_COUNTERS = np.array(
    [sum(1 << 8 * place for place, members in enumerate(_BYTE_CLASSES) if byte in members) for byte in range(256)],
    "<u8",
)
_NEIGHBOUR_STEPS = np.array([[-1], [1], [0], [-WINDOW], [WINDOW]])
_FLAG_BITS = 1 << np.arange(FLAG_COUNT)[:, None]


@dataclass(slots=True)
class Features:
    """Indexes count blocks or groups. Training joins many pages into one of these."""

    blocks: Array  # a row of numbers for each block
    groups: Array
    words: Array  # a column of word ids for each block
    names: Array  # a column of token ids for each distinct name
    block_names: Array  # columns of `names`
    group_names: Array
    page_names: Array  # two for each page
    weights: Array  # of each block in an average
    starts: Array
    ends: Array
    parents: Array
    owners: Array
    pages: Array  # the page of each group
    roots: Array  # the group of each page
    tour: Array  # groups in the order of entering (g) and leaving (g + their number)
    entries: Array  # where in the tour each group is entered
    neighbours: Array  # rows: the block before, after, the last heading, and the start and end of the window


def distinct(values: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct values, and each value's index among them."""
    indexes = dict(zip(dict.fromkeys(values), count()))
    return list(indexes), np.fromiter(map(indexes.__getitem__, values), np.intp, len(values))


def page_rows(page: Walker, declared: Declared, outline: Outline) -> tuple[tokens.Rows, Array, tokens.Rows]:
    """The distinct names; the name of each block, then each group, then the page's two; the blocks' openings."""
    names, name_ids = distinct(outline.block_names + outline.group_names + tokens.page_names(declared))
    openings = tokens.Rows([block.text[: tokens.OPENING_CHARS] for block in page.blocks], are_names=False)
    return tokens.Rows(names, are_names=True), name_ids, openings


def features_of(
    page: Walker, declared: Declared, headline: int | None, names: tokens.Vocabulary, words: tokens.Vocabulary
) -> Features:
    """The page must have at least one block."""
    outline = outline_of(page)
    size, groups = len(page.blocks), len(outline.starts)
    name_rows, name_ids, openings = page_rows(page, declared, outline)
    numbers, amounts, is_heading = _block_numbers(page, declared, headline, openings, name_ids[:size], outline)
    places = np.arange(size)
    neighbours = np.minimum(np.maximum(places + _NEIGHBOUR_STEPS, 0), size - 1)
    np.maximum.accumulate(places * is_heading, out=neighbours[2])
    # At one block, leave groups (inner first) before entering others (outer first).
    order = np.arange(groups)
    tour = np.concatenate(((2 * outline.starts + 1) * groups + order, 2 * outline.ends * groups + order)).argsort()
    return Features(
        numbers,
        _group_numbers(outline, amounts, name_ids[size:-2]),
        openings.ids(words),
        name_rows.ids(names),
        name_ids[:size],
        name_ids[size:-2],
        name_ids[-2:],
        (np.sqrt(amounts[0]) / 8).astype(np.float32)[:, None],
        outline.starts,
        outline.ends,
        outline.parents,
        outline.owners,
        np.zeros(groups, np.intp),
        np.zeros(1, np.intp),
        tour,
        tour.argsort()[:groups],
        neighbours,
    )


def _block_numbers(
    page: Walker, declared: Declared, headline: int | None, openings: tokens.Rows, name_ids: Array, outline: Outline
) -> tuple[Array, Array, Array]:
    """Each block's row; the amounts that groups add up; and which blocks are headings."""
    size = len(page.blocks)
    blocks = page.blocks
    texts = [block.text for block in blocks]
    flags, *counts, _ = zip(*page.places, strict=True)
    columns = (
        [_TAG_IDS.get(block.tag, -1) for block in blocks],
        [_REGION_IDS[block.region] for block in blocks],
        [_ENDING_IDS.get(text[-1], -1) for text in texts],
        [_STYLE_IDS.get(block.marked[1:2], -1) if block.marked[:1] == marks.EDGE else -1 for block in blocks],
        list(map(len, texts)),
        [block.link_chars for block in blocks],
        flags,
        *counts,
    )
    table = np.frombuffer(array("q", [*chain(*columns)]), np.int64).reshape(-1, size)
    tag, _, ending, _, written, written_links, flag_bits = table[:7]
    since = table[7:].copy()  # links, images and controls since the block before
    since[:, 1:] -= table[7:, :-1]
    byte_shares = _byte_counts(openings) / (np.minimum(written, tokens.OPENING_CHARS) + 2)
    stretch = 1 + (IDEOGRAPH_CHARS - 1) * byte_shares[-1]
    chars, linked = written * stretch, written_links * stretch
    unlinked = chars - linked
    prose = unlinked * (unlinked >= PROSE_CHARS) * np.where(ending >= 0, 1.0, 0.5)
    prose_so_far = prose.cumsum()
    total_prose = prose_so_far[-1] + 1
    is_heading = (tag >= _TAG_IDS["h1"]) & (tag <= _TAG_IDS["h4"])
    text_ids = distinct(texts)[1]
    repeats = np.bincount(text_ids)[text_ids] - 1
    places = np.arange(size)
    from_headline = places - (headline or 0)
    is_headline, in_summary = (from_headline == 0) & (headline is not None), _in_summary(texts, declared)

    def over_kin(amounts: Array | None) -> Array:
        """Summed over the blocks that have the same tags and classes."""
        return np.bincount(name_ids, amounts)[name_ids]

    kin_chars = over_kin(chars)
    sizes = [
        chars,
        unlinked,
        *since,
        repeats,
        np.abs(from_headline),
        over_kin(None),
        kin_chars,
        np.abs(prose_so_far - prose - prose_so_far[headline or 0]),
        total_prose - prose_so_far,
    ]
    shares = [
        linked / chars,
        prose > 0,
        np.concatenate(([False], text_ids[1:] <= np.maximum.accumulate(text_ids)[:-1])),  # seen before
        places / size,
        prose_so_far / total_prose,
        from_headline > 0,
        is_headline,
        np.full(size, headline is None),
        in_summary,
        *_on_topic(openings, prose, headline),
        over_kin(prose) / total_prose,
        over_kin(linked) / kin_chars,
        np.bincount(outline.owners, prose)[outline.owners] / total_prose,
        _links_within_page(page, table[7], since[0]),
    ]
    rows = [
        np.log1p(np.array(sizes, np.float32)),
        np.array(shares, np.float32),
        byte_shares,
        flag_bits & _FLAG_BITS != 0,
        table[_ONE_HOT_ROWS] == _ONE_HOT_VALUES,
    ]
    amounts = np.array([chars, prose, linked, np.ones(size), is_heading, *since, repeats > 0, is_headline, in_summary])
    return np.concatenate(rows, dtype=np.float32).T, amounts, is_heading


def _byte_counts(openings: tokens.Rows) -> Array:
    """A row for each of the byte classes."""
    counters = np.add.reduceat(_BYTE_COUNTERS.take(openings.codes), openings.bounds)[:-1]
    return counters.view(np.uint8).reshape(-1, 8).T


def _on_topic(openings: tokens.Rows, prose: Array, headline: int | None) -> tuple[Array, Array]:
    """How many of a block's longer words the headline has, and how many other paragraphs have."""
    firsts, long_words = openings.firsts, openings.keys[:-1] >> _SHORT_WORD_BITS > 0
    slots = (tokens.slots_of(openings.keys[:-1]) & TOPIC_SLOTS - 1) * long_words
    rows = np.arange(len(prose)).repeat(firsts[1:] - firsts[:-1])
    in_headline = np.zeros(TOPIC_SLOTS, bool)
    if headline is not None:
        in_headline[slots[firsts[headline] : firsts[headline + 1]]] = True
    in_prose = (prose > 0).take(rows)
    elsewhere = np.bincount(slots, in_prose).take(slots) > in_prose
    total = np.bincount(rows, long_words, len(prose)) + 1
    return (
        np.bincount(rows, in_headline.take(slots) & long_words, len(prose)) / total,
        np.bincount(rows, elsewhere & long_words, len(prose)) / total,
    )


def _in_summary(texts: Sequence[str], declared: Declared) -> Array:
    """A page's description is often its opening words."""
    summary = f"{declared.meta.get('description', '')[:400]} {declared.meta.get('og:description', '')[:400]}"
    return np.array([len(text) > 30 and text[:30] in summary for text in texts])


def _links_within_page(page: Walker, links_so_far: Array, links_since: Array) -> Array:
    """Whether the block's last link leads to a place on the page, as those of a table of contents do."""
    links = page.links
    linked = links_since.nonzero()[0]
    local = np.zeros(len(links_since), bool)
    local[linked] = [links[last - 1].href[:1] == "#" for last in links_so_far[linked].tolist()]
    return local


def _group_numbers(outline: Outline, amounts: Array, name_ids: Array) -> Array:
    before = np.zeros((len(amounts), amounts.shape[1] + 1))
    amounts.cumsum(axis=1, out=before[:, 1:])
    earlier = before[:, outline.starts]
    sums = before[:, outline.ends] - earlier
    parents, totals = outline.parents, before[:2, -1:] + 1
    # Siblings with the same name are cards, comments or rows.
    kinds = parents * (name_ids.max() + 1) + name_ids
    in_order = np.sort(kinds)
    twins = in_order.searchsorted(kinds, "right") - in_order.searchsorted(kinds)
    children = np.bincount(parents, minlength=len(parents))
    own_blocks = np.bincount(outline.owners, minlength=len(parents))
    rows = [
        np.log1p(sums),
        np.log1p([twins, np.bincount(name_ids)[name_ids], children, own_blocks]),
        sums[:2] / totals,
        earlier[:2] / totals,
        sums[:2] / (sums[:2, parents] + 1),
        sums[1:3] / sums[0],
        sums[4:9] / (sums[3] + sums[4:9]),
    ]
    return np.concatenate(rows, dtype=np.float32).T
