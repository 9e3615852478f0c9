"""One run of the `extract` command."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from crawler.cli.output import replacing, say
from crawler.errors import WinnowError
from crawler.items import Candidate, Record, now
from crawler.offline.plan import Plan
from crawler.offline.saved import Saved, judge
from crawler.options import Options, Settings
from crawler.records import build_record, build_refusal, to_line
from crawler.summary import Summary, printable

if TYPE_CHECKING:
    from crawler.offline.keeping import Keeper

# Fewer pages than this are done before a worker could have started.
FEW_PAGES = 16


class Extraction:
    def __init__(self, arguments: argparse.Namespace, settings: Settings) -> None:
        self.arguments, self.settings = arguments, settings
        self.plan = Plan(arguments, settings)
        self.inputs = self.plan.inputs
        self.summary = Summary("", "extract")
        self.keeper: Keeper | None = None
        self.output: BinaryIO | None = None
        self.refusals: BinaryIO | None = None

    def run(self) -> None:
        arguments, summary = self.arguments, self.summary
        with ExitStack() as stack:
            if arguments.output or not self.plan.stores:
                self.output = stack.enter_context(replacing(arguments.output or "-"))
            if arguments.refused:
                self.refusals = stack.enter_context(replacing(arguments.refused))
            if self.plan.stores or (self.plan.compares and not self.inputs.is_one_page):
                self._open_store(stack)
            self._extract(self._pages())
            summary.notes += [f"Passed over: {count:,} {what}." for what, count in self.inputs.skipped.items()]
            summary.errors += self.inputs.errors
            summary.status = "failed" if summary.errors else "finished"
        if self.keeper and self.plan.stores and self.output and arguments.format == "jsonl":
            self.keeper.delivered()
        self._sum_up()

    def _sum_up(self) -> None:
        summary = self.summary
        lines = [line for line in summary.lines() if not line.startswith("error: ")]
        if not self.plan.stores:
            kept = summary.counts["new"] + summary.counts["changed"]
            lines[0] = f"{kept} extracted, {summary.counts['refused']} refused"
            lines[0] += f", {summary.counts['unchanged']} repeated" if summary.counts["unchanged"] else ""
            lines += self._hints()
        if self.plan.stores or summary.refused or not self.inputs.is_one_page:
            say(*lines)
        if summary.errors:
            raise WinnowError(printable("; ".join(summary.errors[:3])))

    def _hints(self) -> Iterator[str]:
        if self.summary.counts["refused"] > len(self.summary.refused) and not self.arguments.refused:
            yield "--refused FILE lists every refusal, and winnow explain FILE tells more of one."
        first = self.inputs.paths[0].resolve()
        if self.plan.compares and first.parent.name == "raw" and (first.parents[1] / "state.sqlite").exists():
            yield f"To update the stored records as well, add -s WINNOW_DIR={first.parents[1]}"

    def _open_store(self, stack: ExitStack) -> None:
        from tempfile import TemporaryDirectory

        from crawler.offline.keeping import Keeper, ScratchStore
        from crawler.storage.markers import new_run_name
        from crawler.storage.store import Store

        self.summary.run = new_run_name("extract")
        folder = (
            self.plan.folder if self.plan.stores else Path(stack.enter_context(TemporaryDirectory(prefix="winnow-")))
        )
        store = (Store if self.plan.stores else ScratchStore)(folder, self.summary.run)
        self.keeper = Keeper(store, self.plan.options, self.plan.limits)

        def save_summary(error: type[BaseException] | None, *_: object) -> None:
            summary = self.summary
            summary.files = {kind: str(log.path) for kind, log in store.logs.items() if log.size}
            summary.finished = now()
            if error:
                summary.status = "interrupted" if error is KeyboardInterrupt else "failed"
            summary.save(folder)

        if self.plan.stores:
            self.keeper.await_delivery()
            stack.push(save_summary)
        stack.callback(store.close)

    def _pages(self) -> Iterator[Saved]:
        if not self.plan.is_raw:
            return self.inputs.pages()
        from crawler.offline.raw import newest_captures, without_page_objects

        inputs = self.inputs
        captures = newest_captures(self.plan.raw, inputs.paths, inputs.skipped, inputs.errors)
        return without_page_objects(captures, self.settings, inputs.skipped)

    def _extract(self, pages: Iterator[Saved]) -> None:
        view = partial(_view, self.arguments, self.inputs.is_one_page) if self.plan.is_view else None
        work = partial(_work, view)
        first = list(islice(pages, FEW_PAGES))
        if len(first) < FEW_PAGES or self.plan.limits.workers == 1:
            for saved in chain(first, pages):
                self._take(work([saved], self.plan.options)[0])
        else:
            from crawler.offline.parallel import in_workers

            in_workers(work, chain(first, pages), self._take, self.plan.options, self.plan.limits)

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
        record = candidate.record
        keeper = self.keeper if self.plan.stores else None
        if self.output and keeper and candidate.outcome == "unchanged":
            record = keeper.current(candidate)
        if self.output and (line := _formatted(record, self.arguments.format) if record else line):
            self.output.write(line)
        for sibling in keeper.siblings_of(candidate) if keeper else ():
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
