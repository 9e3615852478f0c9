from __future__ import annotations

import argparse
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand

from crawler.cli import explain
from crawler.cli.direct import guarded
from crawler.cli.scrapy_command import name_program
from crawler.commands import crawl
from crawler.errors import WinnowError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from crawler.items import Candidate
    from crawler.refusals import Entry


class Command(crawl.Command):
    """An address is fetched by a dry run of the capture spider, so it meets the same rules as in any crawl."""

    def syntax(self) -> str:
        return explain.SYNTAX

    def short_desc(self) -> str:
        return explain.SUMMARY

    def long_desc(self) -> str:
        return " ".join(str(explain.__doc__).split())

    def complete_argument(self, args: list[str]) -> tuple[str, ...]:
        return ()

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        name_program(parser)
        explain.add_arguments(parser)
        ScrapyCommand.add_options(self, parser)
        parser.set_defaults(spargs=[], output=None, overwrite_output=None)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        settings = self.settings
        assert settings
        self.exitcode = guarded(lambda: explain.run(opts, settings, self.fetch), opts, args)

    def fetch(self, address: str) -> Candidate:
        from crawler.items import Candidate
        from crawler.refusals import Refusal

        self.candidates: list[Candidate] = []

        async def pick_none(title: str, entries: list[Entry]) -> str:
            if not self.candidates:  # a Substack's own address goes straight to its archive
                listing = Refusal("index", "It is the front of a Substack.", "Capture it to get its posts.", entries)
                self.candidates.append(Candidate.refused(run.seeds[0], listing))
            return ""

        if not (prepared := self.prepare("capture", {"url": address, "dry_run": True, "force": True})):
            sys.exit(self.exitcode)
        run, prepared.chooser = prepared, pick_none
        # The account says all that the run's own lines would.
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            self.crawl(run)
        if not self.candidates:
            raise WinnowError("; ".join(run.summary.errors) or "the address gave no page to explain")
        return self.candidates[0]

    def _create_crawler(self, spidercls: Any) -> Crawler:
        from crawler.extensions.progress import candidate_settled

        crawler = super()._create_crawler(spidercls)
        crawler.signals.connect(self.settled, candidate_settled)
        return crawler

    def settled(self, candidate: Candidate) -> None:
        self.candidates.append(candidate)
