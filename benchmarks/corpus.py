"""Reads the labelled sets of a corpus folder. docs/accuracy.md gives its layout and sources."""

import codecs
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crawler.addresses.sites import site_name


@dataclass(slots=True)
class Page:
    dataset: str
    name: str
    url: str
    path: Path
    kind: str = "article"
    text: str = ""  # the main content, where the set gives it whole
    title: str | None = None
    author: str | None = None
    published: str | None = None
    labels: dict[str, Any] = field(default_factory=dict)  # the rest, as the set names it

    def html(self) -> bytes:
        stored = _read(self.path)
        # These two were saved as UTF-8 whatever their meta tags say.
        recoded = self.dataset in ("wcxb", "news") and not stored.startswith(codecs.BOM_UTF8)
        return codecs.BOM_UTF8 + stored if recoded else stored

    def fold(self, folds: int) -> int:
        """Pages of one site share a fold, in every set."""
        return zlib.crc32((site_name(self.url) or self.name).encode()) % folds


def _read(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def _wcxb(folder: Path) -> Iterator[Page]:
    for path in sorted(folder.glob("ground-truth/*.json.gz")):
        entry, name = json.loads(_read(path)), path.name.removesuffix(".json.gz")
        truth, kind = entry["ground_truth"], entry["_internal"]["page_type"]["primary"]
        yield Page(
            "wcxb", name, entry.get("url") or "", folder / "html" / f"{name}.html.gz",
            kind.replace("category", "collection"), truth.get("main_content") or "",
            truth.get("title"), truth.get("author"), truth.get("publish_date"),
        )  # fmt: skip


def _news(folder: Path) -> Iterator[Page]:
    for name, entry in json.loads(_read(folder / "ground-truth.json.gz")).items():
        yield Page("news", name, entry["url"], folder / "html" / f"{name}.html.gz", text=entry["articleBody"])


def _multilingual(folder: Path) -> Iterator[Page]:
    for url, entry in json.loads(_read(folder / "evaldata.json.gz")).items():
        author = entry.get("author")
        yield Page(
            "multilingual", entry["file"], url, folder / "eval" / f"{entry['file']}.gz", title=entry.get("title"),
            author=" ".join(author) if isinstance(author, list) else author, published=entry.get("date"), labels=entry,
        )  # fmt: skip


def _pages(folder: Path) -> Iterator[Page]:
    for entry in map(json.loads, _read(folder / "labels.jsonl").splitlines()):
        yield Page("pages", entry["file"], entry["url"], folder / entry["file"], entry["class"], labels=entry)


def read_cases(folder: Path) -> Iterator[Page]:
    for path in sorted(folder.glob("*.json")):
        expected = json.loads(_read(path))
        yield Page("cases", path.stem, expected["url"], path.with_suffix(".html"), labels=expected)


READERS: dict[str, Callable[[Path], Iterator[Page]]] = {
    "wcxb": _wcxb,
    "news": _news,
    "multilingual": _multilingual,
    "pages": _pages,
    "cases": read_cases,
}


def read_set(corpus: Path, name: str) -> list[Page]:
    if not (corpus / name).is_dir():
        raise SystemExit(f"{corpus} has no folder {name!r}. docs/accuracy.md gives the layout of a corpus.")
    return list(READERS[name](corpus / name))
