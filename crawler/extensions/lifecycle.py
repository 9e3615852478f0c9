"""Commits as a run goes, and ends it with a summary and an honest exit status."""

import logging
import sys
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from crawler.errors import WinnowError
from crawler.items import Candidate, now
from crawler.refusals import Refusal
from crawler.run import run_of
from crawler.storage.store import COMMIT_INTERVAL
from crawler.visit import Visit

logger = logging.getLogger("winnow")


def abort(crawler: Crawler, cause: str) -> None:
    """Stop the crawl, and exit non-zero with this cause."""
    run_of(crawler).summary.fail(cause)
    deferred_from_coro(crawler.engine.close_spider_async(reason="error", mode="fast", error=True))


class Lifecycle:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = run_of(crawler)
        self.committer = create_looping_call(self.commit)
        self.reason = "shutdown"

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        for name in ("spider_opened", "item_dropped", "item_error", "spider_error", "spider_closed", "engine_stopped"):
            crawler.signals.connect(getattr(extension, name), getattr(signals, name))
        return extension

    def spider_opened(self) -> None:
        self.committer.start(COMMIT_INTERVAL, now=False)
        self.save_summary()

    def commit(self) -> None:
        try:
            self.run.store.commit()
        except WinnowError as error:
            abort(self.crawler, str(error))

    def item_dropped(self, item: Any, exception: DropItem) -> None:
        if isinstance(item, Candidate) and not item.written:
            self.refuse(item, Refusal("dropped", str(exception)))

    def item_error(self, item: Any, failure: Failure) -> None:
        if isinstance(failure.value, WinnowError):
            abort(self.crawler, str(failure.value))
        elif isinstance(item, Candidate) and not item.written:
            self.refuse(item, Refusal("unreadable", f"A pipeline failed on it: {failure.value!r}"))
        else:
            self.run.summary.fail(f"a pipeline failed: {failure.value!r}")

    def refuse(self, candidate: Candidate, refusal: Refusal) -> None:
        """For a candidate that never reached the export pipeline."""
        candidate.document.refusal, candidate.outcome, candidate.record = refusal, None, None
        try:
            self.run.store.keep(candidate)
        except WinnowError as error:
            abort(self.crawler, str(error))

    def spider_error(self, failure: Failure, response: Response | Failure | None) -> None:
        if isinstance(failure.value, WinnowError):
            abort(self.crawler, str(failure.value))
            return
        self.run.summary.fail(f"the spider failed: {failure.value!r}")
        if request := getattr(response, "request", None):
            refusal = Refusal("unreadable", f"The spider failed on its reply: {failure.value!r}")
            self.refuse(Candidate.refused(Visit.from_json(request.meta["visit"]), refusal), refusal)

    def spider_closed(self, reason: str) -> None:
        self.reason = reason
        if self.committer.running:
            self.committer.stop()

    def engine_stopped(self) -> None:
        """Runs after the feeds have closed, which can still fail."""
        summary = self.run.summary
        try:
            self.run.close()
        except WinnowError as error:
            summary.fail(str(error))
        if not self.run.dry_run:
            summary.files = {kind: str(log.path) for kind, log in self.run.store.logs.items() if log.size}
        failed = summary.errors or summary.failed_sources or self.crawler.stats.get_value("finish_reason_error")
        summary.status = "failed" if failed else "interrupted" if self.reason == "shutdown" else "finished"
        summary.finished = now()
        self.save_summary()
        self.crawler.stats.set_value("finish_reason_error", summary.status == "failed" or bool(summary.errors))
        print("\n".join(summary.lines()), file=sys.stderr)
        if self.crawler.settings.get("LOG_FILE"):
            logger.info("%s", "\n".join(summary.lines()))

    def save_summary(self) -> None:
        try:
            if not self.run.dry_run:
                self.run.summary.save(self.run.folder)
        except OSError as error:
            self.run.summary.fail(f"cannot write the run's summary: {error}")
