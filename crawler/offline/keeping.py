"""Comparing extracted pages with each other, or with a data folder, as a crawl's last two pipelines do."""

from crawler.crawl_options import CrawlOptions
from crawler.dedup.deduplicator import Deduplicator
from crawler.items import Candidate, Record
from crawler.judging.siblings import siblings
from crawler.offline.saved import SOURCE
from crawler.options import Options
from crawler.records import record_id, repo_id, repo_url
from crawler.storage.markers import UNDELIVERED
from crawler.storage.store import Store
from crawler.visit import Visit


class ScratchStore(Store):
    """In a temporary folder that nothing else reads, so nothing need wait for the disk."""

    def commit(self) -> None:
        pass


class Keeper:
    def __init__(self, store: Store, options: Options, limits: CrawlOptions) -> None:
        self.store, self.options = store, options
        self.deduplicator = Deduplicator(store, limits)

    def keep(self, candidate: Candidate) -> bool:
        """False, with nothing written, if what is stored is newer than this capture."""
        with self.store.writing():
            key = repo_id(candidate.repo.slug) if candidate.repo else record_id(candidate.document.url)
            if entry := self.store.index.find(key):
                stored = self.store.load(entry)
                was_apart = self.store.index.find(record_id(candidate.visit.url)) is not None
                if _is_another_file(candidate, stored, is_known_apart=was_apart or self.store.run in entry.log):
                    candidate.document.url, candidate.claimed_url = candidate.visit.url, None
                elif _is_superseded(candidate, stored):
                    self.store.commit()  # a long run of these must not keep crawls waiting
                    return False
            self.deduplicator.decide(candidate)
            self.store.keep(candidate)
        return True

    def siblings_of(self, post: Candidate) -> list[Candidate]:
        """The repos that a post brings into the data folder."""
        if not (entry := self.store.index.find(post.stored_as or "")):
            return []
        repos = siblings(post.document, self.options)
        found = [Candidate.of_repo(Visit(SOURCE, repo_url(repo.slug), via=entry.url), repo) for repo in repos]
        for sibling in found:
            sibling.fetched_at = post.fetched_at
        return found

    def await_delivery(self) -> None:
        """Until `delivered`, the next crawl's feed will carry this run's records."""
        self.store.markers.set(UNDELIVERED)

    def delivered(self) -> None:
        self.store.markers.clear(UNDELIVERED)

    def current(self, candidate: Candidate) -> Record | None:
        entry = self.store.index.find(candidate.stored_as or "")
        return self.store.load(entry) if entry else None


def _is_another_file(candidate: Candidate, stored: Record, is_known_apart: bool) -> bool:
    """A file's address is only its own claim, and some sites make every page claim the same one."""
    source = candidate.visit.url
    if not source.startswith("file:") or source == stored["source_url"]:
        return False
    return is_known_apart or stored["title"] != candidate.document.title


def _is_superseded(candidate: Candidate, stored: Record) -> bool:
    if stored["change"] == "removed":
        return bool(candidate.fetched_at <= stored["fetched_at"])
    is_same_file = candidate.visit.url.startswith("file:") and candidate.visit.url == stored["source_url"]
    is_its_source = is_same_file or (candidate.raw is not None and candidate.raw == stored["raw"])
    return not is_its_source and bool(candidate.fetched_at < stored["fetched_at"])
