"""The subscriptions file: TOML, with a table for each source."""

import tomllib
from collections.abc import Iterator
from typing import Any

from crawler.errors import InputError
from crawler.inputs.arguments import ACCEPTED, parse_arguments, suggestion
from crawler.inputs.files import read_text

KINDS = ["substack", "feed", "awesome", "site"]


def read_subscriptions(path: str) -> list[tuple[str, str, dict[str, Any]]]:
    """Each source's kind, address and arguments."""
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    sources = [source for name, entries in tables.items() for source in _of_kind(path, name, entries)]
    if not sources:
        raise InputError(f'{path} has no sources; add [[substack]] and under it url = "..."')
    return sources


def _of_kind(path: str, name: str, entries: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
    if (kind := name.lower()) == "title":
        return
    if kind not in KINDS:
        raise InputError(f"{path} has no kind of source {name!r}; {suggestion(kind, KINDS)}")
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        try:
            table = entry if isinstance(entry, dict) else {"url": entry}
            arguments = parse_arguments(table, ("url", "name", *ACCEPTED[kind]), "it")
            arguments.pop("name", None)  # for the reader of the file
            if not isinstance(url := arguments.pop("url", None), str):
                raise InputError('it needs url = "..."')
        except InputError as error:
            raise InputError(f"{path}, {kind} {number}: {error}") from None
        yield kind, url, arguments
