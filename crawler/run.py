"""One crawl's shared parts. The spider carries it as `spider.run`."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import asdict, fields
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.access import Access
from crawler.crawl_options import CrawlOptions
from crawler.dedup.deduplicator import Deduplicator
from crawler.fleet.addon import FleetOptions, join_fleet
from crawler.options import Options, read_group, setting_name
from crawler.refusals import Entry
from crawler.storage.markers import new_run_name
from crawler.storage.memory import Memory
from crawler.storage.store import Store
from crawler.summary import Summary
from crawler.version import VERSION
from crawler.visit import Visit
from crawler.workers import Workers

if TYPE_CHECKING:
    from crawler.fleet.link import Link

# Shows a title and its entries to a person, and returns a value for `pick`: "1,3", "all", or "" for none.
Chooser = Callable[[str, list[Entry]], Awaitable[str]]


class Run:
    """Making one checks the settings and touches nothing. `open` opens the data folder."""

    def __init__(self, settings: BaseSettings, spider: str, job: str | None, dry_run: bool, force: bool) -> None:
        self.settings = settings
        self.options = Options.from_settings(settings)
        self.crawling = read_group(CrawlOptions, settings)
        self.access = Access(self.crawling)
        self.dry_run, self.force = dry_run, force
        self.folder = Path(self.crawling.dir).expanduser().absolute()
        self.summary = Summary(new_run_name(spider, job), spider, job, dry_run)
        self.seeds: list[Visit] = []
        self.chooser: Chooser | None = None
        self.fleet: Link | None = None  # while this run is one of several workers
        self.sitemaps: dict[str, list[str]] = {}  # by host and port, as robots.txt names them
        self._note_unknown_settings()

    def is_overruled(self, setting: str) -> bool:
        """Whether the user gave one of Scrapy's settings, which then wins over our finer defaults."""
        return (self.settings.getpriority(setting) or 0) > SETTINGS_PRIORITIES["spider"]

    def open(self) -> None:
        if (fleet := read_group(FleetOptions, self.settings)).redis_url:
            self.store, self.deduplicator, link = join_fleet(self, fleet)
            self.fleet = None if self.dry_run else link
        else:
            self.store = Store(self.folder, self.summary.run, self.dry_run)
            self.deduplicator = Deduplicator(self.store, self.crawling, self.force)
        self.memory = Memory(self.store, self._settings_digest())
        self.workers = Workers(self.options, self.crawling.workers, self.crawling.page_timeout)

    def close(self) -> None:
        self.workers.close()
        self.store.close()

    def _note_unknown_settings(self) -> None:
        groups = self.options.extraction, self.options.judging, self.crawling, FleetOptions()
        known = ["WINNOW_RECIPES", *(setting_name(each.name) for group in groups for each in fields(group))]
        for name in self.settings:
            if str(name).startswith("WINNOW_") and name not in known:
                (closest,) = get_close_matches(str(name), known, 1, 0)
                self.summary.note(f"There is no setting {name}; did you mean {closest}?")

    def _settings_digest(self) -> str:
        """Of everything that could make the same bytes give another record, or lead to other pages."""
        pipelines = sorted(str(name) for name, order in self.settings.getdict("ITEM_PIPELINES").items() if order)
        limits = [value for name, value in asdict(self.crawling).items() if name.startswith(("duplicate_", "site_"))]
        parts = VERSION, self.options, limits, pipelines, self.settings.getlist("SCRAPY_POET_DISCOVER")
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def run_of(crawler: Crawler) -> Run:
    """Switches the calling component off under `scrapy shell`, `fetch` or a spider that is not Winnow's."""
    if not isinstance(run := getattr(crawler.spider, "run", None), Run):
        raise NotConfigured
    return run
