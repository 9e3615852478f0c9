"""`winnow extract` against trafilatura's command line: on a folder, on a WARC, and on one file."""

import argparse
import random
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.corpus import Page, read_set
from benchmarks.processes import WINNOW, Cost, cost_of

TRAFILATURA = (sys.executable, "-c", "from trafilatura.cli import main; main()")
# Its default gives text alone. With metadata, it does the same job as Winnow but for judging and deduplication.
PEERS = {"trafilatura": (), "trafilatura --json --with-metadata": ("--json", "--with-metadata")}


def write_inputs(pages: list[Page], folder: Path) -> list[Path]:
    (folder / "pages").mkdir()
    paths = [folder / "pages" / f"{number:05}.html" for number in range(len(pages))]
    with (folder / "pages.warc.gz").open("wb") as archive:
        writer = WARCWriter(archive)
        for page, path in zip(pages, paths, strict=True):
            size, url = path.write_bytes(page.html()), page.url or f"https://example.com/{page.name}"
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
            with path.open("rb") as body:
                writer.write_record(writer.create_warc_record(url, "response", body, size, http_headers=headers))
    return paths


def show(ours: dict[str, Cost], theirs: dict[str, Cost]) -> None:
    for name, cost in theirs.items():
        print(f"  {name:<36}{cost}")
    for name, cost in ours.items():
        ratios = (
            f"{peer.seconds / cost.seconds:.1f}x ({peer.cpu_seconds / cost.cpu_seconds:.1f}x CPU)"
            for peer in theirs.values()
        )
        print(f"  {name:<36}{cost}   {' and '.join(ratios)} as fast")


def middle(costs: list[Cost]) -> Cost:
    return Cost(*(median(getattr(cost, name) for cost in costs) for name in Cost.__slots__))


def one_by_one(paths: list[Path], folder: Path) -> tuple[dict[str, Cost], dict[str, Cost]]:
    ours: list[Cost] = []
    theirs: dict[str, list[Cost]] = {name: [] for name in PEERS}
    for path in paths:
        ours.append(cost_of(*WINNOW, "extract", path, folder=folder))
        for name, flags in PEERS.items():
            theirs[name].append(cost_of(*TRAFILATURA, *flags, folder=folder, stdin=path))
    return {"winnow extract": middle(ours)}, {name: middle(costs) for name, costs in theirs.items()}


def all_at_once(folder: Path, processes: int) -> tuple[dict[str, Cost], dict[str, Cost]]:
    ours = (*WINNOW, "extract", "-o", "out.jsonl", "-j", processes)
    peer = (*TRAFILATURA, "--input-dir", "pages", "--parallel", processes)
    return (
        {f"winnow extract {each}": cost_of(*ours, each, folder=folder) for each in ("pages", "pages.warc.gz")},
        {name: cost_of(*peer, "-o", f"out{len(flags)}", *flags, folder=folder) for name, flags in PEERS.items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--pages", type=int, default=800)
    parser.add_argument("--single", type=int, default=15, help="how many files to extract one at a time")
    parser.add_argument("--processes", type=int, default=2)
    arguments = parser.parse_args()
    pages = read_set(arguments.corpus, "wcxb")
    pages = random.Random(0).sample(pages, min(arguments.pages, len(pages)))
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = write_inputs(pages, folder)
        one_by_one(paths[:1], folder)  # fills the caches
        print(f"One file, whole process, median of {arguments.single}")
        show(*one_by_one(paths[: arguments.single], folder))
        print(f"{len(paths)} pages, {arguments.processes} processes; trafilatura reads no WARC, so it has the folder")
        show(*all_at_once(folder, arguments.processes))
