"""Recipes as plain data, which can be sent to a worker and compared between runs."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote, urlsplit

from crawler.extraction.options import Engine

METADATA_FIELDS = ("title", "authors", "published", "language")
DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Step:
    """One call of a processor."""

    name: str  # a shipped processor, or an import path
    arguments: dict[str, Any] = field(default_factory=dict)
    version: str = ""  # a digest of a user's module, so that editing it counts as a change of recipe


@dataclass(frozen=True, slots=True)
class Rule:
    selectors: tuple[str, ...]  # alternatives: the first that gives something is used
    steps: tuple[Step, ...] = ()
    many: bool = False


@dataclass(frozen=True, slots=True)
class Recipe:
    name: str
    hosts: tuple[str, ...]
    paths: tuple[str, ...] = ()
    content: Rule | None = None
    remove: tuple[str, ...] = ()
    fields: dict[str, Rule] = field(default_factory=dict)
    engine: Engine | None = None
    archetype: str | None = None


@dataclass(slots=True)
class Applied:
    """What a recipe did to one page."""

    name: str
    engine: Engine | None = None
    archetype: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # of its fields; None where one fell back
    applied: list[str] = field(default_factory=list)  # the keys that took effect
    fallbacks: list[dict[str, str]] = field(default_factory=list)

    def fell_back(self, key: str, detail: str) -> None:
        self.fallbacks.append({"key": key, "detail": detail})

    def note(self) -> dict[str, Any]:
        """A record's `extraction.recipe`."""
        return {"name": self.name, "applied": self.applied, "fallbacks": self.fallbacks}


def recipe_for(url: str, recipes: tuple[Recipe, ...]) -> Recipe | None:
    """The first that matches."""
    if not recipes:
        return None
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    names = [name for bare in (host, host.removeprefix("www.")) for name in (bare, f"{bare}:{port}")]
    path = unquote(parts.path) or "/"
    for recipe in recipes:
        on_host = any(fnmatchcase(name, pattern) for pattern in recipe.hosts for name in names)
        if on_host and (not recipe.paths or any(_covers(pattern, path) for pattern in recipe.paths)):
            return recipe
    return None


def _covers(pattern: str, path: str) -> bool:
    if "*" in pattern:
        return fnmatchcase(path, pattern.replace("[", "[[]"))
    return f"{path}/".startswith(pattern.rstrip("/") + "/")
