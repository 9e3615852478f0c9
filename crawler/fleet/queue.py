"""scrapy-redis's serializer, duplicate filter and queue, made safe against a worker's death."""

import json
from collections.abc import Iterable
from typing import Any

from scrapy import Request, Spider
from scrapy_redis.dupefilter import RFPDupeFilter
from scrapy_redis.queue import Base

from crawler.addresses.canonical import canonical
from crawler.fleet import scripts
from crawler.fleet.link import Link, fingerprint
from crawler.visit import Visit

LEASE, LOST = "fleet_lease", "fleet_lost"  # keys of `request.meta`
SUSPECTS = ""  # the host of requests that a dead worker held
TOP_PRIORITY = 499
# Pages that a route asks for again on purpose.
REPEATS = {"afresh", "orphan"}


class JsonRequests:
    """Only these fields are read back, so that nothing in Redis can name a class to load."""

    FIELDS = ("url", "callback", "errback", "meta", "priority")

    @classmethod
    def dumps(cls, request: dict[str, Any]) -> str:
        headers = {
            name.decode("latin-1"): [value.decode("latin-1") for value in values]
            for name, values in request["headers"].items()
        }
        return json.dumps([headers, *(request[name] for name in cls.FIELDS)], separators=(",", ":"))

    @classmethod
    def loads(cls, text: bytes) -> dict[str, Any]:
        headers, *values = json.loads(text)
        return dict(zip(cls.FIELDS, values, strict=True), headers=headers, dont_filter=True)


class VisitFilter(RFPDupeFilter):
    """Names what a request is for. The queue does the marking, in one step with the push."""

    def request_fingerprint(self, request: Request) -> bytes:
        """Empty for a request that is never dropped."""
        visit = Visit.from_json(request.meta["visit"])
        if not request.meta.get("is_page"):
            purpose = json.dumps([request.url, visit.url, visit.step, visit.notes], sort_keys=True)
            return fingerprint(visit.source, purpose)
        if visit.notes.keys() & REPEATS:
            return b""
        return fingerprint(visit.source, canonical(visit.url) if visit.source.kind == "site" else visit.url)


class LeaseQueue(Base):
    """A popped request stays in Redis, as this worker's, until it is acknowledged."""

    def __init__(self, server: Any, spider: Spider, key: str, serializer: Any) -> None:
        super().__init__(server, spider, key, serializer)
        self.link: Link = spider.run.fleet  # type: ignore[attr-defined]
        self.held: dict[bytes, str] = {}  # each entry's host
        self.last_host = SUSPECTS

    def __len__(self) -> int:
        return int(self.link.ask("ZCARD", self.key))

    def push(self, request: Request, host: str = SUSPECTS, mark: bytes = b"") -> None:
        rank = TOP_PRIORITY - max(-TOP_PRIORITY, min(request.priority, TOP_PRIORITY))
        self.link.later("PUSH", self.key, mark, f"{host} {rank:03d}", self._encode_request(request))

    def pop(self, timeout: float = 0, busy: Iterable[str] = ()) -> Request | None:
        skipped = [*busy, SUSPECTS] if SUSPECTS in self.held.values() else busy
        if not (entry := self.link.run(scripts.TAKE, self.last_host, *skipped)):
            return None
        host, _, _, lost, encoded = entry.split(b" ", 4)
        self.held[entry] = self.last_host = host.decode()
        request: Request = self._decode_request(encoded)
        request.meta.update({LEASE: entry, LOST: int(lost)})
        return request

    def acknowledge(self, entry: bytes) -> None:
        """Takes effect at the next commit, after all that the request led to."""
        if self.held.pop(entry, None) is not None:
            self.link.later("HDEL", f"{self.link.crawl}taken", entry)
