"""Finding stored records by id, address, text and source, without reading the logs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.dedup.similarity import Text, prepared
from crawler.items import Record
from crawler.records import record_id, repo_id
from crawler.storage.state import State

MOST_RESEMBLING = 3  # a site's template makes many pages alike; a copy shares the most bands


@dataclass(slots=True)
class Entry:
    """The current version of a record."""

    id: str
    url: str
    address: str  # where it was fetched
    live: bool
    content_hash: str
    text_digest: str | None
    log: str
    offset: int
    record_revision: int
    revision: int  # also rises when only `sources` changes
    sources: list[str]


class Index:
    def __init__(self, state: State) -> None:
        self.state = state

    def find(self, id: str) -> Entry | None:
        """The entry with this id, or the one that a move or a rename led it to."""
        fields = self.state.get("record", id)
        if not (fields and Entry(id, *fields).live) and (target := self.state.get("alias", id)):
            id, fields = target, self.state.get("record", target)
        return Entry(id, *fields) if fields else None

    def at(self, address: str) -> Entry | None:
        """The live record that was fetched from this address."""
        entry = self.find(record_id(address))
        return entry if entry and entry.live and entry.address == address else None

    def alias(self, id: str, target: str) -> None:
        if id != target:
            self.state.put("alias", id, target)

    def with_text(self, text: Text) -> Entry | None:
        id = self.state.get("text", text.digest)
        entry = self.find(id) if id else None
        return entry if entry and entry.live and entry.text_digest == text.digest else None

    def resembling(self, text: Text) -> Iterator[Entry]:
        for id, _ in Counter(self.state.holders(text.bands)).most_common(MOST_RESEMBLING):
            if (entry := self.find(id)) and entry.live:
                yield entry

    def add(self, record: Record, log: str, offset: int) -> None:
        """Index a line of the log. Lines may come in any order: the highest revision wins."""
        id, revision, live = record["id"], record["revision"], record["change"] != "removed"
        fields = self.state.get("record", id)
        before = Entry(id, *fields) if fields else None
        if before and before.record_revision > revision:
            return
        text = prepared(record["text"], record["title"]) if live and record["kind"] != "repo" else None
        digest = text.digest if text else None
        entry = Entry(
            id, record["url"], record["fetched_url"], live, record["content_hash"], digest, log, offset, revision, 0, []
        )
        if before:
            entry.revision, entry.sources = before.revision, before.sources
        self.set_sources(entry, record.get("sources", []), revision)
        if text:
            self.state.put("text", text.digest, id)
            self.state.hold(text.bands, id)
            self.alias(record_id(entry.address), id)
        elif live:
            for slug in filter(None, (record["slug"], (record["github"] or {}).get("renamed_from"))):
                self.alias(repo_id(slug), id)
        if before and before.text_digest != digest:
            self._orphan_copies(id)

    def set_sources(self, entry: Entry, sources: list[str], revision: int) -> None:
        if revision >= entry.revision:
            for source in set(entry.sources) - set(sources):
                self.state.delete(_members(source), entry.id)
            for source in set(sources) - set(entry.sources):
                self.state.put(_members(source), entry.id, True)
            entry.sources, entry.revision = sources, revision
        self.state.put("record", entry.id, [getattr(entry, name) for name in Entry.__slots__[1:]])

    def members(self, source: str) -> list[str]:
        """The ids of the repos that a list has."""
        return [id for id, _ in self.state.scan(_members(source))]

    def note_copy(self, id: str, url: str, via: str | None) -> None:
        self.state.put(f"copies:{id}", url, [via])

    def orphan(self, url: str, via: str | None) -> None:
        """Ask for an address to be captured again: the record that stood for it no longer does."""
        self.state.put("orphans", url, [via])

    def _orphan_copies(self, id: str) -> None:
        for url, (via,) in self.state.scan(f"copies:{id}"):
            self.orphan(url, via)
            self.state.delete(f"copies:{id}", url)


def _members(source: str) -> str:
    return f"members:{record_id(source)[:12]}"
