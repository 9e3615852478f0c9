"""Switching the fleet on. This module imports nothing from Redis."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawler.errors import InputError

if TYPE_CHECKING:
    from crawler.dedup.deduplicator import Deduplicator
    from crawler.fleet.link import Link
    from crawler.run import Run
    from crawler.storage.store import Store

SHORTEST_LEASE = 1.0


@dataclass(frozen=True, slots=True)
class FleetOptions:
    redis_url: str = field(default="", repr=False)
    # A worker that is silent for this many seconds is taken for dead.
    lease: float = 30.0
    # A request is refused once this many workers have died with it in hand.
    max_attempts: int = 3


def join_fleet(run: Run, options: FleetOptions) -> tuple[Store, Deduplicator, Link]:
    if not find_spec("scrapy_redis"):
        raise InputError("WINNOW_REDIS_URL needs the redis extra; in the checkout, run: pip install '.[redis]'")
    if options.lease < SHORTEST_LEASE or not options.max_attempts:
        raise InputError("WINNOW_LEASE and WINNOW_MAX_ATTEMPTS must be 1 or more")
    from crawler.fleet.link import Link
    from crawler.fleet.store import SharedDeduplicator, SharedStore

    link = Link(options, run)
    try:
        store = SharedStore(link, run.folder, run.summary.run, run.dry_run)
    except BaseException:
        link.close()
        raise
    return store, SharedDeduplicator(store, run.crawling, run.force), link


class FleetAddon:
    def __init__(self, crawler: Crawler) -> None:
        self.run: Run | None = getattr(crawler.spider, "run", None)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: Settings) -> None:
        if not (self.run and self.run.fleet):
            return
        settings.set("SCHEDULER", "crawler.fleet.scheduler.FleetScheduler", "addon")
        # Workers that compete for a host's turns are irregular enough.
        settings.set("DOWNLOAD_DELAY_JITTER", 0, "addon")
        settings["SPIDER_MIDDLEWARES"]["crawler.fleet.middlewares.AcknowledgeMiddleware"] = 1
        middlewares = settings["DOWNLOADER_MIDDLEWARES"]
        middlewares["crawler.fleet.middlewares.AttemptsMiddleware"] = 10
        pacing = "crawler.middlewares.pacing.PacingMiddleware"
        middlewares["crawler.fleet.middlewares.SharedPacingMiddleware"] = middlewares[pacing]
        middlewares[pacing] = None
