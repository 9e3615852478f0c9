"""Judging many saved pages on all cores, with results in the order of the input."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from crawler.crawl_options import CrawlOptions
from crawler.fetched import Fetched
from crawler.offline.saved import Saved
from crawler.options import Options
from crawler.reading import read
from crawler.refusals import Refused
from crawler.workers import Workers

# A trip to a worker costs about a tenth of a page, so pages travel together.
BATCH_PAGES, BATCH_BYTES = 8, 4_000_000
BATCHES_PER_WORKER = 4
# A forked worker need not import everything again. Elsewhere, forking is missing or unsafe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"

Work = Callable[[list[Saved], Options], list[Any]]


def in_workers(
    work: Work, pages: Iterator[Saved], take: Callable[[Any], None], options: Options, limits: CrawlOptions
) -> None:
    if START_METHOD == "fork":
        read(Fetched("", "<p>This loads the model once, for all the workers.</p>"), options)

    async def run() -> None:
        workers = Workers(options, limits.workers, limits.page_timeout, START_METHOD)
        pending: deque[asyncio.Task[list[Any]]] = deque()

        async def drain(leave: int) -> None:
            while len(pending) > leave:
                for result in await pending.popleft():
                    await asyncio.sleep(0)  # so that a worker that has finished gets more
                    take(result)

        try:
            for batch in _batches(pages):
                pending.append(asyncio.create_task(_results(workers, work, batch, options)))
                await drain(BATCHES_PER_WORKER * workers.count)
            await drain(0)
        finally:
            for task in pending:
                task.cancel()
            workers.close()

    asyncio.run(run())


async def _results(workers: Workers, work: Work, batch: list[Saved], options: Options) -> list[Any]:
    try:
        return await workers.call(work, batch)
    except Refused as error:
        if len(batch) == 1:
            batch[0].origin = error.refusal
            return work(batch, options)
    # One page stalled or killed its worker, and the others must not pay for it.
    return [result for saved in batch for result in await _results(workers, work, [saved], options)]


def _batches(pages: Iterator[Saved]) -> Iterator[list[Saved]]:
    batch: list[Saved] = []
    size = 0
    for saved in pages:
        batch.append(saved)
        size += len(saved.origin.body) if isinstance(saved.origin, Fetched) else 0
        if len(batch) == BATCH_PAGES or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
