"""Routes for a fleet. What a lone route keeps in memory until the crawl is at rest goes to the worker with the lead.

Notes stay in Redis, so a worker that takes over the lead hears them all. What it then releases a second time, the
queue drops.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from crawler.addresses.canonical import canonical
from crawler.items import Candidate
from crawler.refusals import Refusal
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.routes.route import Route
from spiders.routes.site import SiteRoute
from spiders.routes.steps import FetchPage, Reply, Steps
from spiders.routes.substack import SubstackRoute


class SharedSiteRoute(SiteRoute):
    def __init__(self, source: Source, run: Run) -> None:
        super().__init__(source, run)
        assert run.fleet
        self.fleet = run.fleet
        self.whole = SiteRoute(source, run)  # the site as the lead knows it
        self.told_kept = False

    def first_meeting(self, key: str) -> bool:
        return super().first_meeting(key) and not self.fleet.has_seen(self.source, key)

    def after(self, candidate: Candidate) -> Steps:
        # Any page but the first shows that the site is released. Only the lead can count towards a limit.
        self.released = "first" not in candidate.visit.notes and "limit" not in self.arguments
        yield from super().after(candidate)
        self._tell()

    def on_data(self, visit: Visit, reply: Reply) -> Steps:
        yield from super().on_data(visit, reply)
        self._tell()

    def _tell(self) -> None:
        # Without a limit, it matters only whether any page was kept.
        kept = self.kept if "limit" in self.arguments or not self.told_kept else 0
        refusal = asdict(replace(self.first_refusal, entries=[])) if self.first_refusal else None
        if self.waiting or self.stamps or kept or refusal:
            waiting = [visit.to_json() for visit in self.waiting]
            self.fleet.tell(self.source, {"waiting": waiting, "stamps": self.stamps, "kept": kept, "refusal": refusal})
        self.told_kept |= bool(kept)
        self.kept, self.first_refusal = 0, None
        self.waiting.clear()
        self.stamps.clear()

    def hear(self, note: dict[str, Any]) -> None:
        whole = self.whole
        visits = map(Visit.from_json, note["waiting"])
        whole.waiting.extend(visit for visit in visits if whole.first_meeting(canonical(visit.url)))
        whole.stamps |= note["stamps"]
        whole.kept += note["kept"]
        if note["refusal"] and not whole.first_refusal:
            whole.first_refusal = Refusal(**note["refusal"])

    def at_rest(self) -> Iterator[FetchPage]:
        return self.whole.at_rest()


class SharedSubstackRoute(SubstackRoute):
    def on_data(self, visit: Visit, reply: Reply) -> Steps:
        assert self.run.fleet
        before = set(self.met)
        yield from super().on_data(visit, reply)
        self.run.fleet.tell(self.source, {"listed_all": self.listed_all, "met": list(self.met - before)})

    def hear(self, note: dict[str, Any]) -> None:
        self.listed_all |= note["listed_all"]
        self.met.update(note["met"])


SHARED_ROUTES: dict[str, type[Route]] = {"site": SharedSiteRoute, "substack": SharedSubstackRoute}
