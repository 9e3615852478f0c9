"""Asking a person at a terminal which entries to capture, while the rest of the crawl goes on."""

import asyncio
import os
import sys
import threading
from queue import SimpleQueue

from rich.console import Console
from rich.text import Text
from scrapy.crawler import Crawler

from crawler.addresses.sites import host_of
from crawler.extensions.progress import Progress
from crawler.inputs.arguments import last_picked, parse_pick
from crawler.refusals import Entry
from crawler.summary import printable

POLL_SECONDS = 0.05
LONGEST_ANSWER = 4096
PROMPT = "Capture which? Numbers such as 1,3,5-7, or all. Enter for none: "


class Picker:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.turn = asyncio.Lock()

    async def choose(self, title: str, entries: list[Entry]) -> str:
        async with self.turn:
            if not self.crawler.crawling:
                return ""
            progress = self.crawler.get_extension(Progress)
            live = progress.live if progress else None
            if live:
                live.stop()
            try:
                _show(title, entries)
                return await self._ask(len(entries))
            finally:
                if live and self.crawler.crawling:
                    live.start()

    async def _ask(self, count: int) -> str:
        while True:
            print(PROMPT, end="", file=sys.stderr, flush=True)
            answer = (await self._read_line()).strip()
            if answer.lower() in ("", "none", "n", "q"):
                return ""
            try:
                if not count < last_picked(parse_pick(answer)) < float("inf"):
                    return answer
                print(f"The list ends at {count}.", file=sys.stderr)
            except ValueError as error:
                print(f"The answer {error}.", file=sys.stderr)

    async def _read_line(self) -> str:
        """Empty after Ctrl-C or Ctrl-D. An executor's thread would keep the process alive until a key was pressed."""
        typed: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=lambda: typed.put(os.read(sys.stdin.fileno(), LONGEST_ANSWER)), daemon=True).start()
        while typed.empty() and self.crawler.crawling:
            await asyncio.sleep(POLL_SECONDS)
        line = b"" if typed.empty() else typed.get()
        if not line:
            print(file=sys.stderr)
        return line.decode(errors="replace")


def _show(title: str, entries: list[Entry]) -> None:
    console = Console(stderr=True)
    console.print(Text(f"\n{printable(title)}", "bold"))
    width = len(str(len(entries)))
    for entry in entries:
        about = entry.blurb if host_of(entry.url) == host_of(title) else f"{host_of(entry.url)} {entry.blurb}"
        line = Text.assemble(
            (f" {entry.number:>{width}}. ", "cyan"), printable(entry.title), "  ", (printable(about), "dim")
        )
        console.print(line, no_wrap=True, overflow="ellipsis")
