"""Deduplication: its cost against a small and a large store, and how well it tells copies from other pages."""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import read_set
from benchmarks.prose import WORDS, paragraphs
from crawler import extract
from crawler.crawl_options import CrawlOptions
from crawler.dedup.deduplicator import Deduplicator
from crawler.document import Document
from crawler.items import Candidate
from crawler.storage.markers import new_run_name
from crawler.storage.store import Store
from crawler.visit import Source, Visit

TIMED_PAGES = 3000
# Pages to a commit. A crawl commits twice a second; with nothing else to do, far more pages share each write.
PACES = {"at a fast crawl's pace": 65, "in bulk": TIMED_PAGES}
SOURCE = Source("capture")


def candidate(url: str, title: str | None, text: str) -> Candidate:
    return Candidate(Visit(SOURCE, url), Document(url, title=title, text=text, markdown=text))


def made_up(numbers: range, length: int) -> Iterator[Candidate]:
    for number in numbers:
        yield candidate(f"https://example.com/{number}", f"Story {number}", "\n\n".join(paragraphs(number, length)))


def offer(store: Store, candidates: Iterator[Candidate] | list[Candidate]) -> None:
    deduplicator = Deduplicator(store, CrawlOptions())
    for each in candidates:
        deduplicator.decide(each)
        store.keep(each)
    store.commit()


def cost(folder: Path, sizes: list[int]) -> None:
    stored = 0
    for size in sizes:
        with closing(Store(folder, new_run_name("fill"))) as store:
            offer(store, made_up(range(stored, size), 1))  # short texts fill the index just as long ones do
        print(f"{size} records, with a state of {(folder / 'state.sqlite').stat().st_size / 1e6:.0f} MB")
        stored = size
        for pace, batch in PACES.items():
            pages = list(made_up(range(stored, stored + TIMED_PAGES), 15))
            stored += TIMED_PAGES
            began = time.perf_counter()
            with closing(Store(folder, new_run_name("timed"))) as store:
                opened = time.perf_counter()
                for start in range(0, TIMED_PAGES, batch):
                    offer(store, pages[start : start + batch])
            each = 1000 * (time.perf_counter() - opened) / TIMED_PAGES
            print(f"  {pace}: opens in {1000 * (opened - began):.0f} ms, and takes {each:.2f} ms a page")


def edited(text: str, share: float, chance: random.Random) -> str:
    """Replaces, drops or adds a word at this share of places, and adds a line of credit."""
    words = []
    for word in text.split(" "):
        other = chance.choice(WORDS)
        words += chance.choice(([other], [], [word, other])) if chance.random() < share else [word]
    return " ".join(words) + "\n\nThis story first appeared elsewhere."


def accuracy(folder: Path, corpus: Path) -> None:
    pages = [page for name in ("wcxb", "news", "multilingual") for page in read_set(corpus, name)]
    documents = [found for page in pages if not (found := extract(page.html(), page.url)).refusal]
    originals = [candidate(f"https://example.com/{at}", each.title, each.text) for at, each in enumerate(documents)]
    with closing(Store(folder, new_run_name("accuracy"))) as store:
        offer(store, originals)
    by_id = {each.stored_as: document for each, document in zip(originals, documents, strict=True) if each.record}
    print(f"{len(originals)} corpus pages, of which these were taken for duplicates:")
    for each, document in zip(originals, documents, strict=True):
        if refusal := each.document.refusal:
            print(f"  {document.url} of {by_id[each.stored_as].url}: {refusal.detail.partition(' as record')[0]}")
    for share in (0.01, 0.02, 0.05):
        chance = random.Random(0)
        copies = [
            candidate(f"https://copy.example/{id}", each.title, edited(each.text, share, chance))
            for id, each in by_id.items()
        ]
        with closing(Store(folder, new_run_name("copies"), dry_run=True)) as store:
            offer(store, copies)
        caught = sum(not each.record for each in copies) / len(copies)
        print(f"With {share:.0%} of words edited, {caught:.1%} of copies are caught")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="the folder of labelled sets; without it, cost alone is measured")
    parser.add_argument("--records", type=int, nargs="*", default=[10_000, 1_000_000])
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        if arguments.corpus:
            accuracy(Path(name) / "accuracy", arguments.corpus)
        cost(Path(name) / "cost", sorted(arguments.records))
