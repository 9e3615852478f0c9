"""One run of the `extract` command."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from crawler.cli.output import check_apart, replacing, say
from crawler.crawl_options import CrawlOptions
from crawler.errors import InputError, WinnowError
from crawler.exports.folders import own_parts
from crawler.items import Candidate, Record, now
from crawler.offline.files import STDIN, Inputs
from crawler.offline.saved import Saved, judge
from crawler.options import Options, Settings, read_group
from crawler.records import build_record, build_refusal, to_line
from crawler.summary import Summary, printable

if TYPE_CHECKING:
    from crawler.offline.keeping import Keeper

# Fewer pages than this are done before a worker could have started.
FEW_PAGES = 16


class Extraction:
    def __init__(self, arguments: argparse.Namespace, settings: Settings) -> None:
        self.arguments, self.settings = arguments, settings
        self.options, self.limits = Options.from_settings(settings), read_group(CrawlOptions, settings)
        self.folder = Path(self.limits.dir).expanduser().resolve()
        names = [str(self.folder / "raw") if self._is_folder(name) else name for name in arguments.operands]
        self.inputs = Inputs(names or [str(STDIN)], arguments.url)
        self.is_view = arguments.format == "readabilipy"
        self.compares = not (self.is_view or arguments.keep_duplicates)
        is_own = [path.resolve().parent == self.folder / "raw" for path in self.inputs.paths if self.compares]
        if any(is_own) and not all(is_own):
            raise InputError(f"{self.folder / 'raw'} updates the stored records, so extract other paths apart from it")
        self.is_raw = any(is_own)
        self.stores = self.is_raw or arguments.store
        for target in (arguments.output, arguments.refused):
            check_apart(
                target, [*self.inputs.paths, *own_parts(self.folder)] if self.folder.is_dir() else self.inputs.paths
            )
        if self.stores and (settings.get("WINNOW_REDIS_URL") or (self.folder / "fleet-id").exists()):
            raise InputError(
                f"{self.folder} is one worker's part of a shared crawl, which only a crawl can update. "
                "Run that again: it reads known pages anew once recipes or settings have changed"
            )
        self.summary = Summary("", "extract")
        self.keeper: Keeper | None = None
        self.output: BinaryIO | None = None
        self.refusals: BinaryIO | None = None

    def _is_folder(self, name: str) -> bool:
        return Path(name).expanduser().resolve() == self.folder and (self.folder / "raw").is_dir()

    def run(self) -> None:
        arguments, summary = self.arguments, self.summary
        with ExitStack() as stack:
            if arguments.output or not self.stores:
                self.output = stack.enter_context(replacing(arguments.output or "-"))
            if arguments.refused:
                self.refusals = stack.enter_context(replacing(arguments.refused))
            if self.stores or (self.compares and not self.inputs.is_one_page):
                self._open_store(stack)
            self._extract(self._pages())
            summary.notes += [f"Passed over: {count:,} {what}." for what, count in self.inputs.skipped.items()]
            summary.errors += self.inputs.errors
            summary.status = "failed" if summary.errors else "finished"
        if self.keeper and self.stores and self.output and arguments.format == "jsonl":
            self.keeper.delivered()
        self._sum_up()

    def _sum_up(self) -> None:
        summary = self.summary
        lines = [line for line in summary.lines() if not line.startswith("error: ")]
        if not self.stores:
            kept = summary.counts["new"] + summary.counts["changed"]
            lines[0] = f"{kept} extracted, {summary.counts['refused']} refused"
            lines += self._hints()
        if self.stores or summary.refused or not self.inputs.is_one_page:
            say(*lines)
        if summary.errors:
            raise WinnowError(printable("; ".join(summary.errors[:3])))

    def _hints(self) -> Iterator[str]:
        if self.summary.counts["refused"] > len(self.summary.refused) and not self.arguments.refused:
            yield "--refused FILE lists every refusal, and winnow explain FILE tells more of one."
        first = self.inputs.paths[0].resolve()
        if self.compares and first.parent.name == "raw" and (first.parents[1] / "state.sqlite").exists():
            yield f"To update the stored records as well, add -s WINNOW_DIR={first.parents[1]}"

    def _open_store(self, stack: ExitStack) -> None:
        from tempfile import TemporaryDirectory

        from crawler.offline.keeping import Keeper
        from crawler.storage.markers import new_run_name
        from crawler.storage.store import Store

        self.summary.run = new_run_name("extract")
        folder = self.folder if self.stores else Path(stack.enter_context(TemporaryDirectory(prefix="winnow-")))
        store = Store(folder, self.summary.run)
        self.keeper = Keeper(store, self.options, self.limits)

        def save_summary() -> None:
            summary = self.summary
            summary.files = {kind: str(log.path) for kind, log in store.logs.items() if log.size}
            summary.finished = now()
            summary.status = "interrupted" if summary.status == "running" else summary.status
            summary.save(folder)

        if self.stores:
            self.keeper.await_delivery()
            stack.callback(save_summary)
        stack.callback(store.close)

    def _pages(self) -> Iterator[Saved]:
        if not self.is_raw:
            return self.inputs.pages()
        from crawler.offline.raw import newest_captures, without_page_objects

        inputs = self.inputs
        captures = newest_captures(self.folder / "raw", inputs.paths, inputs.skipped, inputs.errors)
        return without_page_objects(captures, self.settings, inputs.skipped)

    def _extract(self, pages: Iterator[Saved]) -> None:
        view = partial(_view, self.arguments, self.inputs.is_one_page) if self.is_view else None
        work = partial(_work, view)
        first = list(islice(pages, FEW_PAGES))
        if len(first) < FEW_PAGES or self.limits.workers == 1:
            for saved in chain(first, pages):
                self._take(work([saved], self.options)[0])
        else:
            from crawler.offline.parallel import in_workers

            in_workers(work, chain(first, pages), self._take, self.options, self.limits)

    def _take(self, result: tuple[Candidate, bytes | None]) -> None:
        candidate, line = result
        if line:
            candidate.outcome = "new"
        elif not self.keeper:
            candidate.outcome = "refused" if candidate.document.refusal else "new"
            candidate.record = None if candidate.document.refusal else build_record(candidate)
        elif not self.keeper.keep(candidate):
            self.inputs.skipped["captures that are older than their records"] += 1
            return
        self.summary.count(candidate)
        if self.refusals and candidate.document.refusal:
            self.refusals.write(to_line(build_refusal(candidate)))
        if self.output:
            is_known = self.keeper and self.stores and candidate.outcome == "unchanged"
            record = self.keeper.current(candidate) if self.keeper and is_known else candidate.record
            self.output.write(line or (_formatted(record, self.arguments.format) if record else b""))
        for sibling in self.keeper.siblings_of(candidate) if self.keeper and self.stores else ():
            self._take((sibling, None))


def _work(
    view: Callable[[Candidate], bytes] | None, batch: list[Saved], options: Options
) -> list[tuple[Candidate, bytes | None]]:
    """Runs in a worker. A view, like ReadabiliPy, shows whatever could be read, and refuses nothing else."""
    results = []
    for saved in batch:
        candidate = judge(saved, options)
        line = None
        if view and candidate.page and not candidate.page.failure:
            line, candidate.document.refusal = view(candidate), None
        candidate.page = None  # the bulk of it, and of no more use
        results.append((candidate, line))
    return results


def _view(arguments: argparse.Namespace, is_alone: bool, candidate: Candidate) -> bytes:
    from crawler.readabilipy import simple_json

    article = simple_json(candidate.document, arguments.content_digests, arguments.node_indexes)
    return to_line(article if is_alone else article | {"url": candidate.document.url})


def _formatted(record: Record, format: str) -> bytes:
    return to_line(record) if format == "jsonl" else f"{record[format]}\n\n".encode(errors="replace")
