"""scrapy-redis's scheduler, with acknowledgement and an end that all workers agree on."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Self

import orjson
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.utils.asyncio import create_looping_call
from scrapy_redis.scheduler import Scheduler
from twisted.python.failure import Failure

from crawler.errors import WinnowError
from crawler.extensions.lifecycle import abort
from crawler.fleet import scripts
from crawler.fleet.queue import LEASE, JsonRequests, LeaseQueue, VisitFilter
from crawler.middlewares.pacing import busy_slots
from crawler.run import run_of
from crawler.visit import Source

POLL_INTERVAL = 0.1
NOTES_PER_READ = 100


class FleetScheduler(Scheduler):
    queue: LeaseQueue
    spider: Any
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = run_of(crawler)
        assert self.run.fleet
        self.link = link = self.run.fleet
        super().__init__(
            link.server,
            persist=True,
            queue_key=f"{link.crawl}queue",
            queue_cls=LeaseQueue,
            dupefilter=VisitFilter(link.server, f"{link.crawl}seen"),
            serializer=JsonRequests,
        )
        # Room for as many being read as are being fetched. More would leave other workers idle.
        self.most_held = 2 * crawler.settings.getint("CONCURRENT_REQUESTS") or float("inf")
        self.continuing: deque[Request] = deque()
        self.notes_read = 0
        self.told_answered = False
        self.poller = create_looping_call(self._poll)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Any) -> None:
        # One worker's idleness says nothing of the crawl.
        self.crawler.signals.disconnect(spider.at_rest, signals.spider_idle)
        self.poller.start(POLL_INTERVAL, now=False)
        with self._aborting():
            super().open(spider)

    def close(self, reason: str) -> None:
        if self.poller.running:
            self.poller.stop()

    def enqueue_request(self, request: Request) -> bool:
        if LEASE in request.meta:  # a redirect or retry stays here, so its cookies never reach Redis
            self.continuing.append(request)
        else:
            host = self.crawler.engine.downloader.get_slot_key(request)
            self.queue.push(request, host, self.df.request_fingerprint(request))
        return True

    def next_request(self) -> Request | None:
        if self.continuing:
            return self.continuing.popleft()
        if len(self.queue.held) < self.most_held:
            with self._aborting():
                if request := self.queue.pop(busy=busy_slots(self.crawler)):
                    assert request.errback
                    request.errback = partial(self._failed, request.errback, request.meta[LEASE])
                    return request
        return None

    def acknowledge(self, entry: bytes) -> None:
        if self.run.store.failure:
            return
        if self.spider.answered and not self.told_answered:
            self.told_answered = True
            self.link.later("HSET", f"{self.link.crawl}board", "answered", 1)
        self.queue.acknowledge(entry)

    async def _failed(self, errback: Callable[..., Any], entry: bytes, failure: Failure) -> AsyncIterator[Request]:
        is_handled = self.crawler.engine.running  # a run that is stopping leaves its failures to the others
        async for request in errback(failure):
            yield request
        if is_handled:
            self.acknowledge(entry)

    def has_pending_requests(self) -> bool:
        """Scrapy asks only when this worker has nothing under way."""
        with self._aborting():
            if not self.continuing and self.crawler.engine.running:
                for entry in list(self.queue.held):  # its callback raised, which fails the run and would do so again
                    self.acknowledge(entry)
                return not self._is_done()
        return True

    def _is_done(self) -> bool:
        self.run.store.commit()
        standing = self.link.run(scripts.STANDING)
        if standing == b"lead":
            self._lead()
        self.spider.answered |= standing == b"answered"
        return standing in (b"answered", b"unanswered")

    def _lead(self) -> None:
        """The whole fleet is at rest: let the routes release what they hold back, or else end the crawl."""
        notes = f"{self.link.crawl}notes"
        while batch := self.link.ask("LRANGE", notes, self.notes_read, self.notes_read + NOTES_PER_READ - 1):
            self.notes_read += len(batch)
            for source, note in map(orjson.loads, batch):
                self.spider.route(Source(*source)).hear(note)
        with suppress(DontCloseSpider):
            self.spider.at_rest()
            self.run.store.commit()
            self.link.run(scripts.FINISH)
        self.run.store.commit()

    def _poll(self) -> None:
        with self._aborting():
            self.run.store.commit()
        # Scrapy looks at an empty scheduler every five seconds, and has no public way to look sooner.
        if self.crawler.engine.running and (slot := self.crawler.engine._slot):
            slot.nextcall.schedule()

    @contextmanager
    def _aborting(self) -> Iterator[None]:
        try:
            yield
        except WinnowError as error:
            abort(self.crawler, str(error))
