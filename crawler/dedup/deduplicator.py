"""Comparing a candidate with what is stored, to give it its outcome."""

from crawler.crawl_options import CrawlOptions
from crawler.dedup.pages import PageDeduplicator, refuse_as_copy
from crawler.dedup.repos import known_repo
from crawler.items import Candidate, Record
from crawler.records import build_record, repo_id, repo_url, source_name
from crawler.storage.index import Entry
from crawler.storage.store import Store

GONE = (404, 410)


class Deduplicator:
    """Call `decide` and then `Store.keep` with no commit between them, so that no other run gets in."""

    def __init__(self, store: Store, options: CrawlOptions, force: bool = False) -> None:
        self.store = store
        self.force = force
        self.pages = PageDeduplicator(store, options)
        self.asked_as: dict[str, str] = {}  # by source and id: the address that reached a record in this run

    def decide(self, candidate: Candidate) -> None:
        if candidate.outcome or candidate.is_list:
            return
        with self.store.writing():
            if not candidate.document.refusal:
                self._compare(candidate)
                former = None if candidate.record else self.pages.former_self(candidate)
                if former and former.id != candidate.stored_as:  # its new address has a record already
                    candidate.document.refusal = None
                    self._remove(candidate, former)
            elif candidate.status in GONE:
                self._gone(candidate)

    def _compare(self, candidate: Candidate) -> None:
        record = build_record(candidate)
        entry = known_repo(self.store, record) if candidate.repo else self.pages.known(candidate, record)
        candidate.stored_as = entry.id if entry else record["id"]
        if candidate.document.refusal:
            return
        visit, was_read = candidate.visit, candidate.document.extraction is not None
        asked = self.asked_as.setdefault(visit.source.key + record["id"], visit.url) if was_read else visit.url
        if entry and entry.live and entry.content_hash == record["content_hash"]:
            self.store.set_sources(entry, record.get("sources", []))
            if asked != visit.url:
                refuse_as_copy(self.store, candidate, entry, "It has the same canonical address")
                return
            if not self.force:
                candidate.outcome = "unchanged"
                return
        candidate.outcome = "changed" if entry and entry.live else "new"
        candidate.record = record | {"change": candidate.outcome, "revision": entry.revision + 1 if entry else 1}

    def _gone(self, candidate: Candidate) -> None:
        if repo := candidate.repo:
            self.withdraw(candidate, repo_id(repo.slug), source_name(repo_url(repo.slug)))
            return
        for address in (candidate.document.url, *(candidate.redirects if candidate.has_moved else ())):
            if entry := self.store.index.at(address):
                self._remove(candidate, entry)
                return

    def withdraw(self, candidate: Candidate, id: str, source: str) -> None:
        """A source no longer has this repo. It is removed if that was the last."""
        with self.store.writing():
            entry = self.store.index.find(id)
            if not (entry and entry.live and source in entry.sources):
                return
            if remaining := [each for each in entry.sources if each != source]:
                self.store.set_sources(entry, remaining)
            else:
                self._remove(candidate, entry)

    def _remove(self, candidate: Candidate, entry: Entry) -> None:
        stored = self.store.load(entry)
        emptied: Record = {"text": "", "markdown": "", "repos": [], "references": [], "raw": candidate.raw}
        if "sources" in stored:
            emptied["sources"] = []
        change = {"change": "removed", "revision": entry.revision + 1, "fetched_at": candidate.fetched_at}
        candidate.outcome, candidate.record, candidate.stored_as = "removed", stored | emptied | change, entry.id
