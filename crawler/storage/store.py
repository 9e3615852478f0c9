"""One run's access to the data folder.

The logs are the truth, and the state is their index. A run appends only while it holds the state's write lock, and
commits each log's length with the keys of its lines. So bytes past a committed length, seen under the lock, are a
killed run's: whole lines are indexed and the rest is cut. A lost state is the same repair from length zero.
"""

import logging
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from crawler.errors import StorageError
from crawler.items import Candidate, Record
from crawler.records import SCHEMA, build_record, build_refusal, to_line
from crawler.storage.archive import end_of_whole_records
from crawler.storage.index import Entry, Index
from crawler.storage.logs import Log, decode, whole_lines
from crawler.storage.markers import WRITING, Markers
from crawler.storage.state import ScratchState, SqliteState, State

logger = logging.getLogger(__name__)

STATE_FILE = "state.sqlite"
# In the order of repair: `sources/` speaks of records.
SUFFIXES = {"raw": ".warc.gz", "records": ".jsonl", "sources": ".jsonl", "refused": ".jsonl"}
INDEXED = ("records", "sources")
COMMIT_INTERVAL = 0.5
LARGE_REPAIR = 50_000_000


class Store:
    def __init__(self, folder: Path, run: str, dry_run: bool = False) -> None:
        self.folder = folder
        self.run = run
        self.scratch = tempfile.TemporaryDirectory(prefix="winnow-") if dry_run else None
        self.output = Path(self.scratch.name) if self.scratch else folder
        self.logs = {kind: Log(self.output / _log_name(kind, run)) for kind in SUFFIXES}
        self.began: float | None = None
        self.failure: StorageError | None = None
        with self._guarded():
            self.markers = Markers(self.output, run)
            self.state = self.open_state()
            self.index = Index(self.state)
            self.markers.set(WRITING)
            self._catch_up()

    def open_state(self) -> State:
        path = self.folder / STATE_FILE
        return ScratchState(path) if self.scratch else SqliteState.open_or_replace(path)

    @contextmanager
    def writing(self) -> Iterator[State]:
        """Hold the write lock, from now until the next commit."""
        with self._guarded():
            if self.began is None:
                self.state.begin()
                self.began = time.monotonic()
                for run in self.markers.others(WRITING):
                    self._repair_run(run)
            yield self.state

    def keep(self, candidate: Candidate) -> None:
        """Write a candidate's record, its refusal, or both if the page has gone."""
        if candidate.outcome == "expanded":
            candidate.document.refusal = None
        elif candidate.document.refusal:
            candidate.outcome = candidate.outcome or "refused"
            with self.writing():
                self.logs["refused"].append(to_line(build_refusal(candidate)))
        elif candidate.is_list:
            candidate.outcome = "expanded"
        elif not candidate.outcome:  # nothing deduplicated it
            candidate.outcome, candidate.record = "new", build_record(candidate)
        if candidate.record:
            with self.writing():
                self.append_record(candidate.record)
        candidate.written = True
        if self.began is not None and time.monotonic() - self.began > COMMIT_INTERVAL:
            self.commit()

    def append_record(self, record: Record) -> None:
        offset = self.logs["records"].append(to_line(record))
        self.index.add(record, _log_name("records", self.run), offset)

    def set_sources(self, entry: Entry, sources: list[str]) -> None:
        """Note which lists have a repo. That is no change of content, so it has a log of its own."""
        if sources != entry.sources:
            line = {"schema": SCHEMA, "id": entry.id, "revision": entry.revision + 1, "sources": sources}
            with self.writing():
                self.logs["sources"].append(to_line(line))
                self.index.set_sources(entry, sources, entry.revision + 1)

    def take_orphans(self) -> list[tuple[str, str | None]]:
        """Each orphan's address and `via`."""
        orphans = [(url, via) for url, (via,) in self.state.scan("orphans")]
        for url, _ in orphans:
            with self.writing() as state:
                state.delete("orphans", url)
        return orphans

    def archive(self, warc_record: bytes) -> dict[str, Any]:
        with self.writing():
            offset = self.logs["raw"].append(warc_record)
        return {"file": _log_name("raw", self.run), "offset": offset, "length": len(warc_record)}

    def load(self, entry: Entry) -> Record:
        ours = entry.log == _log_name("records", self.run)
        with ((self.output if ours else self.folder) / entry.log).open("rb") as file:
            file.seek(entry.offset)
            record: Record = orjson.loads(file.readline())
        return record

    def commit(self) -> None:
        if self.began is None or self.failure:
            return
        with self._guarded():
            for kind, log in self.logs.items():
                if log.sync():
                    self.state.put("logs", _log_name(kind, self.run), log.size)
            self.state.commit()
            self.began = None

    def close(self) -> None:
        try:
            self.commit()
            if not self.failure:
                self.markers.clear(WRITING)
        finally:
            self.state.close()
            for log in self.logs.values():
                log.close()
            self.markers.close()
            if self.scratch:
                self.scratch.cleanup()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """After one failed write nothing more is written or committed, so nothing unstored is marked as seen."""
        if self.failure:
            raise self.failure
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.failure = StorageError(f"cannot write to {self.folder}: {error}")
            raise self.failure from error

    def _catch_up(self) -> None:
        dead = self.markers.adopt(WRITING)
        with self.writing():
            sizes = {
                f"{kind}/{path.name}": path.stat().st_size
                for kind in INDEXED
                for path in sorted((self.folder / kind).glob("*.jsonl"))
            }
            lengths = {name: length for name, length in self.state.scan("logs") if name.startswith(INDEXED)}
            if lost := [name for name, length in lengths.items() if sizes.get(name, 0) < length]:
                logger.warning("%s is missing or cut short, so the state is rebuilt from the records.", lost[0])
                self.state.clear()
                lengths = {}
            if sum(sizes.values()) - sum(lengths.values()) > LARGE_REPAIR:
                logger.warning("Indexing the records in %s. This may take some minutes.", self.folder)
            for name, size in sizes.items():
                if size > lengths.get(name, 0):
                    self._repair(name)
        self.commit()
        for run in dead:
            self.markers.clear(WRITING, run)

    def _repair_run(self, run: str) -> None:
        for kind in SUFFIXES:
            self._repair(_log_name(kind, run))

    def _repair(self, name: str) -> None:
        path, end = self.folder / name, self.state.get("logs", name) or 0
        if not path.exists() or (size := path.stat().st_size) <= end:
            return
        if name.startswith("raw/"):
            end = end_of_whole_records(path, end)
        else:
            for offset, line in whole_lines(path, end):
                end = offset + len(line)
                if name.startswith(INDEXED) and (value := decode(line, path, offset)):
                    self._index_line(value, name, offset)
        if end < size and not self.scratch:
            os.truncate(path, end)
        self.state.put("logs", name, end)

    def _index_line(self, value: Record, name: str, offset: int) -> None:
        if name.startswith("records/"):
            self.index.add(value, name, offset)
        elif entry := self.index.find(value["id"]):
            self.index.set_sources(entry, value["sources"], value["revision"])


def _log_name(kind: str, run: str) -> str:
    return f"{kind}/{run}{SUFFIXES[kind]}"
