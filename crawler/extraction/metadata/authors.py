"""Who wrote the piece, from what the page declares or from its byline."""

import re
from collections.abc import Iterator
from typing import Any

from crawler.extraction.metadata.byline import Line, Surroundings
from crawler.extraction.metadata.declared import Declared, clean, listed, works

META_NAMES = ("author", "article:author", "parsely-author", "sailthru.author", "byl", "dcterms.creator", "authors")
MAX_NAME_WORDS = 6
MAX_AUTHORS = 100
_BY = (
    r"(?:(?:written|posted|words|story|text|article|published|authored|geschrieben|verfasst|écrit|publié|escrito)\s+)?"
    r"(?:by|von|par|por|door|av|di)\b:?|(?:authors?|autor(?:in|en|a)?|auteure?|text|作者|автор)(?:\(s\))?\s?[:：]"
)
_LEAD_IN = re.compile(rf"^(?:{_BY})\s*", re.IGNORECASE)
_CREDIT = re.compile(rf"(?:^|[|·•/–—,-]\s*|\d\s+|\n)(?:{_BY})\s*(?=\w)", re.IGNORECASE)
_LABEL = re.compile(rf"(?:{_BY}|authors?)", re.IGNORECASE)
_AFTER_NAME = re.compile(
    r"\s*[|·•(/\n]|\s[-–—]\s|\s?\d|\s(?:on|in|am|le|el|at|for|from|published|updated|posted|last|reviewed|edited)\b"
    r"|\s(?:Published|Updated|Posted|Last|Reviewed|Edited|On)\b"
    r"|\s(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;&、]|\s(?:and|und|et|And)\s)\s*(?:and\s)?")
_NOT_A_NAME = re.compile(
    r"https?:|www\.|@|^(?:admin\w*|authors?|user|unknown|anonymous|guest|none|null|by|share|follow|home|about.*|"
    r"(?:view|see|more|all|read)\b.*)$|^\W*$",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|director|manager|founder|expert|contributor|specialist|head of|"
    r"ceo|cto|phd|ph\.d|published|updated|posted)\b|^(?-i:[A-Z][A-Z.\- ]{1,6}|[JS]r\.?)$",
    re.IGNORECASE,
)
_AUTHOR_CLASS = re.compile(r"author|byline|autor|writer")
_AUTHOR_ADDRESS = re.compile(r"/(?:authors?|autor(?:en|in)?|auteurs?|contributors?|writers?|staff|by)/[^/?#]")


def find_authors(declared: Declared, near: Surroundings) -> list[str]:
    for written in _candidates(declared, near):
        names = [name for each in written[:MAX_AUTHORS] for name in _names(each)]
        if names:
            return list(dict.fromkeys(names))
    return []


def _candidates(declared: Declared, near: Surroundings) -> Iterator[list[str]]:
    yield [" ".join(reversed(name.split(", "))) if name.count(",") == 1 else name for name in declared.cited_authors]
    by_id = {item["@id"]: item for item in declared.json_ld if isinstance(item.get("@id"), str)}
    for item in works(declared):
        yield [_name_in(author, by_id) for author in listed(item.get("author") or item.get("creator"))]
    meta = declared.meta
    yield from ([meta[name]] for name in META_NAMES if name in meta)
    yield from _bylines(near.opening())
    if meta.get("twitter:label1", "").lower() in ("written by", "verfasst von", "geschrieben von", "écrit par"):
        yield [meta.get("twitter:data1", "")]
    yield from _bylines(near.closing())


def _name_in(author: Any, by_id: dict[str, dict[str, Any]]) -> str:
    if not isinstance(author, dict):
        return clean(author)
    name = author.get("name") or by_id.get(str(author.get("@id")), {}).get("name")
    return "; ".join(map(clean, listed(name)))


def _bylines(lines: list[Line]) -> Iterator[list[str]]:
    lines = [line for line in lines if not line.is_prose]
    labelled = False
    for line in lines:
        yield [
            "".join(anchor.itertext())
            for anchor in line.element.iter("a")
            if "author" in anchor.get("rel", "") or _AUTHOR_ADDRESS.search(anchor.get("href", ""))
        ]
        if labelled:
            yield _name_at_start(line.text)
        elif credit := _CREDIT.search(line.text):
            yield _name_at_start(line.text[credit.end() :])
        labelled = bool(_LABEL.fullmatch(line.text))
    for line in lines:
        for element in line.element.iterdescendants("span", "a"):
            if _AUTHOR_CLASS.search(f"{element.get('class')} {element.get('itemprop')}".lower()):
                yield _name_at_start(" ".join(" ".join(element.itertext()).split()))
        if _AUTHOR_CLASS.search(line.names):
            yield _name_at_start(line.text)


def _name_at_start(text: str) -> list[str]:
    """Only if it is written like a name: a sentence can start with "By" too."""
    name = _AFTER_NAME.split(_LEAD_IN.sub("", text), 1)[0].strip(" ,.")
    words = _BETWEEN_NAMES.split(name)[0].split()
    is_date = name and re.match(r"\.? \d", text.partition(name)[2]) and len(words) == 1
    if not words or is_date or (len(words) > 1 and (words[0][0].islower() or words[-1][0].islower())):
        return []
    return [name]


def _names(written: str) -> list[str]:
    text = _LEAD_IN.sub("", clean(written)).partition(" | ")[0]
    first, *others = (name.strip(" ,:-") for name in _BETWEEN_NAMES.split(text))
    if others and len(first.split()) == 1 and ";" not in text and "," not in text:
        first, others = text, []  # a firm, such as Marks & Spencer
    names = [first, *(name for name in others if not _ROLE.search(name))]
    return [name for name in names if not _NOT_A_NAME.search(name) and len(name.split()) <= MAX_NAME_WORDS]
