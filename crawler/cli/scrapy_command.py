"""Offers a module of this package as a Scrapy command."""

import argparse
import sys
from pathlib import Path
from types import ModuleType

from scrapy.commands import ScrapyCommand

from crawler.cli.direct import guarded


def name_program(parser: argparse.ArgumentParser) -> None:
    """Scrapy's help says `scrapy`, even under the `winnow` command."""
    if "scrapy" not in Path(sys.argv[0]).parts[-2:]:
        parser.prog, parser.usage = "winnow", (parser.usage or "").replace("scrapy", "winnow", 1)


class OfflineCommand(ScrapyCommand):
    module: ModuleType
    requires_project = True
    requires_crawler_process = False

    def syntax(self) -> str:
        return str(self.module.SYNTAX)

    def short_desc(self) -> str:
        return str(self.module.SUMMARY)

    def long_desc(self) -> str:
        return " ".join(str(self.module.__doc__).split())

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        name_program(parser)
        self.module.add_arguments(parser)
        super().add_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        self.exitcode = guarded(lambda: self.module.run(opts, self.settings), opts, args)
