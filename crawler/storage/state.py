"""Small JSON values by space and key. Nothing here is the only copy: the logs can rebuild it."""

import logging
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import orjson
from filelock import FileLock

from crawler.errors import StorageError
from crawler.records import to_line

logger = logging.getLogger(__name__)

VERSION = 1
LOCK_TIMEOUT = 600  # long enough for another run to rebuild a large state
SCAN_BATCH = 1000
TABLES = f"""
CREATE TABLE IF NOT EXISTS facts (space TEXT, key TEXT, value BLOB, PRIMARY KEY (space, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS bands (band INTEGER PRIMARY KEY, id BLOB);
PRAGMA user_version = {VERSION};
"""


class State(Protocol):
    def get(self, space: str, key: str) -> Any: ...

    def put(self, space: str, key: str, value: Any) -> None: ...

    def delete(self, space: str, key: str) -> None: ...

    def scan(self, space: str) -> Iterator[tuple[str, Any]]:
        """Every key and value. The space may be written meanwhile."""

    def holders(self, bands: list[int]) -> list[str]:
        """For each of these MinHash bands that is known, the id of the latest record that has it."""

    def hold(self, bands: list[int], id: str) -> None: ...

    def clear(self) -> None: ...

    def begin(self) -> None:
        """Wait until no other run is writing, and keep them out until `commit`."""

    def commit(self) -> None: ...

    def close(self) -> None:
        """Drops whatever was not committed."""


class SqliteState:
    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        """Without a path, the state is in memory."""
        self.db = sqlite3.connect(path or ":memory:", timeout=LOCK_TIMEOUT, isolation_level=None)
        # SQLite's waiters poll, so a busy run would take the lock back every time. Queueing here makes turns fair.
        self.turnstile = FileLock(f"{path}.lock") if path and not read_only else None
        try:
            self._prepare(path, read_only)
        except BaseException:
            self.db.close()
            raise

    @classmethod
    def open_or_replace(cls, path: Path) -> "SqliteState":
        with FileLock(f"{path}.lock"):
            try:
                return cls(path)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                    raise
                logger.warning("%s is damaged (%s), so it is rebuilt from the records.", path, error)
                for damaged in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
                    damaged.unlink(missing_ok=True)
                return cls(path)

    def _prepare(self, path: Path | None, read_only: bool) -> None:
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise StorageError(f"{path} has format {version}, from a newer Winnow; this one reads {VERSION}. Upgrade.")
        if read_only:
            return
        self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32768;")
        self.db.execute("PRAGMA wal_autocheckpoint = 8192")
        if version < VERSION:
            self.db.executescript(TABLES)

    def get(self, space: str, key: str) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE space = ? AND key = ?", (space, key)).fetchone()
        return orjson.loads(row[0]) if row else None

    def put(self, space: str, key: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", (space, key, to_line(value)))

    def delete(self, space: str, key: str) -> None:
        self.db.execute("DELETE FROM facts WHERE space = ? AND key = ?", (space, key))

    def scan(self, space: str) -> Iterator[tuple[str, Any]]:
        key = ""
        query = "SELECT key, value FROM facts WHERE space = ? AND key > ? ORDER BY key LIMIT ?"
        while rows := self.db.execute(query, (space, key, SCAN_BATCH)).fetchall():
            for key, value in rows:
                yield key, orjson.loads(value)

    def holders(self, bands: list[int]) -> list[str]:
        query = f"SELECT id FROM bands WHERE band IN ({','.join('?' * len(bands))})"
        return [id.hex() for (id,) in self.db.execute(query, bands)]

    def hold(self, bands: list[int], id: str) -> None:
        packed = bytes.fromhex(id)
        self.db.executemany("INSERT OR REPLACE INTO bands VALUES (?, ?)", [(band, packed) for band in bands])

    def clear(self) -> None:
        self.db.execute("DELETE FROM facts")
        self.db.execute("DELETE FROM bands")

    def begin(self) -> None:
        if self.turnstile:
            with self.turnstile.acquire(poll_interval=0.005):
                self.db.execute("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self.db.commit()

    def close(self) -> None:
        self.db.close()


class ScratchState(SqliteState):
    """For a dry run: reads fall through to the real state, and writes stay in memory."""

    def __init__(self, path: Path) -> None:
        super().__init__(None)
        self.real = SqliteState(path, read_only=True) if path.exists() else SqliteState(None)

    def get(self, space: str, key: str) -> Any:
        value = super().get(space, key)
        return self.real.get(space, key) if value is None else value or None

    def delete(self, space: str, key: str) -> None:
        self.put(space, key, False)

    def scan(self, space: str) -> Iterator[tuple[str, Any]]:
        merged = dict(self.real.scan(space)) | dict(super().scan(space))
        return ((key, value) for key, value in merged.items() if value is not False)

    def holders(self, bands: list[int]) -> list[str]:
        return super().holders(bands) + self.real.holders(bands)

    def clear(self) -> None:
        super().clear()
        self.real.close()
        self.real = SqliteState(None)

    def close(self) -> None:
        super().close()
        self.real.close()
