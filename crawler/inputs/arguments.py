"""The arguments that sources take, from `-a name=value` or a subscriptions file."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any

from crawler.addresses.identifiers import KINDS
from crawler.errors import InputError

ACCEPTED = {
    "capture": ("pick", "follow", "limit", "since"),
    "awesome": ("enrich",),
    "substack": ("limit", "since", "pick", "follow"),
    "site": ("include", "exclude", "depth", "limit", "follow"),
    "feed": ("limit", "since", "follow"),
}
TRUE, FALSE = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
PICKED_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def flag(value: Any) -> bool:
    if (text := str(value).strip().lower()) not in TRUE + FALSE:
        raise ValueError("must be 1 or 0")
    return text in TRUE


def _whole_number(least: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text := str(value).strip()) or int(text) < least:
            raise ValueError(f"must be a whole number, {least} or more")
        return int(text)

    return parse


def _since(value: Any) -> str:
    text = str(value).strip().lower()
    try:
        return text if re.fullmatch(r"[0-9]{1,5}d", text) else datetime.fromisoformat(text.upper()).date().isoformat()
    except ValueError:
        raise ValueError("must be a date such as 2026-03-01, or days such as 30d") from None


def first_day(since: str | None) -> str:
    """`since` as an ISO date; empty, which is before all dates, if there is none."""
    if since and since.endswith("d"):
        today: date = datetime.now(UTC).date()
        return (today - timedelta(days=int(since[:-1]))).isoformat()
    return since or ""


def _parts(value: Any) -> list[str]:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return [part for part in re.split(r"[,;\s]+", text.lower()) if part]


def parse_pick(value: Any) -> list[str]:
    parts = _parts(value)
    for part in parts:
        span = PICKED_RANGE.fullmatch(part)
        if not (0 < int(span[1]) <= int(span[2] or span[1]) if span else part == "all"):
            raise ValueError("must be all, or numbers from 1 such as 1,3,5-7")
    return parts


def is_picked(pick: list[str], number: int) -> bool:
    return "all" in pick or any(low <= number <= high for low, high in _ranges(pick))


def last_picked(pick: list[str]) -> float:
    return float("inf") if "all" in pick else max((high for _, high in _ranges(pick)), default=0)


def _ranges(pick: list[str]) -> list[tuple[int, int]]:
    return [(int(span[1]), int(span[2] or span[1])) for span in map(PICKED_RANGE.fullmatch, pick) if span]


def _follow(value: Any) -> list[str]:
    if not set(kinds := _parts(value)) <= set(KINDS):
        raise ValueError(f"must be among {', '.join(KINDS)}")
    return sorted(set(kinds))


def _pattern(value: Any) -> str:
    pattern = "|".join(map(str, value)) if isinstance(value, list) else str(value)
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"must be a regular expression ({error})") from None
    return pattern


PARSERS: dict[str, Callable[[Any], Any]] = {
    "pick": parse_pick,
    "follow": _follow,
    "limit": _whole_number(1),
    "depth": _whole_number(0),
    "since": _since,
    "enrich": flag,
    "dry_run": flag,
    "force": flag,
    "include": _pattern,
    "exclude": _pattern,
}


def parse_arguments(given: Mapping[str, Any], accepted: Iterable[str], owner: str) -> dict[str, Any]:
    """Checked values by name. Names that are accepted but have no parser stay as they are."""
    accepted, parsed = list(accepted), {}
    for name, value in given.items():
        if (key := name.strip().lower().replace("-", "_")) not in accepted:
            raise InputError(f"{owner} has no argument {name!r}; {suggestion(key, accepted)}")
        if value == "" and key in PARSERS:
            raise InputError(f"{key} has no value")
        try:
            parsed[key] = PARSERS[key](value) if key in PARSERS else value
        except ValueError as error:
            raise InputError(f"{key} {error}, not {value!r}") from None
    return parsed


def suggestion(wrong: str, right: list[str]) -> str:
    close = difflib.get_close_matches(wrong, right, 1)
    return f"did you mean {close[0]}?" if close else f"it takes {', '.join(right)}"
