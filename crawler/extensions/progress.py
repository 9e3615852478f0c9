"""Showing outcomes as they come: a live line on a terminal, log lines anywhere else."""

import logging
import sys
from io import TextIOWrapper
from typing import TYPE_CHECKING, Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.utils.log import get_scrapy_root_handler

from crawler.errors import WinnowError
from crawler.items import Candidate
from crawler.run import run_of
from crawler.summary import printable

if TYPE_CHECKING:
    from rich.live import Live

logger = logging.getLogger("winnow")

candidate_settled = object()  # a signal, sent with `candidate`


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.summary = run_of(crawler).summary
        self.live: Live | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        crawler.signals.connect(extension.spider_closed, signals.spider_closed)
        crawler.signals.connect(extension.settled, candidate_settled)
        return extension

    def spider_opened(self) -> None:
        settings = self.crawler.settings
        if self.summary.dry_run and isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if sys.stderr.isatty() and not self.summary.dry_run and settings["LOG_LEVEL"] != "DEBUG":
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner

            spinner = Spinner("dots")

            def line() -> Spinner:
                spinner.update(text=f"{self.summary.tally()}; {self._waiting()} to go")
                return spinner

            self.live = Live(console=Console(stderr=True), transient=True, redirect_stdout=False, get_renderable=line)
            self.live.start()
            self._point_log_at_stderr()

    def _waiting(self) -> int:
        stats = self.crawler.stats
        scheduled = stats.get_value("scheduler/enqueued", 0) - stats.get_value("scheduler/dequeued", 0)
        return int(max(0, scheduled)) + len(self.crawler.engine.downloader.active)

    def spider_closed(self) -> None:
        if self.live:
            self.live.stop()
            self._point_log_at_stderr()

    def _point_log_at_stderr(self) -> None:
        """rich swaps `sys.stderr` to keep other output above its line."""
        handler = get_scrapy_root_handler()
        if type(handler) is logging.StreamHandler:
            handler.setStream(sys.stderr)

    def settled(self, candidate: Candidate) -> None:
        self.summary.count(candidate)
        refusal, stats = candidate.document.refusal, self.crawler.stats
        stats.inc_value(f"winnow/{candidate.outcome}")
        if refusal:
            stats.inc_value(f"winnow/refused/{refusal.reason}")
        if self.summary.dry_run:
            print(_describe(candidate))
            for entry in refusal.entries if refusal else ():
                print(printable(f"  {entry.number}. {entry.title} {entry.url}"))
        elif not self.live or self.crawler.settings.get("LOG_FILE"):
            logger.log(logging.DEBUG if candidate.outcome == "unchanged" else logging.INFO, "%s", _describe(candidate))


def _describe(candidate: Candidate) -> str:
    document = candidate.document
    if refusal := document.refusal:
        return printable(f"{candidate.outcome} {refusal.reason} {candidate.visit.url}: {refusal.detail}")
    label = "repo" if document.kind == "repo" else document.archetype
    url = candidate.record["url"] if candidate.record else candidate.visit.url
    return printable(" ".join(filter(None, (candidate.outcome, label, url))))


class QuietFormatter(LogFormatter):
    """Scrapy would print each whole item, and a traceback for failures that the summary explains."""

    def scraped(self, *args: Any) -> None:  # type: ignore[override]
        return None

    def dropped(self, *args: Any) -> None:  # type: ignore[override]
        return None

    def item_error(self, item: Any, exception: BaseException, *args: Any) -> LogFormatterResult:
        return _quieted(super().item_error(item, exception, *args), exception)

    def spider_error(self, failure: Any, *args: Any) -> LogFormatterResult:
        return _quieted(super().spider_error(failure, *args), failure.value)


def _quieted(result: LogFormatterResult, exception: BaseException) -> LogFormatterResult:
    if isinstance(exception, WinnowError):
        result["level"] = logging.DEBUG
    return result
