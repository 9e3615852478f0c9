"""What earlier runs learned of each address, so that this one fetches only what changed."""

import base64
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from isal import igzip

from crawler.fetched import Fetched
from crawler.items import Candidate
from crawler.records import record_id
from crawler.refusals import Entry, Refusal
from crawler.storage.store import Store
from crawler.visit import Source, Visit

# Refusals that the same page would get again. Walls and errors pass, so those addresses are always fetched afresh.
LASTING = {"index", "digest", "media", "thin", "duplicate", "excluded_archetype", "unsupported_type", "scanned_pdf"}
DAY = 86400
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(slots=True)
class Recollection:
    """How an address last ended. It holds for as long as the page, the settings and its record stay the same."""

    settings: str
    url: str  # after redirects
    conditions: dict[str, str]  # request headers that ask "only if it changed"
    digest: str
    stamp: str | None
    checked: float
    record: list[str] | None = None  # id and content hash
    refusal: dict[str, Any] | None = None
    about: dict[str, Any] = field(default_factory=dict)

    def is_recent(self, days: float) -> bool:
        return time.time() - self.checked < days * DAY

    def repeat(self, visit: Visit) -> Candidate:
        """The same outcome again."""
        if not self.refusal:
            candidate = Candidate.settled(visit, "unchanged" if self.record else "expanded")
        else:
            refusal = Refusal(**self.refusal)
            refusal.entries = [Entry(**entry) for entry in self.refusal["entries"]]
            candidate = Candidate.refused(visit, refusal)
            candidate.raw, candidate.document.url = self.about["raw"], self.about["url"]
            candidate.document.title, candidate.document.archetype = self.about["title"], self.about["archetype"]
        candidate.stored_as = self.record[0] if self.record else None
        return candidate


class Memory:
    """Kept for each source apart: an unchanged page is skipped only by a source that already has its links."""

    def __init__(self, store: Store, settings: str) -> None:
        self.store = store
        self.settings = settings

    def recall(self, visit: Visit) -> Recollection | None:
        fields = self.store.state.get(f"outcomes:{visit.source.key}", visit.url)
        known = Recollection(*fields) if fields else None
        if not known or known.settings != self.settings:
            return None
        if known.record:
            entry = self.store.index.find(known.record[0])
            if not (entry and entry.live and entry.content_hash == known.record[1]):
                return None
        return known

    def learn(self, candidate: Candidate, fetched: Fetched, digest: str) -> None:
        document, refusal = candidate.document, candidate.document.refusal
        entry = self.store.index.find(candidate.stored_as) if candidate.stored_as else None
        is_standing_wall = refusal and refusal.reason in ("paywall", "js_wall") and fetched.status == 200
        if not (refusal.reason in LASTING or is_standing_wall if refusal else entry or candidate.outcome == "expanded"):
            with self.store.writing() as state:
                state.delete(f"outcomes:{candidate.visit.source.key}", candidate.visit.url)
            return
        known = Recollection(self.settings, fetched.url, {}, digest, None, 0)
        known.record = [entry.id, entry.content_hash] if entry else None
        if refusal:
            known.refusal = asdict(refusal)
            known.about = {
                "url": document.url,
                "title": document.title,
                "archetype": document.archetype,
                "raw": candidate.raw,
            }
        self.confirm(candidate.visit, known, fetched)

    def confirm(self, visit: Visit, known: Recollection, fetched: Fetched) -> None:
        known.checked = time.time()
        if not known.refusal or known.refusal["reason"] in LASTING:  # of a wall, only the same bytes are believed
            known.stamp = visit.stamp
            known.conditions |= conditions(fetched.headers)
        with self.store.writing() as state:
            state.put(f"outcomes:{visit.source.key}", visit.url, [getattr(known, name) for name in known.__slots__])

    def enlist(self, visit: Visit) -> bool:
        """Note that a source has this address, so that later runs reach it whatever happens. True if it is new."""
        space, fields = f"listed:{visit.source.key}", [visit.step, visit.via, visit.depth, visit.notes]
        if (before := self.store.state.get(space, visit.url)) != fields:
            with self.store.writing() as state:
                state.put(space, visit.url, fields)
        return before is None

    def unlist(self, visit: Visit) -> None:
        with self.store.writing() as state:
            state.delete(f"listed:{visit.source.key}", visit.url)

    def listed(self, source: Source) -> Iterator[Visit]:
        for url, (step, via, depth, notes) in self.store.state.scan(f"listed:{source.key}"):
            yield Visit(source, url, step, via, depth, notes=notes)

    def reply(self, url: str) -> tuple[dict[str, str], bytes] | None:
        """The conditions and body of a feed, sitemap or API reply, as last fetched."""
        saved = self.store.state.get("replies", record_id(url))
        return (saved[0], igzip.decompress(base64.b64decode(saved[1]))) if saved else None

    def save_reply(self, url: str, headers: dict[str, str], body: bytes) -> None:
        if asks := conditions(headers):
            with self.store.writing() as state:
                state.put("replies", record_id(url), [asks, base64.b64encode(igzip.compress(body, 1)).decode()])


def conditions(headers: dict[str, str]) -> dict[str, str]:
    # A page dated the very second of its reply could change again within that second.
    return {
        ask: headers[name] for name, ask in VALIDATORS.items() if headers.get(name) not in (None, headers.get("date"))
    }
