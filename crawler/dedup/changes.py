"""What counts as a change of content."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

LONGEST_STAMPED_LINE = 200
# A stamp is a note about the page: one of these cues, and nothing else but figures and the words of dates.
CUES = (
    "updated|update|modified|edited|generated|rendered|served|retrieved|refreshed|built|cached|checked|fetched|loaded"
    "|accessed|timestamp|server|current|ago|views?|visitors?|visits|hits|reads|comments?|likes?|shares?"
    "|aktualisiert|geändert|aufrufe|mise?|actualizado|atualizado|aggiornato|обновлено|(?:最終|最后)?更新(?:日|时间|于)?"
)
DATE_WORDS = (
    "this|the|page|post|article|site|content|document|was|is|last|latest|posted|published|on|at|in|of|as|with|and|an?"
    "|about|just|now|few|today|yesterday|time|date|queries|[ap]m|utc|gmt|[ecmpb]e?[sd]?t|[tzkmsh]|ms|st|nd|rd|th"
    "|(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?"
    "|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    "|(?:jan|ene|f[eé][bv]|m[aä]r|a[pvb]r|ma[yi]|jui?[nl]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz])\\w{0,7}"
    "|zuletzt|am|um|uhr|vor|à|jour|le|el|de|em|il|[年月日]"
)
CUE = re.compile(rf"(?<![^\W\d])(?:{CUES})(?![^\W\d])|\d:\d\d:\d\d")
STAMP_WORD = re.compile(f"{CUES}|{DATE_WORDS}")
WORD = re.compile(r"[^\W\d_]+")
MAY_BE_STAMPED = re.compile(r"\d| ago\b|just now")
PART_BREAK = re.compile(r" [·•|—–-] |(?<=[a-z])\. (?=[A-Z])| (?=by [A-Z\[])")
# What servers make anew on every load: an image's signature, a link's token, Cloudflare's cipher of an e-mail address.
IMAGE_QUERY = re.compile(r"(!\[[^\]\n]{0,1000}\]\([^\s)?]{1,2000})\?[^\s)]*")
LINK_TOKEN = re.compile(r"[?&](?:\w{0,20}(?:nonce|token|csrf)|sid|sessionid|sig|signature|expires|cb|_)=[^&\s)]*")
EMAIL_CIPHER = re.compile(r"/email-protection#\w+")


def content_hash(record: dict[str, Any]) -> str:
    """Equal for two captures that differ only in timestamps, counters or stars."""
    markdown = EMAIL_CIPHER.sub("", LINK_TOKEN.sub("", IMAGE_QUERY.sub(r"\1", record["markdown"])))
    body = "\n".join(filter(None, _steady_lines(markdown)))
    facts = [record["title"], record["fields"], record.get("description"), record.get("section")]
    # Bylines and dates flicker on many sites, so they count only where a recipe chose them.
    applied = ((record["extraction"] or {}).get("recipe") or {}).get("applied", ())
    facts += [record[name] for name in ("authors", "published", "language") if f"fields.{name}" in applied]
    if github := record.get("github"):
        facts += [record["slug"], github["license"], github["archived"]]
    return hashlib.sha256((json.dumps(facts, sort_keys=True) + body).encode(errors="replace")).hexdigest()


def _steady_lines(markdown: str) -> Iterator[str]:
    """The lines, without stamps. In code and tables such words are data."""
    in_code = False
    for line in markdown.split("\n"):
        in_code ^= line.startswith("```")
        yield line if in_code or line.startswith(("|", " ")) else _without_stamps(line)


def _without_stamps(line: str) -> str:
    if len(line) > LONGEST_STAMPED_LINE or not MAY_BE_STAMPED.search(line):
        return line
    return " ".join(part for part in PART_BREAK.split(line) if not _is_stamp(part.lower()))


def _is_stamp(part: str) -> bool:
    return all(STAMP_WORD.fullmatch(word[0]) for word in WORD.finditer(part)) and bool(CUE.search(part))
