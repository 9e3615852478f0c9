"""Worker processes for parsing. Each has an executor of its own, so a dead or stuck one costs only its page."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from crawler.errors import WinnowError
from crawler.fetched import Fetched
from crawler.options import Options
from crawler.reading import ParsedPage, read
from crawler.refusals import Refused

Result = TypeVar("Result")

# The Scrapy process cannot keep more than this many busy.
MOST_WORKERS = 8
LONGEST_START = 120

_options = Options()


def collect_garbage_seldom() -> None:
    """A page makes thousands of short-lived objects, and each collection would also walk every imported module."""
    gc.freeze()
    gc.set_threshold(20_000)


def _set_up(options: Options) -> None:
    global _options
    _options = options
    # Ctrl-C reaches the whole process group, but pages in hand are still wanted.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(function: Callable[[Any, Options], Result], job: Any) -> Result:
    try:
        return function(job, _options)
    except Refused:
        raise
    except Exception as error:
        raise Refused("unreadable", f"Reading it failed: {type(error).__name__}: {error}") from None


class Worker:
    """Starts on first use, as a rerun may have nothing to parse."""

    def __init__(self, options: Options, start_method: str) -> None:
        self.options = options
        self.context = multiprocessing.get_context(start_method)
        self.executor: ProcessPoolExecutor | None = None
        self.processes: set[BaseProcess] = set()
        self.has_started = False

    async def call(self, function: Callable[[Any, Options], Result], job: Any, timeout: float) -> Result:
        try:
            executor = self.executor or await self._start()
            async with asyncio.timeout(timeout or None):
                return await asyncio.wrap_future(executor.submit(_call, function, job))
        except TimeoutError:
            self.close()
            raise Refused("too_large", f"Its worker was stuck for {timeout:g} s (WINNOW_PAGE_TIMEOUT).") from None
        except BrokenProcessPool:
            self.close()
            raise

    async def _start(self) -> ProcessPoolExecutor:
        others = set(multiprocessing.active_children())
        self.executor = ProcessPoolExecutor(1, self.context, _set_up, (self.options,))
        ready = self.executor.submit(os.getpid)
        self.processes = set(multiprocessing.active_children()) - others
        async with asyncio.timeout(LONGEST_START):
            await asyncio.wrap_future(ready)
        self.has_started = True
        return self.executor

    def close(self) -> None:
        """Kills it: it has nothing to save, and one that is stuck would never leave."""
        if self.executor:
            for process in self.processes:
                process.kill()
            self.executor.shutdown(cancel_futures=True)
            self.executor = None


class Workers:
    def __init__(self, options: Options, count: int, timeout: float, start_method: str = "spawn") -> None:
        """A crawl must spawn its workers, not fork them, as it has threads."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.all = [Worker(options, start_method) for _ in range(count or min(cores, MOST_WORKERS))]
        self.timeout = timeout
        self.free: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in self.all:
            self.free.put_nowait(worker)

    async def call(self, function: Callable[[Any, Options], Result], job: Any) -> Result:
        """`function(job, options)` in a worker. Raises Refused if it fails, hangs or kills the worker."""
        worker = await self.free.get()
        try:
            for _ in range(2):  # the first death may not be this page's doing
                with suppress(BrokenProcessPool):
                    return await worker.call(function, job, self.timeout)
            if not worker.has_started:
                raise WinnowError("worker processes cannot start; a script needs `if __name__ == '__main__':`")
            raise Refused("unreadable", "Its worker process died twice while reading it.")
        finally:
            self.free.put_nowait(worker)

    async def read(self, fetched: Fetched) -> ParsedPage:
        try:
            return await self.call(read, fetched)
        except Refused as refused:
            return ParsedPage.failed(fetched.url, refused.refusal)

    def close(self) -> None:
        for worker in self.all:
            worker.close()
