"""What a request is for. It travels in `request.meta` as JSON, so any process can handle the reply."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Source:
    """Something the user asked for: addresses to capture, a list, a Substack, a feed or a site section."""

    kind: str
    url: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(json.dumps([self.kind, self.url, self.arguments], sort_keys=True).encode()).hexdigest()[
            :12
        ]


@dataclass(slots=True)
class Visit:
    source: Source
    url: str  # the address asked for
    step: str = "page"  # what the source's route does with the reply
    via: str | None = None
    depth: int = 0
    stamp: str | None = None  # a listing's word on the page's version, such as a sitemap date
    notes: dict[str, Any] = field(default_factory=dict)  # the route's own

    def then(self, **changes: Any) -> "Visit":
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        source = self.source
        plain = {name: getattr(self, name) for name in self.__slots__}
        return plain | {"source": [source.kind, source.url, source.arguments]}

    @classmethod
    def from_json(cls, plain: dict[str, Any]) -> "Visit":
        visit = cls(**plain)
        visit.source = Source(*plain["source"])
        return visit
