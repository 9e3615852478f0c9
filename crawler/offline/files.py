"""Finding the pages and archives among the paths that a user names."""

import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

from crawler.addresses.canonical import clean
from crawler.cli.output import Progress
from crawler.errors import InputError
from crawler.offline.saved import GZIP_MAGIC, Saved

STDIN = Path("-")
READABLE_NAME = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?|pdf|md|markdown|rst|txt|w?arc)(?:\.gz)?$", re.IGNORECASE)
ARCHIVE_NAME = re.compile(r"\.w?arc(?:\.gz)?(?:\.open)?$", re.IGNORECASE)
SNIFF_BYTES = 1024
HTML_START = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
# Where browsers put a saved page's images, scripts and frames.
ASSET_FOLDER = re.compile(r"(.+)[_-](?:files|Dateien|fichiers|archivos|bestanden|arquivos|file)")


class Inputs:
    """Every file is found before any is read, so that a wrong path fails at once."""

    def __init__(self, names: list[str], url: str | None) -> None:
        self.url = _address(url) if url else None
        self.skipped: Counter[str] = Counter()  # what was passed over, as the summary words it
        self.errors: list[str] = []
        self.paths = list(dict.fromkeys(path for name in names for path in self._found(name)))
        self.is_one_page = len(names) == 1 and self.paths == [Path(names[0]).expanduser()]
        self.is_one_page = self.is_one_page and not _is_archive(self.paths[0])
        if url and not self.is_one_page:
            raise InputError("--url gives the address of one page, so it goes with one file")

    def _found(self, name: str) -> list[Path]:
        path = Path(name).expanduser()
        if name.lower().startswith(("http://", "https://")):
            raise InputError(f"extract reads files and fetches nothing. For an address, use: winnow capture {name}")
        if path == STDIN or (path.exists() and not path.is_dir()):
            return [path]
        if not path.exists():
            raise InputError(f"{name} does not exist")
        if not (found := list(self._walk(path))):
            raise InputError(f"{name} holds no pages or WARC files")
        return found

    def _walk(self, top: Path) -> Iterator[Path]:
        for folder, folders, names in os.walk(top, onerror=lambda error: self.errors.append(str(error))):
            pages = {name.rpartition(".")[0] for name in names}
            owners = {name: match[1] for name in folders if (match := ASSET_FOLDER.fullmatch(name))}
            folders[:] = sorted(name for name in folders if name[0] != "." and owners.get(name) not in pages)
            for path in (Path(folder, name) for name in sorted(names) if name[0] != "."):
                if path.is_file() and (_has_readable_name(path) or HTML_START.match(_start(path))):
                    yield path
                else:
                    self.skipped["files that are not pages"] += 1

    def pages(self) -> Iterator[Saved]:
        with Progress("Extracting", sum(path.stat().st_size for path in self.paths if path != STDIN)) as progress:
            for path in self.paths:
                if _is_archive(path):
                    from crawler.offline.archives import pages_in

                    with _stdin() if path == STDIN else path.open("rb") as file:
                        yield from pages_in(file, progress, self.skipped, self.errors)
                elif path == STDIN:
                    yield Saved.of_stream(_stdin(), self.url)
                else:
                    yield Saved.of_file(path, self.url)
                    progress.advance(path.stat().st_size)


def _address(typed: str) -> str:
    try:
        return clean(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        raise InputError(f"--url must be an http or https address, not {typed!r}") from None


def _has_readable_name(path: Path) -> bool:
    return path.name != "robots.txt" and bool(READABLE_NAME.search(path.name) or ARCHIVE_NAME.search(path.name))


def _stdin() -> BufferedReader:
    return cast("BufferedReader", sys.stdin.buffer)


def _start(path: Path) -> bytes:
    if path == STDIN:
        return _stdin().peek(SNIFF_BYTES)
    try:
        with path.open("rb") as file:
            return file.read(SNIFF_BYTES)
    except OSError:
        return b""


def _is_archive(path: Path) -> bool:
    if READABLE_NAME.search(path.name) or ARCHIVE_NAME.search(path.name):
        return bool(ARCHIVE_NAME.search(path.name))
    if path != STDIN and not path.is_file():  # a pipe can be read only once
        return False
    if (start := _start(path)).startswith(GZIP_MAGIC):
        try:
            start = zlib.decompressobj(31).decompress(start, SNIFF_BYTES)
        except zlib.error:
            return False
    return start.startswith(b"WARC/")
