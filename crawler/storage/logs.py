"""Append-only files, and reading those that a killed run left unfinished."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path

import orjson

from crawler.errors import StorageError
from crawler.items import Record
from crawler.records import SCHEMA

logger = logging.getLogger(__name__)


class Log:
    """One run's file, made on its first write. Unbuffered, so that a kill loses nothing that was appended."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0
        self.synced = 0
        self.file: FileIO | None = None

    def append(self, data: bytes) -> int:
        """Write all of `data` or none of it, and return where it starts."""
        if self.file is None:
            self.path.parent.mkdir(exist_ok=True)
            self.file = self.path.open("ab", buffering=0)
        offset = self.size
        append_whole(self.file, data)
        self.size += len(data)
        return offset

    def sync(self) -> bool:
        if self.file is None or self.synced == self.size:
            return False
        os.fsync(self.file.fileno())
        self.synced = self.size
        return True

    def close(self) -> None:
        if self.file:
            self.file.close()


def append_whole(file: FileIO, data: bytes) -> None:
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
    except OSError as error:
        with suppress(OSError):
            file.truncate(os.fstat(file.fileno()).st_size - written)
        error.filename = str(file.name)
        raise


def whole_lines(path: Path, start: int = 0) -> Iterator[tuple[int, bytes]]:
    """Each finished line, with its offset."""
    with path.open("rb") as file:
        file.seek(start)
        for line in file:
            if line.endswith(b"\n"):
                yield start, line
            start += len(line)


def decode(line: bytes, path: Path, offset: int) -> Record | None:
    """The object on a line of a log, or None, with a warning, if the line is damaged."""
    try:
        value: Record = orjson.loads(line)
        if value["schema"] > SCHEMA:
            raise StorageError(
                f"{path} has format {value['schema']}, from a newer Winnow; this one reads {SCHEMA}. Upgrade."
            )
    except (orjson.JSONDecodeError, KeyError, TypeError):
        if line.strip():
            logger.warning("Skipping a line of %s, at byte %d, that is not Winnow's.", path, offset)
        return None
    return value


def read_log(path: Path) -> Iterator[Record]:
    for offset, line in whole_lines(path):
        if value := decode(line, path, offset):
            yield value
