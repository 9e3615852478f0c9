from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import UsageError

from crawler.cli.direct import operands
from crawler.cli.scrapy_command import name_program
from crawler.commands import crawl
from crawler.errors import InputError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

SPIDER_ARGUMENTS = ("urls", "pick", "follow", "limit", "since", "dry_run", "force")
UNASKED_POSTS = 10


class Command(crawl.Command):
    def syntax(self) -> str:
        return "URL ... [options]"

    def short_desc(self) -> str:
        return "Capture pages, repos, a newsletter's posts or a digest's stories"

    def long_desc(self) -> str:
        return (
            "Capture each address as what it turns out to be, into the data folder (WINNOW_DIR). An address needs no "
            "scheme, and owner/repo is a GitHub repo. For a Substack or a digest, a terminal gets a list to pick from. "
            f"Without a terminal, a Substack gives its newest {UNASKED_POSTS} posts, and a digest nothing but its list."
        )

    def complete_argument(self, args: list[str]) -> tuple[str, ...]:
        return ()

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        name_program(parser)
        add = parser.add_argument
        add("--urls", metavar="FILE", help="a file of addresses: one a line, a CSV, or exported bookmarks")
        add("--pick", metavar="1,3,5-7|all", help="which of a digest's stories or a Substack's posts to capture")
        add("--limit", metavar="N", help="a Substack's newest N free posts")
        add("--since", metavar="DATE", help="a Substack's posts since a date, or within days, such as 30d")
        add("--follow", metavar="KINDS", help="also capture the references of these kinds, such as paper,model")
        add("--dry-run", action="store_const", const="1", help="show every outcome, and write nothing")
        add("--force", action="store_const", const="1", help="write known pages again")
        super().add_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        given = opts.spargs | {
            name: getattr(opts, name) for name in SPIDER_ARGUMENTS if getattr(opts, name) is not None
        }
        if addresses := _addresses(args):
            given["url"] = [*addresses, *filter(None, [given.get("url")])]
        if not (given.get("url") or given.get("urls")):
            raise UsageError("give an address, or --urls FILE")
        is_open = not given.keys() & {"pick", "limit", "since"}
        # A file of addresses is a batch, which must not stop for an answer.
        self.asks = is_open and "urls" not in given and sys.stdin.isatty() and sys.stderr.isatty()
        is_capped = is_open and not self.asks
        if run := self.prepare("capture", given | {"limit": UNASKED_POSTS} if is_capped else given):
            self.current = run
            self.crawl(run)
            if is_capped and any(note.endswith("(limit).") for note in run.summary.notes):
                print("For more of its posts, give --limit N, --since DATE or --pick all.", file=sys.stderr)

    def _create_crawler(self, spidercls: Any) -> Crawler:
        crawler = super()._create_crawler(spidercls)
        if self.asks:
            from crawler.cli.picker import Picker

            self.current.chooser = Picker(crawler).choose
        return crawler


def _addresses(words: list[str]) -> list[str]:
    try:
        addresses = operands(words)
    except InputError as error:
        raise UsageError(str(error)) from None
    if file := next((each for each in addresses if len(each) < 256 and Path(each).is_file()), None):
        raise UsageError(f"{file} is a file. For a list of addresses use --urls; for a saved page, winnow extract")
    return addresses
