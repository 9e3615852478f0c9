"""Keeping to what a host asks for: Crawl-delay, Retry-After and rate limits. Scrapy's slots know none of them."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.pqueues import DownloaderAwarePriorityQueue
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.base import RunMiddleware
from crawler.middlewares.failures import Stopping, Unfetched
from crawler.refusals import Refusal

logger = logging.getLogger("winnow")

# With no word from the host, a 429 pauses it for this long, and twice as long each time in a row.
FIRST_PAUSE = 2.0
MOST_PAUSES = 6
LEAVE_ALONE = 3600.0
NOTABLE_PAUSE = 10.0
WAKE_INTERVAL = 0.2


@dataclass(slots=True)
class Host:
    free_transfers: int
    freed: asyncio.Event = field(default_factory=asyncio.Event)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    ready_at: float = 0.0
    strikes: int = 0
    paused_until: float = 0.0


class PacingMiddleware(RunMiddleware):
    """Requests wait here rather than in Scrapy's slot, where neither a pause nor Ctrl-C could reach them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.hosts: dict[str, Host] = {}
        self.under_way: dict[Request, Host] = {}

    async def process_request(self, request: Request) -> None:
        host = self._host(request)
        async with host.turn:
            while self.crawler.engine.running:
                if not host.free_transfers:
                    await _until_freed(host)
                    continue
                wait = self.take_turn(request, host)
                if wait <= 0:
                    host.free_transfers -= 1
                    self.under_way[request] = host
                    return
                if wait > max(self.run.crawling.max_wait, request.meta.get("source_delay", 0)):
                    detail = f"The host is limiting requests for another {wait:.0f} s, longer than WINNOW_MAX_WAIT."
                    raise Unfetched(Refusal("http_error", detail))
                await asyncio.sleep(min(wait, WAKE_INTERVAL))
        raise Stopping

    def take_turn(self, request: Request, host: Host) -> float:
        """Claim the host's next turn if it has come, else return the seconds until it does."""
        wait = host.ready_at - time.monotonic()
        if wait <= 0:
            self.pause(request, host, asked_gap(request))
        return wait

    def pause(self, request: Request, host: Host, seconds: float) -> None:
        host.ready_at = max(host.ready_at, time.monotonic() + seconds)

    def process_response(self, request: Request, response: Response) -> Response:
        if host := self._finish(request):
            asked = requested_wait(response)
            wait = _own_pause(host, response) if asked is None else asked
            if NOTABLE_PAUSE < wait <= self.run.crawling.max_wait:
                logger.warning(
                    "Pausing %s for %.0f s: it is limiting requests.", urlparse_cached(request).hostname, wait
                )
            # The gap runs from the reply too, since Scrapy's slot may have held this request back.
            self.pause(request, host, max(wait, asked_gap(request)))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._finish(request)

    def _finish(self, request: Request) -> Host | None:
        if host := self.under_way.pop(request, None):
            host.free_transfers += 1
            host.freed.set()
        return host

    def _host(self, request: Request) -> Host:
        name = urlparse_cached(request).netloc
        if name not in self.hosts:
            self.hosts[name] = Host(_concurrency(self.crawler, request))
        return self.hosts[name]


class FreeHostQueue(DownloaderAwarePriorityQueue):
    """Leaves a busy host's requests in the queue, so that a slow or paused host cannot hold up the others."""

    def pop(self) -> Request | None:
        busy = busy_slots(self.crawler)
        for slot, queue in self.pqueues.items():
            if slot not in busy:
                request = queue.pop()
                del self.pqueues[slot]
                if len(queue):
                    self.pqueues[slot] = queue  # to the back, so that hosts take turns
                else:
                    queue.close()
                return request
        return None


async def _until_freed(host: Host) -> None:
    """Or a moment has passed: downloads that a fast stop cancels never come back through here."""
    host.freed.clear()
    with suppress(TimeoutError):
        async with asyncio.timeout(WAKE_INTERVAL):
            await host.freed.wait()


def _own_pause(host: Host, response: Response) -> float:
    if response.status != 429:
        host.strikes = 0
        return 0.0
    if time.monotonic() < host.paused_until:  # it was sent before the pause began
        return 0.0
    host.strikes += 1
    pause = FIRST_PAUSE * 2.0 ** (host.strikes - 1) if host.strikes <= MOST_PAUSES else LEAVE_ALONE
    host.paused_until = time.monotonic() + pause
    return pause


def busy_slots(crawler: Crawler) -> set[str]:
    """The hosts that have enough requests in the downloader already."""
    downloader = crawler.engine.downloader
    load = Counter(map(downloader.get_slot_key, downloader.active))
    return {slot for slot, count in load.items() if count >= 2 * _concurrency(crawler, slot)}


def _concurrency(crawler: Crawler, slot: Request | str) -> int:
    downloader = crawler.engine.downloader
    key = slot if isinstance(slot, str) else downloader.get_slot_key(slot)
    return int(downloader.per_slot_settings.get(key, {}).get("concurrency", downloader.domain_concurrency))


def asked_gap(request: Request) -> float:
    return float(max(request.meta.get("crawl_delay", 0), request.meta.get("source_delay", 0)))


def requested_wait(response: Response) -> float | None:
    """Seconds, from Retry-After or a spent rate limit."""
    headers = response.headers
    try:
        if response.status >= 400 and (value := headers.get(b"Retry-After")):
            text = value.decode().strip()
            return float(text) if text.isdigit() else max(0.0, parsedate_to_datetime(text).timestamp() - time.time())
        if headers.get(b"X-Ratelimit-Remaining") == b"0" and (reset := headers.get(b"X-Ratelimit-Reset")):
            return max(0.0, int(reset) - time.time()) + 1
    except (ValueError, OverflowError):
        pass
    return None
