"""Choosing from the data folder's own archive the captures that still speak for their addresses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from crawler.cli.output import Progress
from crawler.dedup.deduplicator import GONE
from crawler.errors import InputError
from crawler.exports.current import scratch_database
from crawler.fetched import Fetched
from crawler.offline.archives import (
    DAMAGE,
    address_of,
    context_of,
    is_capture,
    moment_of,
    not_for_keeping,
    saved_page,
    status_of,
)
from crawler.offline.saved import Saved
from crawler.options import Settings

TABLES = "CREATE TABLE newest (url TEXT PRIMARY KEY, moment, file, offset, length, is_own) WITHOUT ROWID;"
KEEP = """
INSERT INTO newest VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
SET moment = excluded.moment, file = excluded.file, offset = excluded.offset, length = excluded.length,
is_own = excluded.is_own WHERE excluded.moment >= moment
"""
CHOSEN = "SELECT file, offset, length FROM newest WHERE is_own ORDER BY file, offset"


def newest_captures(raw: Path, wanted: list[Path], skipped: Counter[str], errors: list[str]) -> Iterator[Saved]:
    """Those in the `wanted` files. All files are searched, as a later one may supersede them."""
    names = {path.name for path in wanted}
    paths = sorted(raw.glob("*.warc.gz"))
    with closing(scratch_database(TABLES)) as index:
        captures = 0
        with Progress("Reading the archive", sum(path.stat().st_size for path in paths)) as progress:
            for path in paths:
                for url, moment, offset, length, is_own in _addresses(path, skipped, errors):
                    index.execute(KEEP, (url, moment, path.name, offset, length, is_own))
                    captures += is_own and path.name in names
                    progress.advance(length * is_own)
        with Progress("Extracting", index.execute(f"SELECT count(*) FROM ({CHOSEN})").fetchone()[0]) as progress:
            for name, offset, length in index.execute(CHOSEN):
                progress.advance()
                if name in names:
                    with (raw / name).open("rb") as file:
                        file.seek(offset)
                        saved = saved_page(next(ArchiveIterator(file)))
                    saved.raw = {"file": f"raw/{name}", "offset": offset, "length": length}
                    captures -= 1
                    yield saved
        if captures:
            skipped["captures that newer ones replace"] += captures


def without_page_objects(captures: Iterator[Saved], settings: Settings, skipped: Counter[str]) -> Iterator[Saved]:
    """A user's page object runs only in a crawl, and Winnow's own reading must not replace what it gave."""
    if not (modules := settings.get("SCRAPY_POET_DISCOVER")):
        yield from captures
        return
    from web_poet import consume_modules, default_registry

    try:
        consume_modules(*(modules.split(",") if isinstance(modules, str) else modules))
    except ImportError as error:
        raise InputError(f"SCRAPY_POET_DISCOVER: {error}") from None
    for saved in captures:
        if isinstance(saved.origin, Fetched) and default_registry.overrides_for(saved.origin.url):
            skipped["pages that your page objects read"] += 1
        else:
            yield saved


def _addresses(path: Path, skipped: Counter[str], errors: list[str]) -> Iterator[tuple[str, str, int, int, bool]]:
    """A capture is its own address's, and also ends the captures of those that redirected to it."""
    try:
        with path.open("rb") as file:
            for record in (records := ArchiveIterator(file)):
                status, context = status_of(record), context_of(record)
                if not is_capture(record):
                    continue
                if passed_over := not_for_keeping(context):
                    skipped[passed_over] += 1
                elif 200 <= status < 300 or status in GONE:
                    place = moment_of(record).isoformat(), records.get_record_offset(), records.get_record_length()
                    yield from ((url, *place, False) for url in context.get("redirects", ()))
                    yield address_of(record), *place, True
                else:
                    skipped["failed fetches, which say nothing of their pages"] += 1
    except DAMAGE as error:
        errors.append(f"{path} is damaged, and was read only in part: {str(error).strip()[:100]}")
