"""Acknowledging requests, giving up on those that kill workers, and one pace for each host."""

import math
import time
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.fleet import scripts
from crawler.fleet.queue import LEASE, LOST
from crawler.middlewares.base import RunMiddleware
from crawler.middlewares.failures import Unfetched
from crawler.middlewares.pacing import Host, PacingMiddleware, asked_gap
from crawler.refusals import Refusal

# A pause outlives its run in Redis, so one absurd Retry-After must not bar a host for good.
LONGEST_PAUSE = 3600.0


class AcknowledgeMiddleware(RunMiddleware):
    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        engine = self.crawler.engine
        async for each in result:
            if isinstance(each, Request):
                # Scrapy would queue it a little later, and a commit meanwhile could mark its page as done without it.
                engine.crawl(each)
            else:
                yield each
        if response:
            engine.scheduler.acknowledge(response.meta[LEASE])  # type: ignore[union-attr]


class AttemptsMiddleware(RunMiddleware):
    def process_request(self, request: Request) -> None:
        assert self.run.fleet
        if (lost := request.meta.get(LOST, 0)) >= self.run.fleet.options.max_attempts:
            detail = f"{lost} of the fleet's workers died with it in hand (WINNOW_MAX_ATTEMPTS)."
            raise Unfetched(Refusal("unreadable", detail, "The next run tries it again."))


class SharedPacingMiddleware(PacingMiddleware):
    """DOWNLOAD_DELAY, AutoThrottle's delay, Crawl-delay and Retry-After hold for all workers together."""

    def take_turn(self, request: Request, host: Host) -> float:
        downloader = self.crawler.engine.downloader
        name = downloader.get_slot_key(request)
        if slot := downloader.slots.get(name):
            delay = slot.delay
            # A turn is claimed only when Scrapy's slot will let the request go at once.
            if (wait := slot.lastseen + delay * (1 + slot.jitter) - time.monotonic()) > 0:
                return wait
        else:
            delay = downloader.per_slot_settings.get(name, {}).get("delay", self.run.settings["DOWNLOAD_DELAY"])
        return int(self._run(scripts.TURN, request, max(float(delay), asked_gap(request)))) / 1000

    def pause(self, request: Request, host: Host, seconds: float) -> None:
        if seconds:
            self._run(scripts.PAUSE, request, seconds)

    def _run(self, script: str, request: Request, seconds: float) -> Any:
        assert self.run.fleet
        name = self.crawler.engine.downloader.get_slot_key(request)
        return self.run.fleet.run(script, f"winnow:host:{name}", math.ceil(min(seconds, LONGEST_PAUSE) * 1000))
