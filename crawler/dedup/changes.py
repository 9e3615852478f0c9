"""What counts as a change of content."""

import hashlib
import json
import re
from typing import Any

LONGEST_STAMP = 120
# Words that make a short line with a figure a note about the page, in a few languages.
STAMP_WORDS = re.compile(
    r"\b(?:updated|modified|generated|rendered|served|retrieved|refreshed|last (?:edited|built|checked)|server time"
    r"|ago|views|visitors|aktualisiert|geändert|mis à jour|il y a|actualizado|atualizado|aggiornato|обновлено)\b|更新",
    re.IGNORECASE,
)
MOMENT = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d| UTC| GMT)?)?"
    r"|\b\d{1,2}[./]\d{1,2}[./]\d{4}\b|\b\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m\b)?"
    r"|\b(?:\d{1,2}(?:st|nd|rd|th)?\.? \w+|\w+\.? \d{1,2}(?:st|nd|rd|th)?),? \d{4}\b"
    r"|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b"
    r"|\b\d+ \w+ ago\b|\b[\d,.]+k? (?:views|visitors)\b|\b[\d.]+ ?(?:ms|seconds)\b|\b\d{10,13}\b",
    re.IGNORECASE,
)
DIGIT = re.compile(r"\d")
CLOCK = re.compile(r"\d:\d\d")
# Image hosts sign their addresses anew on every load.
IMAGE_QUERY = re.compile(r"(!\[[^\]\n]{0,1000}\]\([^\s)?]{1,2000})\?[^\s)]*")


def content_hash(record: dict[str, Any]) -> str:
    """Equal for two captures that differ only in timestamps, counters or stars."""
    markdown = IMAGE_QUERY.sub(r"\1", record["markdown"])
    body = "\n".join(_without_stamps(line) if len(line) <= LONGEST_STAMP else line for line in markdown.split("\n"))
    facts = [record["title"], record["fields"], record.get("description"), record.get("section")]
    # Bylines and dates flicker on many sites, so they count only where a recipe chose them.
    applied = ((record["extraction"] or {}).get("recipe") or {}).get("applied", ())
    facts += [record[name] for name in ("authors", "published", "language") if f"fields.{name}" in applied]
    if github := record.get("github"):
        facts += [record["slug"], github["license"], github["archived"]]
    return hashlib.sha256((json.dumps(facts, sort_keys=True) + body).encode(errors="replace")).hexdigest()


def _without_stamps(line: str) -> str:
    if not DIGIT.search(line):
        return line
    if STAMP_WORDS.search(line):
        return MOMENT.sub("", line)
    if CLOCK.search(line) and not MOMENT.sub("", line).strip(" *_,"):
        return ""
    return line
