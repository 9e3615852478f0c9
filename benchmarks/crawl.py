"""A `site` crawl of real articles on loopback, against Scrapy with trafilatura, and then its rerun."""

import argparse
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import read_set
from benchmarks.loopback import crawl_words, last_counts, section, serving
from benchmarks.processes import ROOT, cost_of

PLAIN = (sys.executable, "-m", "scrapy", "runspider", ROOT / "benchmarks" / "plain_spider.py", "-o", "plain.jsonl")
PLAIN_SETTINGS = (
    "LOG_LEVEL=ERROR",
    "TELNETCONSOLE_ENABLED=False",
    "REMOTE_CONTROL_ENABLED=False",
    "COOKIES_ENABLED=False",
)


def articles(corpus: Path, count: int) -> list[bytes]:
    pages = [
        page for name in ("wcxb", "news", "multilingual") for page in read_set(corpus, name) if page.kind == "article"
    ]
    return [page.html() for page in random.Random(0).sample(pages, min(count, len(pages)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--pages", type=int, default=800)
    parser.add_argument("--no-peer", action="store_true", help="time Winnow alone")
    arguments = parser.parse_args()
    bodies = articles(arguments.corpus, arguments.pages)
    print(f"{len(bodies)} articles of {sum(map(len, bodies)) / len(bodies) / 1000:.0f} KB on average")
    with TemporaryDirectory() as name, serving(section(len(bodies), bodies.__getitem__)) as origin:
        folder, url = Path(name), f"{origin}/harbour/"
        first = cost_of(*crawl_words("site", url), folder=folder)
        print(f"  Winnow        {first}  {len(bodies) / first.seconds:4.0f} a second ({last_counts(folder)})")
        again = cost_of(*crawl_words("site", url), folder=folder)
        print(
            f"  Winnow again  {again}  {again.cpu_seconds / first.cpu_seconds:.0%} of the CPU ({last_counts(folder)})"
        )
        if not arguments.no_peer:
            settings = [word for setting in PLAIN_SETTINGS for word in ("-s", setting)]
            plain = cost_of(*PLAIN, "-a", f"url={url}", *settings, folder=folder)
            print(f"  Plain spider  {plain}  {len(bodies) / plain.seconds:4.0f} a second")
            ratios = plain.seconds / first.seconds, plain.cpu_seconds / first.cpu_seconds
            print("Winnow is {:.1f}x as fast ({:.1f}x by CPU)".format(*ratios))
