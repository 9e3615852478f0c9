"""One record for a repo, however many lists, posts and captures offer it."""

from crawler.dedup.changes import content_hash
from crawler.items import Record
from crawler.records import repo_id
from crawler.storage.index import Entry
from crawler.storage.store import Store

LISTING_FIELDS = ("name", "title", "description", "section", "via")
README_FIELDS = ("text", "markdown", "extraction", "archetype", "language", "repos", "references", "fields", "raw")


def known_repo(store: Store, record: Record) -> Entry | None:
    """Settle the record's id, and merge into it what is stored under that id."""
    index = store.index
    entry = index.find(record["id"])
    if former := (record["github"] or {}).get("renamed_from"):
        entry = entry or index.find(repo_id(former))
        for name in (record["id"], repo_id(former)):
            index.alias(name, entry.id if entry else record["id"])
    if entry is None:
        return None
    record["id"] = entry.id
    if entry.live:
        _merge(record, store.load(entry), entry.sources)
    return entry


def _merge(offered: Record, stored: Record, sources: list[str]) -> None:
    """Each part changes only through the source that gave it, so that sources never undo each other."""
    kept: list[str] = []
    other_list_speaks = stored["name"] and stored["via"] != offered["via"] and stored["via"] in sources
    keeps_listing = not offered["name"] or other_list_speaks
    if keeps_listing:
        kept += LISTING_FIELDS
    if not offered["extraction"] and (stored["extraction"] or keeps_listing):
        kept += README_FIELDS
    if not offered["github"]:
        kept += ("github", "slug", "url")
    offered.update({name: stored[name] for name in kept})
    offered["sources"] = list(dict.fromkeys(sources + offered["sources"]))
    offered["content_hash"] = content_hash(offered)
