import re
from collections import deque
from collections.abc import Iterator

from crawler.addresses.canonical import canonical
from crawler.refusals import Refusal
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.routes.route import UNREACHED, Route
from spiders.routes.site_scope import Scope, html_twins, is_asset
from spiders.routes.steps import FetchPage


class FrontierRoute(Route):
    """A section's addresses, and when each is requested.

    The first page and the site's listings are read first, so that every page is requested with its sitemap date.
    Then all that this run and earlier ones have listed is released, which reaches pages behind an unchanged index.
    """

    def __init__(self, source: Source, run: Run) -> None:
        super().__init__(source, run)
        self.include = re.compile(self.arguments.get("include", ""))
        self.exclude = re.compile(self.arguments.get("exclude", "(?!)"))
        self.stamps: dict[str, str] = {}
        self.waiting: deque[Visit] = deque()
        self.released = False
        self.kept = self.under_way = 0
        self.first_refusal: Refusal | None = None
        self.known_scope: Scope | None = None

    @property
    def scope(self) -> Scope:
        if not self.known_scope:
            self.known_scope = self.saved_scope() or Scope.of(self.source.url)
        return self.known_scope

    def saved_scope(self) -> Scope | None:
        saved = self.run.store.state.get("scopes", self.source.key)
        return Scope(*saved) if saved else None

    def is_wanted(self, url: str) -> bool:
        return bool(self.include.search(url)) and not self.exclude.search(url)

    def add(self, visit: Visit) -> None:
        """A page that `include` leaves out is still read if it may lead to others."""
        if visit.depth > self.arguments.get("depth", visit.depth) or self.exclude.search(visit.url):
            return
        if is_asset(visit.url):
            self.run.summary.note(f"{self.source.url}: links to images, media and archives were not requested.")
            return
        if not self.is_wanted(visit.url) and visit.notes.keys() & {"leaf", "named"}:
            return
        if self.first_meeting(canonical(visit.url)):
            is_new = self.run.memory.enlist(visit)
            self.waiting.append(
                visit.then(notes=visit.notes | {"new": True}) if is_new and "limit" in self.arguments else visit
            )

    def at_rest(self) -> Iterator[FetchPage]:
        self.under_way = 0
        if not self.released:
            self.released = True
            self.waiting.extend(
                visit for visit in self.run.memory.listed(self.source) if self.first_meeting(canonical(visit.url))
            )
            if "limit" in self.arguments:  # so that a rerun takes what is new, and then the same pages as before
                self.waiting = deque(
                    sorted(self.waiting, key=lambda visit: ("new" not in visit.notes, not self._has_record(visit)))
                )
        yield from self.release()
        if not self.under_way and self.waiting:
            self.run.summary.note(
                f"{self.source.url}: stopped at the limit, with {len(self.waiting)} addresses unvisited."
            )
        elif not (self.under_way or self.kept) and self.first_refusal and self.first_refusal.reason in UNREACHED:
            self.fail(self.first_refusal)

    def _has_record(self, visit: Visit) -> bool:
        known = self.run.memory.recall(visit)
        return bool(known and known.record and not known.refusal)

    def release(self) -> Iterator[FetchPage]:
        while self.waiting and self.kept + self.under_way < self.arguments.get("limit", float("inf")):
            visit = self.waiting.popleft()
            if not self.met.isdisjoint(html_twins(visit.url)):
                self.run.summary.note(f"{self.source.url}: Markdown copies of its pages were not requested.")
                continue
            self.under_way += 1
            # An index gains links while its date stays the same.
            stamp = self.stamps.pop(visit.url, None)
            known = self.run.memory.recall(visit) if stamp else None
            yield FetchPage(visit.then(stamp=stamp) if stamp and (not known or known.record) else visit)
