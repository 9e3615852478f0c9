"""One worker process, and the socket to it.

Not a ProcessPoolExecutor: that cannot kill a stuck worker, fails every page when one dies, and passes each page through
two threads, which wait for the busy event loop's interpreter lock while the worker stands idle.
"""

import asyncio
import gc
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import threading
from contextlib import suppress
from io import BytesIO
from types import ModuleType
from typing import Any

from crawler.options import Options
from crawler.refusals import Refused

LENGTH_BYTES = 8
BUFFER_BYTES = 1 << 20
LONGEST_START = 120


class Died(Exception):
    """The process ended while it had this job in hand."""


class NeverBegun(Exception):
    """The process ended on an earlier job."""


def collect_garbage_seldom() -> None:
    """A page makes thousands of short-lived objects, and each collection would also walk every imported module."""
    gc.freeze()
    gc.set_threshold(20_000)


def _packed(value: Any) -> bytes:
    buffer = BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # plain data has no cycles, and looking for them is two thirds of the cost
    pickler.dump(value)
    return buffer.tell().to_bytes(LENGTH_BYTES) + buffer.getvalue()


def _serve(line: socket.socket, options: Options) -> None:
    # Ctrl-C reaches the whole process group, but pages in hand are still wanted.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import crawler.reading  # noqa: F401  (now, so that it does not count against the first page's time)

    collect_garbage_seldom()
    with suppress(ConnectionError, EOFError, pickle.UnpicklingError), line.makefile("rb") as jobs:
        line.sendall(_packed(None))
        while length := int.from_bytes(jobs.read(LENGTH_BYTES)):
            function, job = pickle.loads(jobs.read(length))
            try:
                reply = _packed(function(job, options))
            except Refused as refused:
                reply = _packed(refused)
            except Exception as error:
                reply = _packed(Refused("unreadable", f"Reading it failed: {type(error).__name__}: {error}"))
            line.sendall(reply)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class WorkerProcess:
    """Takes a job while it is still on the last, and answers in order."""

    def __init__(self, options: Options, start_method: str) -> None:
        ours, theirs = socket.socketpair()
        for end in (ours, theirs):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER_BYTES)
        context: Any = multiprocessing.get_context(start_method)
        self.process = context.Process(target=_serve, args=(theirs, options), daemon=True)
        # A spawned process would import the main script again, and with it all of Scrapy.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            self.process.start()
        finally:
            sys.modules["__main__"] = main
            theirs.close()
        self.turn = asyncio.Lock()
        self.jobs = 0
        self.alive = True
        self.writer: asyncio.StreamWriter | None = None
        self.ready = asyncio.ensure_future(self._connect(ours))

    async def _connect(self, line: socket.socket) -> None:
        self.reader, self.writer = await asyncio.open_connection(sock=line, limit=BUFFER_BYTES)
        try:
            async with asyncio.timeout(LONGEST_START):
                await self._receive()
        except (EOFError, OSError):
            self.close()

    async def call(self, function: Any, job: Any, timeout: float) -> Any:
        """Raises Died, NeverBegun, or TimeoutError, after which the process is gone."""
        await asyncio.shield(self.ready)
        if self.alive and self.writer:
            self.writer.write(_packed((function, job)))
        async with self.turn:
            if not self.alive:
                raise NeverBegun
            try:
                async with asyncio.timeout(timeout or None):
                    return await self._receive()
            except (EOFError, ConnectionError):
                self.close()
                raise Died from None
            except BaseException:  # its late answer would be taken for the next job's
                self.close()
                raise

    async def _receive(self) -> Any:
        length = int.from_bytes(await self.reader.readexactly(LENGTH_BYTES))
        return pickle.loads(await self.reader.readexactly(length))

    def close(self) -> None:
        """Kills it: it has nothing to save, and one that is stuck would never leave."""
        if self.alive:
            self.alive = False
            self.process.kill()
            self.process.join()
            if self.writer:
                self.writer.transport.abort()
