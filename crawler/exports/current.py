"""The current version of each record, from any number of logs, in bounded memory."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Self

import orjson

from crawler.cli.output import Progress
from crawler.errors import InputError
from crawler.exports.folders import logs
from crawler.items import Record
from crawler.storage.logs import decode

TABLES = """
CREATE TABLE records (id TEXT PRIMARY KEY, revision, fetched_at, live, log, offset) WITHOUT ROWID;
CREATE TABLE sources (id TEXT PRIMARY KEY, revision, sources) WITHOUT ROWID;
"""
KEEP_RECORD = """
INSERT INTO records VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
SET revision = excluded.revision, fetched_at = excluded.fetched_at, live = excluded.live, log = excluded.log,
offset = excluded.offset WHERE (excluded.revision, excluded.fetched_at) >= (revision, fetched_at)
"""
KEEP_SOURCES = """
INSERT INTO sources VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
SET revision = excluded.revision, sources = excluded.sources WHERE excluded.revision >= revision
"""
IN_LOG_ORDER = """
SELECT log, offset, sources FROM records LEFT JOIN sources ON sources.id = records.id
AND sources.revision > records.revision WHERE live OR ? ORDER BY log, offset
"""


def scratch_database(tables: str) -> sqlite3.Connection:
    """In a temporary file, so that only its cache takes memory."""
    database = sqlite3.connect("")
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; {tables}")
    return database


def scan(paths: list[Path], label: str) -> Iterator[tuple[int, int, Record]]:
    """Each object in the logs, after the number of its log and its offset there."""
    with Progress(label, sum(path.stat().st_size for path in paths)) as progress:
        for number, path in enumerate(paths):
            offset = 0
            with path.open("rb") as file:
                for line in file:
                    # A crawl may be in the middle of its last line.
                    if line.endswith((b"\n", b"}")) and (value := decode(line, path, offset)):
                        yield number, offset, value
                    offset += len(line)
                    progress.advance(len(line))


class CurrentRecords:
    def __init__(self, record_logs: list[Path], source_logs: list[Path]) -> None:
        self.logs = record_logs
        self.index = scratch_database(TABLES)
        for log, offset, record in scan(record_logs, "Reading records"):
            if "revision" not in record or "change" not in record:
                raise InputError(f"{record_logs[log]} holds lines that are not Winnow's records")
            row = record["id"], record["revision"], record["fetched_at"], record["change"] != "removed", log, offset
            self.index.execute(KEEP_RECORD, row)
        for _, _, line in scan(source_logs, "Reading sources"):
            self.index.execute(KEEP_SOURCES, (line["id"], line["revision"], orjson.dumps(line["sources"])))

    @classmethod
    def of_places(cls, places: list[Path]) -> Self:
        """Each is a data folder, its `records/`, or a file of records."""
        files = [place for place in places if place.is_file()]
        folders = [place.parent if place.name == "records" else place for place in places if place not in files]
        records, sources = ([log for each in folders for log in logs(each, kind)] for kind in ("records", "sources"))
        return cls(records + files, sources)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.index.close()

    def knows(self, id: str) -> bool:
        return self.index.execute("SELECT 1 FROM records WHERE id = ?", (id,)).fetchone() is not None

    def read(self, with_removed: bool = False, label: str = "Writing") -> Iterator[Record]:
        (total,) = self.index.execute("SELECT count(*) FROM records WHERE live OR ?", (with_removed,)).fetchone()
        with Progress(label, total) as progress:
            for log, places in groupby(self.index.execute(IN_LOG_ORDER, (with_removed,)), key=itemgetter(0)):
                with self.logs[log].open("rb") as file:
                    for _, offset, sources in places:
                        file.seek(offset)
                        record = orjson.loads(file.readline())
                        yield record | {"sources": orjson.loads(sources)} if sources else record
                        progress.advance()
