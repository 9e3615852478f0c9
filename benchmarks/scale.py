"""Cost per page, and memory of all processes together, as a `site` crawl grows tenfold. Needs Linux."""

import argparse
import os
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.loopback import crawl_words, last_counts, section, serving
from benchmarks.processes import cost_of
from benchmarks.prose import article


def megabytes_below(pid: int) -> float:
    """Resident memory of a process's descendants."""
    total = 0.0
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
                total += pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + megabytes_below(child)
    return total


def watch(samples: list[float], done: threading.Event) -> None:
    while not done.wait(0.5):
        samples.append(megabytes_below(os.getpid()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[5_000, 50_000])
    for count in parser.parse_args().pages:
        with TemporaryDirectory() as name, serving(section(count, partial(article, pages=count))) as origin:
            samples: list[float] = [0]
            done = threading.Event()
            threading.Thread(target=watch, args=(samples, done), daemon=True).start()
            cost = cost_of(*crawl_words("site", f"{origin}/harbour/", "-s", "WINNOW_WORKERS=2"), folder=Path(name))
            done.set()
            print(
                f"{count:7} pages: {cost.seconds:6.1f} s, {1000 * cost.cpu_seconds / count:.2f} ms of CPU a page,"
                f" {max(samples):.0f} MB in all ({last_counts(Path(name))})"
            )
