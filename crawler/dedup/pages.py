"""Deduplicating pages, papers, models and datasets."""

from urllib.parse import urlsplit

from crawler.addresses.identifiers import identify
from crawler.crawl_options import CrawlOptions
from crawler.dedup.claims import believed_address
from crawler.dedup.similarity import likeness, prepared
from crawler.items import Candidate, Record
from crawler.records import record_id
from crawler.refusals import Refusal
from crawler.storage.index import Entry
from crawler.storage.store import Store


class PageDeduplicator:
    def __init__(self, store: Store, options: CrawlOptions) -> None:
        self.store = store
        self.options = options

    def known(self, candidate: Candidate, record: Record) -> Entry | None:
        """Settle the record's id and address, and return what is stored under them. May refuse it as a duplicate."""
        address = record["fetched_url"]
        identity = identify(address) if record["kind"] != "page" else None
        record["url"] = identity.url if identity else believed_address(address, candidate.claimed_url, record["title"])
        entry = self._entry(record, identity.id if identity else record["url"])
        if entry and entry.live and address != entry.address:
            if identity:
                return refuse_as_copy(self.store, candidate, entry, f"It is the same {identity.kind}")
            is_same = self._likeness(record, entry)
            if address != record["url"]:
                if is_same:
                    return refuse_as_copy(self.store, candidate, entry, "It has the same canonical address")
                record["url"] = address
                entry = self._entry(record, address)
            elif not is_same:  # the page that claimed this address was another, and needs a record of its own
                self.store.index.orphan(entry.address, self.store.load(entry)["via"])
        if entry and entry.live:
            # In an outage every address may answer with one notice, which must not replace every record.
            twin = self.store.index.with_text(prepared(record["text"], record["title"]))
            if twin and twin.id != entry.id and twin.text_digest != entry.text_digest:
                return refuse_as_copy(self.store, candidate, twin, "Its text is now the same")
            return entry
        former = self.former_self(candidate)
        if not former and (found := self._original(record)):
            former, similarity = found
            if former.address not in candidate.redirects:
                sameness = "the same" if similarity == 1 else f"{similarity:.0%} the same"
                return refuse_as_copy(self.store, candidate, former, f"Its text is {sameness}")
        if former:  # the page has moved, and keeps its id
            self.store.index.alias(record["id"], former.id)
            record["id"] = former.id
        return former or entry

    def former_self(self, candidate: Candidate) -> Entry | None:
        """The record of an address that now redirects here for good. Being sent up to a home page is no move."""
        here = urlsplit(candidate.document.url).path.rstrip("/") + "/"
        for address in candidate.redirects if candidate.has_moved else ():
            entry = self.store.index.at(address)
            if entry and not urlsplit(address).path.rstrip("/").startswith(here):
                return entry
        return None

    def _entry(self, record: Record, key: str) -> Entry | None:
        entry = self.store.index.find(record_id(key))
        record["id"] = entry.id if entry else record_id(key)
        return entry

    def _original(self, record: Record) -> tuple[Entry, float] | None:
        text = prepared(record["text"], record["title"])
        if entry := self.store.index.with_text(text):
            return entry, 1.0
        for entry in self.store.index.resembling(text):
            if similarity := self._likeness(record, entry):
                return entry, similarity
        return None

    def _likeness(self, record: Record, entry: Entry) -> float | None:
        stored = self.store.load(entry)
        ours, theirs = prepared(record["text"], record["title"]), prepared(stored["text"], stored["title"])
        return likeness(ours, theirs, self.options)


def refuse_as_copy(store: Store, candidate: Candidate, original: Entry, sameness: str) -> Entry:
    candidate.document.refusal = Refusal("duplicate", f"{sameness} as record {original.id}, {original.url}")
    if not candidate.repo:
        store.index.note_copy(original.id, candidate.visit.url, candidate.visit.via)
    return original
