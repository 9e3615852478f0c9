"""A worker's own folder, indexed in Redis together with the others'.

A file and Redis cannot commit together, so a record is written first and marked after. A worker that dies between the
two leaves a line that another writes again under the same id, and `export` drops the repeat.

The file is synced at the next commit, since under the fleet's lock that would take longer than all the rest. If power
fails first, the folder's next run finds the file shorter than Redis says, and forgets the records that are missing.
"""

import secrets
from pathlib import Path

import orjson
from filelock import FileLock
from isal import isal_zlib

from crawler.dedup.deduplicator import GONE, Deduplicator
from crawler.dedup.similarity import prepared
from crawler.errors import StorageError
from crawler.fleet.link import COMMANDS_PER_SCRIPT, Link
from crawler.fleet.state import RedisState
from crawler.items import Candidate, Record
from crawler.records import to_line
from crawler.storage.index import Entry
from crawler.storage.store import INDEXED, Store

FOLDER_ID_FILE = "fleet-id"


class SharedStore(Store):
    state: RedisState

    def __init__(self, link: Link, folder: Path, run: str, dry_run: bool = False) -> None:
        self.link = link
        super().__init__(folder, run, dry_run)

    @property
    def failure(self) -> StorageError | None:
        """A failure of the folder or of Redis stops the writes to both."""
        return self.link.failure

    @failure.setter
    def failure(self, error: StorageError | None) -> None:
        self.link.failure = error

    def open_state(self) -> RedisState:
        path = self.folder / FOLDER_ID_FILE
        if not self.scratch:
            with FileLock(self.markers.folder / f"{FOLDER_ID_FILE}.lock"):
                if not (path.exists() and path.stat().st_size):
                    path.write_text(secrets.token_hex(8), encoding="ascii")
        return RedisState(self.link, path.read_text(encoding="ascii").strip() if path.exists() else "")

    def keep(self, candidate: Candidate) -> None:
        super().keep(candidate)
        if self.link.locked:
            with self.writing() as state:
                for kind in INDEXED:
                    if (log := self.logs[kind]).size > log.synced:
                        state.put("logs", f"{kind}/{log.path.name}", log.size)
                state.commit()

    def append_record(self, record: Record) -> None:
        self.link.lock()
        super().append_record(record)
        self._share(record)

    def load(self, entry: Entry) -> Record:
        body = self.state.get_bytes("bodies", entry.id)
        assert body, "a record and its body are committed together"
        record: Record = orjson.loads(isal_zlib.decompress(body))
        return record

    def commit(self) -> None:
        if (self.link.pending or self.link.locked) and not self.failure:
            with self.writing():  # the queue's writes go with the state's
                pass
        super().commit()

    def _share(self, record: Record) -> None:
        """Other workers compare with a record, merge it and remove it. None of that reads a page's Markdown."""
        body = record if record["kind"] == "repo" else record | {"markdown": ""}
        self.state.put_bytes("bodies", record["id"], isal_zlib.compress(to_line(body)))

    def _catch_up(self) -> None:
        self.link.lock()
        super()._catch_up()

    def _repair_run(self, run: str) -> None:
        """A living worker appends refusals and pages without the lock, so only a dead one's files may be cut."""
        if run in self.markers.adopted:
            super()._repair_run(run)

    def _index_line(self, value: Record, name: str, offset: int) -> None:
        super()._index_line(value, name, offset)
        entry = self.index.find(value["id"])
        if entry and (entry.log, entry.offset) == (name, offset):
            self._share(value)
        if len(self.link.pending) >= COMMANDS_PER_SCRIPT:
            self.state.flush()


class SharedDeduplicator(Deduplicator):
    """Decides under the fleet's lock, which `SharedStore.keep` releases."""

    store: SharedStore

    def decide(self, candidate: Candidate) -> None:
        document = candidate.document
        if not (candidate.outcome or candidate.is_list or (document.refusal and candidate.status not in GONE)):
            if not (document.refusal or candidate.repo):
                _ = prepared(document.text, document.title).bands  # cached, so that no one waits for the hashing
            self.store.link.lock()
        super().decide(candidate)

    def withdraw(self, candidate: Candidate, id: str, source: str) -> None:
        self.store.link.lock()
        super().withdraw(candidate, id, source)
