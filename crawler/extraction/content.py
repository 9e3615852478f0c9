"""What extraction learns from a tree, as plain data that can leave the worker process."""

from dataclasses import dataclass, field
from typing import Any, Literal

Region = Literal["body", "nav", "header", "footer", "aside", "form"]


@dataclass(slots=True)
class Block:
    """One run of text between block-level boundaries."""

    text: str
    tag: str  # the element that gives it its role: p, h2, li, pre, td, blockquote, div...
    region: Region = "body"
    link_chars: int = 0
    score: float = 0.0  # the chance that it is main content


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
