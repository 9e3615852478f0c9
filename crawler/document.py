"""The result for one page, which the stages fill in turn."""

from dataclasses import dataclass, field
from typing import Any, Literal

from crawler.extraction.content import Extraction
from crawler.refusals import Refusal

Verdict = Literal["accepted", "review", "rejected"]


@dataclass(slots=True)
class Repo:
    """A GitHub repo that a page links. Records show `slug`, `verdict` and `reason`."""

    slug: str
    verdict: Verdict = "accepted"
    reason: str | None = None  # unless it is accepted, a refusal reason
    # Set where the repo is an entry of a list.
    name: str | None = None
    description: str | None = None
    section: list[str] = field(default_factory=list)
    detail: str = ""  # a sentence on the verdict, for a refusal or `explain`
    place: str = "prose"  # where the page links it: a `judgement.Place`


@dataclass(slots=True)
class Reference:
    kind: str  # paper, model, dataset, pdf...
    id: str  # canonical, such as arxiv:1706.03762
    url: str
    text: str = ""


@dataclass(slots=True)
class Document:
    url: str
    kind: str = "page"
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    published: str | None = None
    language: str | None = None
    archetype: str | None = None
    text: str = ""
    markdown: str = ""
    extraction: Extraction | None = None
    repos: list[Repo] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)  # a recipe's own named fields
    refusal: Refusal | None = None
    kept: list[int] = field(default_factory=list, repr=False)  # indexes of the blocks in `text`
