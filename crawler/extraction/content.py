"""What extraction learns from a tree, as plain data that can leave the worker process."""

from dataclasses import dataclass, field, fields
from itertools import starmap
from operator import attrgetter
from typing import Any, Literal

Region = Literal["body", "nav", "header", "footer", "aside", "form"]
LIKELY = 0.5  # a block with this score is more likely content than not

# A container that Markdown shows: (tag, index of the enclosing frame or -1, detail). Frames are in page order.
# The detail is (start, step) of an `ol`, the value of an `li`, (rowspan, colspan) of a cell, and for a `table` the
# index after its last frame, or None if it only lays the page out. Plain tuples are the cheapest to make and pickle.
Frame = tuple[str, int, Any]


@dataclass(slots=True)
class Block:
    """One run of text between block-level boundaries."""

    text: str
    tag: str  # the element that gives it its role: p, h2, li, pre, td, blockquote, div...
    region: Region = "body"
    link_chars: int = 0
    score: float = 0.0  # the chance that it is main content
    frame: int = -1  # the innermost list item, quote or cell that holds it: an index into `Content.frames`
    marked: str = ""  # the text with inline marks (see `marks`), if it has any; for `pre`, the language
    hidden: bool = False  # no reader sees it, not even by opening a tab or panel


@dataclass(slots=True)
class Figure:
    """Images that stand between blocks, with no text of their own."""

    before: int  # index of the next block
    frame: int
    marked: str
    start: int = 0  # the blocks of the nearest enclosing element that has text
    end: int = 0


@dataclass(slots=True)
class Container:
    """The element that holds nearly all of the body's text: what the coverage guard falls back on."""

    label: str
    share: float
    start: int
    end: int
    body_chars: int


@dataclass(slots=True)
class Link:
    href: str  # as written: most links are never used, so `Content.base_url` is applied on demand
    text: str
    block: int  # index of the block that holds it, or of the next one if it has no text
    region: Region = "body"
    wraps_image: bool = False
    rel: str = ""


@dataclass(slots=True)
class Metadata:
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    published: str | None = None
    language: str | None = None
    description: str | None = None
    site_name: str | None = None
    canonical: str | None = None  # what the page claims, absolute; not yet believed
    meta: dict[str, str] = field(default_factory=dict)  # meta tags by lower-case name or property
    json_ld: list[dict[str, Any]] = field(default_factory=list)  # top-level and @graph objects


@dataclass(slots=True)
class Extraction:
    """How the content was chosen: the record's `extraction` field."""

    engine: str
    confidence: float
    kept_share: float
    guard: dict[str, Any] | None = None
    recipe: dict[str, Any] | None = None


@dataclass(slots=True)
class Content:
    base_url: str
    blocks: list[Block] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    frames: list[Frame] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    engine: str = "auto"  # what gave the scores: an engine, or "given" where the caller named the content
    confidence: float = 1.0  # the F1 that the model expects of its choice; the other engines give no estimate
    container: Container | None = None
    headline: int | None = None  # the block that shows the title
    # Chances of article, forum, product, listing, collection, documentation and service; empty for given content.
    page_types: dict[str, float] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        """Rows of plain values pickle several times faster than objects."""
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        for name, row_type in _ROW_TYPES.items():
            state[name] = list(map(attrgetter(*row_type.__slots__), state[name]))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, list(starmap(_ROW_TYPES[name], value)) if name in _ROW_TYPES else value)


_ROW_TYPES: dict[str, Any] = {"blocks": Block, "links": Link, "figures": Figure}
