"""The item that passes through the pipelines."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from crawler.addresses.canonical import canonical
from crawler.document import Document, Repo
from crawler.fetched import Fetched
from crawler.judging.policy import refuse
from crawler.options import Options
from crawler.reading import ParsedPage
from crawler.refusals import Refusal
from crawler.stages import Stage, begin
from crawler.visit import Visit

Record = dict[str, Any]
# `expanded` is a list whose entries are candidates of their own.
Outcome = Literal["new", "changed", "removed", "unchanged", "refused", "expanded"]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(slots=True, repr=False)
class Candidate:
    """A proposal for a record. The pipelines fill `document`, and give it an `outcome`."""

    visit: Visit
    document: Document
    page: ParsedPage | None = None  # None if the stages have nothing to read
    status: int | None = None
    redirects: list[str] = field(default_factory=list)  # the addresses that led here
    has_moved: bool = False  # all of those redirects were permanent
    claimed_url: str | None = None  # rel=canonical
    fetched_at: str = field(default_factory=now)
    raw: dict[str, Any] | None = None  # its place in the archive

    repo: Repo | None = None  # for a `repo` record: a list's entry, a post's mention or the owner of a README
    github: dict[str, Any] | None = None

    outcome: Outcome | None = None
    record: Record | None = None  # the line to write
    stored_as: str | None = None  # the id of the record that it is, or repeats
    written: bool = False  # the store has had it

    def __repr__(self) -> str:
        return f"<Candidate {self.visit.url}>"

    @property
    def is_list(self) -> bool:
        return bool(self.page and self.page.as_list and not self.document.refusal)

    def apply(self, stage: Stage, options: Options) -> None:
        # A repo is wanted whatever its README looks like.
        if self.page and not (self.repo and stage is refuse and self.status == 200):
            stage(self.document, self.page, options)

    @classmethod
    def of_page(cls, visit: Visit, fetched: Fetched, page: ParsedPage) -> "Candidate":
        document = begin(page)
        document.url = stored_address(page.url)
        # What a listing's API or feed says of a post fills the gaps in what its page says.
        for name, value in visit.notes.get("metadata", {}).items():
            if value and not getattr(document, name):
                setattr(document, name, value)
        candidate = cls(visit, document, page, fetched.status, claimed_url=page.content.metadata.canonical)
        if (slug := visit.notes.get("slug")) and not page.as_list:
            candidate.repo, document.kind = Repo(slug), "repo"
        return candidate

    @classmethod
    def of_repo(cls, visit: Visit, repo: Repo) -> "Candidate":
        return cls(visit, Document(visit.url, kind="repo"), repo=repo)

    @classmethod
    def settled(cls, visit: Visit, outcome: Outcome) -> "Candidate":
        return cls(visit, Document(visit.url), outcome=outcome)

    @classmethod
    def refused(cls, visit: Visit, refusal: Refusal) -> "Candidate":
        return cls(visit, Document(visit.url, refusal=refusal))


def stored_address(url: str) -> str:
    """A saved file has no web address, and keeps what it was given."""
    try:
        return canonical(url)
    except ValueError:
        return url
