"""What judging learns while the tree exists, as plain data that can leave the worker process."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from crawler.document import Reference
from crawler.refusals import Entry

# Where on a page a repo is linked, best first.
Place = Literal[
    "subject",  # what the page is about
    "entry",  # an entry of a list, or a story of a digest
    "prose",  # cited in the main text
    "passing",  # a deep link, or a mention inside something else
    "late_block",  # bunched with others at the end
    "sponsor",
    "badge",
    "furniture",  # navigation, footer, sidebar, credits
]
_RANKS = {place: rank for rank, place in enumerate(get_args(Place))}

CONTENT_ARCHETYPES = ("post", "announcement", "docs", "pointer", "release", "thread", "list")
WALLS = ("js_wall", "login_wall", "paywall", "bot_wall", "consent_wall")
# Each of these is also the reason that it is refused with.
REFUSED_ARCHETYPES = ("digest", "index", "media", *WALLS, "not_found", "http_error", "thin")
ARCHETYPES = CONTENT_ARCHETYPES + REFUSED_ARCHETYPES


@dataclass(slots=True)
class RepoLink:
    slug: str
    place: Place
    name: str | None = None
    description: str | None = None
    section: list[str] = field(default_factory=list)


def best_of_each(links: Iterable[RepoLink]) -> list[RepoLink]:
    """One link for each repo, in page order: the first of its best place."""
    best: dict[str, RepoLink] = {}
    for link in links:
        known = best.get(link.slug.lower())
        if known is None or _RANKS[link.place] < _RANKS[known.place]:
            best.pop(link.slug.lower(), None)
            best[link.slug.lower()] = link
    return list(best.values())


@dataclass(slots=True)
class Judgement:
    archetype: str
    evidence: list[str] = field(default_factory=list)  # short sentences with figures; the first one decided
    substack: bool = False
    repos: list[RepoLink] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # of a digest
    target: Reference | None = None  # what a pointer points to
