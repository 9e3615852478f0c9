from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.commands import crawl
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.spiderloader import get_spider_loader

from crawler.errors import InputError, WinnowError

if TYPE_CHECKING:
    from crawler.run import Run

INTERRUPTED = 130  # as shells report Ctrl-C


class Command(crawl.Command):
    """Scrapy's `crawl`, with arguments checked before anything starts, and an exit status that tells the truth."""

    def short_desc(self) -> str:
        return "Run a spider: capture, awesome, substack, site or subscriptions"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        # Switched off, it would still import aiohttp, which is a sixth of the start-up.
        if not self.settings.getbool("REMOTE_CONTROL_ENABLED"):
            self.settings["EXTENSIONS_BASE"].pop("scrapy.extensions.remote_control.RemoteControl", None)
        if (self.settings.getpriority("LOG_LEVEL") or 0) >= SETTINGS_PRIORITIES["cmdline"]:
            is_default = self.settings.getpriority("LOG_LEVELS") == SETTINGS_PRIORITIES["project"]
            if is_default and str(self.settings["LOG_LEVEL"]).upper() in ("DEBUG", "INFO"):
                self.settings.set("LOG_LEVELS", {}, "project")

    def _run_crawler(self, spidercls: Any, opts: argparse.Namespace) -> None:
        loader = get_spider_loader(self.settings or BaseSettings())
        if spidercls in loader.list() and not hasattr(loader.load(spidercls), "prepare"):  # the user's own
            super()._run_crawler(spidercls, opts)
        elif run := self.prepare(spidercls, opts.spargs):
            self.crawl(run)

    def prepare(self, spider: str, arguments: Mapping[str, Any]) -> Run | None:
        """None, after a one-line error, if the run cannot start."""
        assert self.settings is not None
        loader = get_spider_loader(self.settings)
        try:
            if spider not in loader.list():
                raise InputError(f"there is no spider {spider!r}; choose from {', '.join(sorted(loader.list()))}")
            run: Run = loader.load(spider).prepare(self.settings, arguments)  # type: ignore[attr-defined]
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
            return None
        except WinnowError as error:
            from crawler.summary import printable

            print(printable(f"error: {error}"), file=sys.stderr)
            if job := arguments.get("_job"):
                _leave_summary(self.settings, spider, job, error)
            self.exitcode = 2 if isinstance(error, InputError) else 1
            return None
        return run

    def crawl(self, run: Run) -> None:
        from crawler.worker_process import collect_garbage_seldom

        collect_garbage_seldom()
        super()._run_crawler(run.summary.spider, argparse.Namespace(spargs={"run": run}))
        if not self.exitcode:
            self.exitcode = {"finished": 0, "interrupted": INTERRUPTED}.get(run.summary.status, 1)


def _leave_summary(settings: BaseSettings, spider: str, job: str, error: WinnowError) -> None:
    """scrapyd shows no exit status, so a job that cannot start says why where the others do."""
    from crawler.crawl_options import CrawlOptions
    from crawler.items import now
    from crawler.storage.markers import new_run_name
    from crawler.summary import Summary

    summary = Summary(new_run_name(spider, job), spider, job, status="failed", finished=now())
    summary.fail(str(error))
    folder = Path(settings.get("WINNOW_DIR", CrawlOptions().dir)).expanduser()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        summary.save(folder)
