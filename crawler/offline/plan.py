"""What an `extract` command asks for, checked before any page is read."""

import argparse
from pathlib import Path

from crawler.cli.output import check_apart
from crawler.crawl_options import CrawlOptions
from crawler.errors import InputError
from crawler.exports.folders import data_folder, own_parts
from crawler.offline.files import STDIN, Inputs
from crawler.options import Options, Settings, read_group


class Plan:
    def __init__(self, arguments: argparse.Namespace, settings: Settings) -> None:
        self.options, self.limits = Options.from_settings(settings), read_group(CrawlOptions, settings)
        self.folder = data_folder(settings).resolve()
        self.raw = self.folder / "raw"
        names = [str(self.raw) if self._is_data_folder(name) else name for name in arguments.operands]
        self.inputs = Inputs(names or [str(STDIN)], arguments.url)
        self.is_view = arguments.format == "readabilipy"
        self.compares = not (self.is_view or arguments.keep_duplicates)
        self.is_raw = self.compares and self._is_own_archive()
        self.stores: bool = self.is_raw or arguments.store
        for target in (arguments.output, arguments.refused):
            check_apart(target, [*self.inputs.paths, *own_parts(self.folder)])
        if self.stores and (settings.get("WINNOW_REDIS_URL") or (self.folder / "fleet-id").exists()):
            raise InputError(
                f"{self.folder} is one worker's part of a shared crawl, which only a crawl can update. "
                "Run that again: it reads known pages anew once recipes or settings have changed"
            )

    def _is_data_folder(self, name: str) -> bool:
        return Path(name).expanduser().resolve() == self.folder and self.raw.is_dir()

    def _is_own_archive(self) -> bool:
        is_own = {parent.resolve() == self.raw for parent in {path.parent for path in self.inputs.paths}}
        if len(is_own) > 1:
            raise InputError(f"{self.raw} updates the stored records, so extract other paths apart from it")
        return True in is_own
