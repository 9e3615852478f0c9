"""One worker's connection to the others: its sign of life, the fleet's lock, and its uncommitted writes."""

import hashlib
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy_redis.connection import get_redis

from crawler.errors import InputError, StorageError
from crawler.fleet import scripts
from crawler.fleet.addon import FleetOptions
from crawler.records import to_line
from crawler.run import Run
from crawler.visit import Source

FORMAT = 1
TIMEOUT = 30
RENEWALS_PER_LEASE = 5
# A worker that has asked Redis nothing for this long is stuck, and lets its lease run out.
LONGEST_SILENCE = 600
ABANDONED_AFTER = 30 * 86400
FIRST_LOCK_WAIT, LONGEST_LOCK_WAIT = 0.0005, 0.01
# Redis serves nobody else during a script, so a large commit goes in parts, in order.
COMMANDS_PER_SCRIPT = 5000

Command = tuple[str | bytes | int, ...]


class Link:
    """After one failure nothing more is sent: what was decided since the last commit may rest on it."""

    def __init__(self, options: FleetOptions, run: Run) -> None:
        self.options = options
        self.server = _connect(options.redis_url.strip())
        self.script = cache(self.server.register_script)
        self.crawl = f"winnow:crawl:{_crawl_name(run)}:"
        self.worker = secrets.token_hex(8)
        self.read_only = run.dry_run
        self.pending: list[Command] = []
        self.locked = False
        self.failure: StorageError | None = None
        self.closing = threading.Event()
        with self._guarded():
            # One connection, so that a restart is noticed: Redis may come back without this worker's last commits.
            self.connection = self.server.client()
        self._check_server()
        if not self.read_only:
            self.run(scripts.JOIN, self._lease)
            threading.Thread(target=self._stay_alive, daemon=True).start()

    def ask(self, *command: Any) -> Any:
        with self._guarded():
            return self.connection.execute_command(*command)

    def run(self, script: str, *arguments: Any) -> Any:
        with self._guarded():
            return self._run(script, *arguments, client=self.connection)

    def later(self, *command: str | bytes | int) -> None:
        """Run a command at the next commit."""
        if not self.read_only:
            self.pending.append(command)

    def tell(self, source: Source, note: dict[str, Any]) -> None:
        """Leave a note for the route of this source in whichever worker has the lead."""
        self.later("RPUSH", f"{self.crawl}notes", to_line([[source.kind, source.url, source.arguments], note]))

    def has_seen(self, source: Source, key: str) -> bool:
        return bool(self.ask("SISMEMBER", f"{self.crawl}seen", fingerprint(source, key)))

    def lock(self) -> None:
        """Keep the other workers from deciding or storing a record until the next commit."""
        wait = FIRST_LOCK_WAIT
        while not (self.locked or self.read_only or self.run(scripts.LOCK)):
            time.sleep(wait)
            wait = min(wait * 1.5, LONGEST_LOCK_WAIT)
        self.locked = True

    def flush(self) -> None:
        commands, self.pending = self.pending, []
        for start in range(0, len(commands), COMMANDS_PER_SCRIPT):
            part = commands[start : start + COMMANDS_PER_SCRIPT]
            self.run(scripts.COMMIT, *(word for command in part for word in (len(command), *command)))

    def commit(self) -> None:
        if self.locked:
            self.later("DEL", "winnow:lock")
        self.flush()
        self.locked = False

    def close(self) -> None:
        """Hand back the requests that this worker has not finished."""
        self.closing.set()
        if not self.read_only:
            with suppress(RedisError):  # then they go back when the lease runs out
                self._run(scripts.LEAVE)
        self.server.close()

    @property
    def _lease(self) -> int:
        return round(self.options.lease * 1000)

    def _run(self, script: str, *arguments: Any, client: Redis | None = None) -> Any:
        return self.script(script)(args=[self.crawl, self.worker, *arguments], client=client)

    def _check_server(self) -> None:
        memory = self.ask("INFO", "memory")
        if memory.get("maxmemory") and memory.get("maxmemory_policy") != "noeviction":
            raise StorageError(
                "Redis would drop requests and records when full; set its maxmemory-policy to noeviction"
            )
        if not self.read_only:
            self.ask("SETNX", "winnow:format", FORMAT)
        if (found := int(self.ask("GET", "winnow:format") or FORMAT)) > FORMAT:
            raise StorageError(f"Redis holds format {found}, from a newer Winnow; this one reads {FORMAT}. Upgrade.")

    def _stay_alive(self) -> None:
        """In a thread, since a large sitemap or a wait for the lock can hold the event loop for longer than a lease."""
        while not (self.closing.wait(self.options.lease / RENEWALS_PER_LEASE) or self.failure):
            if time.monotonic() - self.last_used < LONGEST_SILENCE:
                with suppress(RedisError, OSError, ValueError):  # the crawl's next command meets and reports it
                    self._run(scripts.RENEW, self._lease, ABANDONED_AFTER)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        if self.failure:
            raise self.failure
        self.last_used = time.monotonic()
        try:
            yield
        except RedisError as error:
            cause = str(error)
            if scripts.EXPELLED in cause:
                cause = "it was emptied, or this worker was silent for longer than WINNOW_LEASE"
            self.failure = StorageError(f"cannot use Redis (WINNOW_REDIS_URL): {cause}")
            raise self.failure from None


def fingerprint(source: Source, key: str) -> bytes:
    return hashlib.blake2b(f"{source.key} {key}".encode(errors="replace"), digest_size=12).digest()


def _crawl_name(run: Run) -> str:
    """Workers that were asked for the same thing share a crawl."""
    asked = sorted({f"{visit.source.key} {visit.url}" for visit in run.seeds})
    return hashlib.sha256(to_line([run.force, asked])).hexdigest()[:16]


def _connect(url: str) -> Redis:
    try:
        parts = urlsplit(url)
        # An unescaped / ? or # in a password would make a host of its first part, and errors name the host.
        if "@" in parts.path + parts.query + parts.fragment and parts.scheme != "unix":
            raise ValueError
        # No retries: a script whose reply was lost may have run.
        options = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT, "retry": Retry(NoBackoff(), 0)}
        server: Redis = get_redis(url=url, **options)
        server.connection_pool.make_connection()  # rejects unknown options, without connecting
    except (ValueError, TypeError):
        raise InputError(
            "WINNOW_REDIS_URL must be like redis://:password@host:6379/0, with the password percent-encoded"
        ) from None
    return server
