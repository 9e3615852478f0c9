"""What a route can ask its spider to do, and the replies that it gets."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from crawler.addresses.canonical import without_keys
from crawler.fetched import Fetched
from crawler.items import Candidate
from crawler.refusals import Entry, Refusal
from crawler.visit import Visit


@dataclass(slots=True)
class Start:
    """Hand an address to its source's route."""

    visit: Visit


@dataclass(slots=True)
class FetchPage:
    """Download a page, and send it through the pipelines. `Route.after` follows."""

    visit: Visit


@dataclass(slots=True)
class FetchData:
    """Download a feed, sitemap, README or API reply, for `Route.on_data`."""

    visit: Visit
    url: str
    priority: int = 1


@dataclass(slots=True)
class Read:
    """Send a body that is in hand through the pipelines. `Route.after` follows."""

    visit: Visit
    fetched: Fetched


@dataclass(slots=True)
class Ask:
    """Let the person at the terminal pick."""

    title: str
    entries: list[Entry]
    then: Callable[[list[str]], "Steps"]


# A Candidate has been through the pipelines, and has its outcome, by the time its `yield` returns.
Steps: TypeAlias = Iterator[Start | FetchPage | FetchData | Read | Ask | Candidate]


@dataclass(slots=True)
class Reply:
    url: str
    body: bytes = b""
    status: int | None = None  # None if nothing answered
    refusal: Refusal | None = None  # unless it is a 200

    @classmethod
    def of(cls, fetched: Fetched) -> "Reply":
        assert isinstance(fetched.body, bytes)
        reply = cls(fetched.url, fetched.body, fetched.status)
        if fetched.status != 200:
            is_wall = "cf-mitigated" in fetched.headers
            reason = "not_found" if fetched.status in (404, 410) else "bot_wall" if is_wall else "http_error"
            reply.refusal = Refusal(reason, f"{without_keys(fetched.url)} answered {fetched.status}.")
        return reply

    def json(self) -> Any:
        """None unless it is a good reply that holds JSON."""
        try:
            return None if self.refusal else json.loads(self.body)
        except (ValueError, RecursionError):
            return None
