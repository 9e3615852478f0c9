"""The state in Redis: a hash for each space."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson

from crawler.fleet.link import Link
from crawler.records import to_line
from crawler.storage.index import Entry, Index
from crawler.storage.state import SCAN_BATCH


class RedisState:
    """Writes wait in memory for the commit, and this worker reads them there meanwhile."""

    def __init__(self, link: Link, folder_id: str) -> None:
        self.link = link
        self.folder_id = folder_id
        self.known: defaultdict[str, dict[bytes, bytes | None]] = defaultdict(dict)

    def get(self, space: str, key: str) -> Any:
        value = self.get_bytes(space, key)
        return None if value is None else orjson.loads(value)

    def get_bytes(self, space: str, key: str) -> bytes | None:
        field = _field(key)
        if field in self.known[space]:
            return self.known[space][field]
        value: bytes | None = self.link.ask("HGET", self._name(space), field)
        if self.link.locked:  # nobody else can change a record now
            self.known[space][field] = value
        return value

    def put(self, space: str, key: str, value: Any) -> None:
        self.put_bytes(space, key, to_line(value)[:-1])

    def put_bytes(self, space: str, key: str, value: bytes) -> None:
        self.known[space][_field(key)] = value
        self.link.later("HSET", self._name(space), _field(key), value)

    def delete(self, space: str, key: str) -> None:
        self.known[space][_field(key)] = None
        self.link.later("HDEL", self._name(space), _field(key))

    def scan(self, space: str) -> Iterator[tuple[str, Any]]:
        """In the order of the keys, as SQLite gives them."""
        found: dict[bytes, bytes | None] = {}
        cursor = None
        while cursor != 0:
            cursor, batch = self.link.ask("HSCAN", self._name(space), cursor or 0, "COUNT", SCAN_BATCH)
            found |= batch
        for field, value in sorted((found | self.known[space]).items()):
            if value is not None:
                yield field.decode(), orjson.loads(value)

    def holders(self, bands: list[int]) -> list[str]:
        fields = list(map(_band, bands))
        stored = self.link.ask("HMGET", self._name("bands"), *fields) if fields else []
        ids = (self.known["bands"].get(field, id) for field, id in zip(fields, stored, strict=True))
        return [id.hex() for id in ids if id]

    def hold(self, bands: list[int], id: str) -> None:
        if held := dict.fromkeys(map(_band, bands), bytes.fromhex(id)):
            self.known["bands"].update(held)
            self.link.later("HSET", self._name("bands"), *(word for pair in held.items() for word in pair))

    def clear(self) -> None:
        """Forget what this worker's folder held. The entries stay, so that revisions go on rising."""
        logs, index = dict(self.scan("logs")), Index(self)
        for id, fields in self.scan("record"):
            if (entry := Entry(id, *fields)).log in logs:
                entry.live = False
                index.set_sources(entry, entry.sources, entry.revision)
        for name in logs:
            self.delete("logs", name)

    def begin(self) -> None:
        """Most writes rest on no read, so the lock is taken only by those that do."""

    def flush(self) -> None:
        """Send the writes so far, and keep the lock."""
        if not self.link.read_only:
            self.link.flush()
            self.known.clear()

    def commit(self) -> None:
        self.link.commit()
        self.flush()

    def close(self) -> None:
        self.link.close()

    def _name(self, space: str) -> str:
        return f"winnow:state:logs:{self.folder_id}" if space == "logs" else f"winnow:state:{space}"


def _field(key: str) -> bytes:
    return key.encode(errors="replace")


def _band(band: int) -> bytes:
    return band.to_bytes(8, "big", signed=True)
