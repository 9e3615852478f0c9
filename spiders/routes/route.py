from collections.abc import Iterator
from functools import partial
from typing import Any

from crawler.addresses.canonical import resolve
from crawler.addresses.trackers import identifies_reader
from crawler.inputs.arguments import is_picked, last_picked
from crawler.items import Candidate
from crawler.judging.siblings import siblings
from crawler.records import repo_url
from crawler.refusals import Entry, Refusal
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.routes.steps import Ask, FetchPage, Reply, Start, Steps

# For single pages that another source leads to. It has no arguments, so they lead no further.
ONE_HOP = Source("capture")
# Refusals that say nothing about the page itself, and may not come again.
PASSING = ("http_error", "bot_wall", "unreadable", "robots")
UNREACHED = (*PASSING, "not_found", "login_wall", "consent_wall", "private_address", "too_large")


class Route:
    """All that a reply needs is in its visit or the state, as another process may have sent the request."""

    def __init__(self, source: Source, run: Run) -> None:
        self.source = source
        self.arguments: dict[str, Any] = source.arguments
        self.run = run
        self.met: set[str] = set()
        self.has_kept = False
        self.first_failure: Refusal | None = None

    def start(self, visit: Visit) -> Steps:
        raise NotImplementedError

    def on_data(self, visit: Visit, reply: Reply) -> Steps:
        """A step named `x` is handled by the method `on_x`."""
        steps: Steps = getattr(self, f"on_{visit.step}")(visit, reply)
        return steps

    def before(self, candidate: Candidate) -> None:
        """Adjust a page that is about to go through the pipelines."""
        if identifies_reader(candidate.visit.url):
            candidate.visit = candidate.visit.then(url=candidate.document.url)
            candidate.redirects = []

    def after(self, candidate: Candidate) -> Steps:
        """Follow up a page that has its outcome. If it was not read again, it has no `page`."""
        document = candidate.document
        if document.refusal or not candidate.written:
            return
        via = candidate.record["url"] if candidate.record else document.url
        if candidate.stored_as and (entry := self.run.store.index.find(candidate.stored_as)):
            via = entry.url
            if kinds := self.arguments.get("follow"):
                for reference in self.run.store.load(entry)["references"]:
                    if reference["kind"] in kinds:
                        yield Start(Visit(ONE_HOP, reference["url"], via=via))
        for repo in siblings(document, self.run.options):
            yield Candidate.of_repo(Visit(self.source, repo_url(repo.slug), via=via), repo)

    def at_rest(self) -> Iterator[FetchPage]:
        """Called whenever the crawl runs out of requests, until it gives none."""
        return iter(())

    def reuses(self, visit: Visit) -> bool:
        """Whether the last outcome may stand if the page is unchanged."""
        return True

    def objection(self, visit: Visit, url: str) -> Refusal | None:
        """A reason not to request `url`, the visit's own address or one that it redirects to."""
        return None

    def delay(self) -> float:
        """The least seconds between this source's requests to a host."""
        return 0.0

    def first_meeting(self, key: str) -> bool:
        if key in self.met:
            return False
        self.met.add(key)
        return True

    def fail(self, refusal: Refusal) -> None:
        """The source as a whole could not be read."""
        self.run.summary.failed_sources.setdefault(self.source.url, f"{refusal.reason}: {refusal.detail}")

    def count(self, candidate: Candidate) -> None:
        self.has_kept |= candidate.outcome in ("new", "changed", "unchanged", "removed")
        if (refusal := candidate.document.refusal) and refusal.reason in PASSING:
            self.first_failure = self.first_failure or refusal

    def conclude(self) -> None:
        """A source whose listing could be read, but none of its pages, has failed too."""
        if self.source.url and self.first_failure and not self.has_kept:
            self.fail(self.first_failure)

    def give_up(self, visit: Visit, refusal: Refusal) -> Steps:
        self.fail(refusal)
        yield Candidate.refused(visit, refusal)

    def offer_entries(self, candidate: Candidate) -> Steps:
        """Capture what the user picks of a digest, and nothing unasked."""
        document = candidate.document
        if document.refusal and (entries := document.refusal.entries):
            if "pick" in self.arguments:
                yield from self._picked(candidate, entries, self.arguments["pick"])
            elif self.run.chooser:
                yield Ask(document.title or document.url, entries, partial(self._picked, candidate, entries))

    def _picked(self, digest: Candidate, entries: list[Entry], pick: list[str]) -> Steps:
        if len(entries) < last_picked(pick) < float("inf"):
            self.run.summary.note(f"{digest.visit.url} has only {len(entries)} entries to pick from.")
        for entry in entries:
            if is_picked(pick, entry.number) and (url := resolve(entry.url, digest.document.url)):
                yield Start(Visit(ONE_HOP, url, via=digest.document.url))
