"""Feeds that deliver every record at least once. Scrapy's own lose records and still exit 0."""

import os
import stat
from pathlib import Path
from typing import IO, Any

import orjson
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.exporters import JsonLinesItemExporter
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from crawler.extensions.lifecycle import abort
from crawler.records import to_line
from crawler.run import run_of
from crawler.storage.logs import read_log
from crawler.storage.markers import UNDELIVERED

TAIL_CHUNK = 1 << 16


class FeedDelivery(FeedExporter):
    """A run stays marked as undelivered until its feeds close cleanly. The next run with a feed sends its records."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        if not hasattr(crawler.spider, "run"):
            return FeedExporter.from_crawler(crawler)
        if run_of(crawler).dry_run:
            raise NotConfigured
        try:
            delivery = super().from_crawler(crawler)
        except NotConfigured:
            if crawler.settings.getdict("FEEDS"):  # Scrapy has logged why, and would crawl on without them
                crawler.signals.connect(_refuse_to_start, signals.engine_started)
            raise
        crawler.signals.connect(delivery.begin, signals.feed_slots_initialized)
        crawler.signals.connect(delivery.slot_closed, signals.feed_slot_closed)
        crawler.signals.connect(delivery.end, signals.feed_exporter_closed)
        return delivery

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.run = run_of(crawler)
        self.adopted: list[str] = []
        self.closed: list[FeedSlot] = []
        self.failed = False

    async def begin(self) -> None:
        store = self.run.store
        if len(self.slots) < len(self.feeds):
            return self.fail("a feed's address has a placeholder that nothing fills")
        try:
            store.markers.set(UNDELIVERED)
            # Opened now, so that a bad path stops the run before it fetches anything.
            for slot in self.slots:
                if slot.store_empty:
                    await slot.start_exporting()
            self.run.summary.feeds = [slot.uri for slot in self.slots]
            self.adopted = store.markers.adopt(UNDELIVERED)
            for path in (store.folder / "records" / f"{run}.jsonl" for run in self.adopted):
                for record in read_log(path) if path.exists() else ():
                    await self.item_scraped(record, self.crawler.spider)  # type: ignore[arg-type]
                    self.run.summary.resent += 1
        except Exception as error:
            self.fail(error)

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        try:
            if not self.failed:
                await super().item_scraped(item, spider)
        except Exception as error:
            self.fail(error)

    async def close_spider(self, spider: Spider) -> None:
        if not self.failed:
            await super().close_spider(spider)

    def fail(self, cause: object) -> None:
        self.failed = True
        self.run.summary.feeds = []
        abort(self.crawler, f"cannot write the feed {', '.join(self.feeds)}: {cause}")

    def slot_closed(self, slot: FeedSlot) -> None:
        self.closed.append(slot)

    def end(self) -> None:
        stats = self.crawler.stats.get_stats()
        troubled = any(name.startswith(("feedexport/failed_count", "feedexport/conflicts")) for name in stats)
        if troubled or any(slot.itemcount and slot not in self.closed for slot in self.slots):
            self.fail("it could not be stored; see the log")
        elif not self.run.store.failure:
            for run in (None, *self.adopted):
                self.run.store.markers.clear(UNDELIVERED, run)


def _refuse_to_start(sender: Crawler) -> None:
    abort(sender, "a feed's storage or format is unknown or not installed")


class LinesExporter(JsonLinesItemExporter):
    """The same bytes as in `records/`, flushed line by line so that a full disk is noticed."""

    def export_item(self, item: Any) -> None:
        if isinstance(item, dict) and not self.fields_to_export and self.encoding == "utf-8":
            self.file.write(to_line(item))
        else:
            super().export_item(item)
        self.file.flush()


class MendedFileStorage(FileFeedStorage):
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        self.is_one_document = options.get("format") in ("json", "xml")
        self.has_lines = options.get("format") in ("jsonlines", "jsonl", "jl") and not options.get("postprocessing")

    def open(self, spider: Spider) -> IO[bytes]:
        if self.write_mode == "ab" and (path := Path(self.path)).is_file() and path.stat().st_size:
            if self.is_one_document:
                raise ValueError("appending would spoil it; use -O to replace it, or a .jsonl file")
            if self.has_lines:
                _mend_last_line(path)
        return super().open(spider)

    def store(self, file: IO[bytes]) -> None:
        if not file.closed and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            file.flush()
            os.fsync(file.fileno())
        super().store(file)


def _mend_last_line(path: Path) -> None:
    """Cut a record that a killed run tore, as it will be sent again. End any other line, so that none is fused."""
    with path.open("r+b") as file:
        start = file.seek(0, os.SEEK_END)
        tail = b""
        while start and b"\n" not in tail:
            size = min(max(TAIL_CHUNK, len(tail)), start)
            start = file.seek(start - size)
            tail = file.read(size) + tail
        if not (tail := tail.rpartition(b"\n")[2]):
            return
        end = file.seek(0, os.SEEK_END)
        try:
            orjson.loads(tail)
        except orjson.JSONDecodeError:
            if tail.startswith(b"{"):
                file.truncate(end - len(tail))
                return
        file.write(b"\n")
