"""The pool of processes that parse. A dead or stuck one costs only its page."""

import asyncio
import os
from collections.abc import Callable
from typing import Any, TypeVar

from crawler.errors import WinnowError
from crawler.fetched import Fetched
from crawler.options import Options
from crawler.reading import ParsedPage, read
from crawler.refusals import Refused
from crawler.worker_process import Died, NeverBegun, WorkerProcess

Result = TypeVar("Result")

# The Scrapy process cannot keep more than this many busy.
MOST_WORKERS = 8
JOBS_PER_WORKER = 3  # so that it has the next in hand while the event loop is busy
MOST_TRIES = 20


class Workers:
    """Processes start when there is work for them, as a rerun may have nothing to parse."""

    def __init__(self, options: Options, count: int, timeout: float, start_method: str = "spawn") -> None:
        """A crawl must spawn its workers, not fork them, as it has threads."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.count = count or min(cores, MOST_WORKERS)
        self.options, self.timeout, self.start_method = options, timeout, start_method
        self.room = asyncio.Semaphore(self.count * JOBS_PER_WORKER)
        self.processes: list[WorkerProcess] = []

    async def call(self, function: Callable[[Any, Options], Result], job: Any) -> Result:
        """`function(job, options)` in a worker. Raises Refused if it fails, hangs or kills the worker."""
        async with self.room:
            result: Result | Refused = await self._try(function, job)
        if isinstance(result, Refused):
            raise result
        return result

    async def _try(self, function: Callable[[Any, Options], Any], job: Any) -> Any:
        has_died = False
        for _ in range(MOST_TRIES):
            worker = self._least_busy()
            worker.jobs += 1
            try:
                return await worker.call(function, job, self.timeout)
            except TimeoutError:
                return Refused("too_large", f"Its worker was stuck for {self.timeout:g} s (WINNOW_PAGE_TIMEOUT).")
            except Died:
                if has_died:  # the first death may not have been this page's doing
                    return Refused("unreadable", "Its worker process died twice while reading it.")
                has_died = True
            except NeverBegun:
                continue
            finally:
                worker.jobs -= 1
        raise WinnowError("the worker processes end as soon as they start; see their errors above")

    def _least_busy(self) -> WorkerProcess:
        self.processes = [worker for worker in self.processes if worker.alive]
        if len(self.processes) < self.count and all(worker.jobs for worker in self.processes):
            self.processes.append(WorkerProcess(self.options, self.start_method))
        return min(self.processes, key=lambda worker: worker.jobs)

    async def read(self, fetched: Fetched) -> ParsedPage:
        try:
            return await self.call(read, fetched)
        except Refused as refused:
            return ParsedPage.failed(fetched.url, refused.refusal)

    def close(self) -> None:
        for worker in self.processes:
            worker.close()
