"""Who wrote the piece, from what the page declares or from its byline."""

import re
from collections.abc import Iterator
from typing import Any

from crawler.extraction.metadata.byline import Line, Surroundings
from crawler.extraction.metadata.dates import DATE
from crawler.extraction.metadata.declared import Declared, clean, listed, works
from crawler.extraction.metadata.title import site_names, squeezed
from crawler.extraction.parsing import Element

META_NAMES = ("author", "article:author", "parsely-author", "sailthru.author", "byl", "dcterms.creator", "authors")
MAX_NAME_WORDS = 6
MAX_AUTHORS = 100
_BY = (
    r"(?:(?:written|posted|words|story|text|article|"
    r"published|authored|geschrieben|verfasst|écrit|publié|escrito|erstellt|gespeichert|"
    r"(?:ein|eine) \w+)\s+)?"
    r"(?:by|von|par|por|door|av|di)(?:\b|(?-i:(?=[A-Z][a-z]))):?|(?:authors?|autor(?:in|en|a)?|auteure?|text|words|contributors?|redaktion|作者|автор)(?:\(s\))?\s?[:：]"
)
_LEAD_IN = re.compile(rf"^(?:{_BY})\s*", re.IGNORECASE)
_CREDIT = re.compile(rf"(?:^|[|·•/–—,-]\s*|(?:\d|\d ?[ap]m|Uhr)\s+|\n)(?:{_BY})\s*(?=\w)", re.IGNORECASE)
_LABEL = re.compile(rf"(?:{_BY}|authors?)", re.IGNORECASE)
_AFTER_NAME = re.compile(
    r"\s*[|·•⋅∙(/\n]|\s[-–—]\s|\s?\d"
    r"|\s(?:on|in|am|le|el|at|for|from|under|published|updated|posted|last|reviewed|edited)\b"
    r"|[.,]?\s(?:Fotos?|Photos?|Fact|Medically|Published|Updated|Posted|Last|Reviewed|Edited|On)\b"
    r"|\s(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;&、]|\s(?:and|und|et|And)\s)\s*(?:and\s)?")
_NOT_A_NAME = re.compile(
    r"https?:|www\.|@|^(?:admin(?:istrator)?|authors?|user|unknown|anonymous|guest|none|null|by|share|follow|home|about.*|"
    r"(?:view|see|more|all|alles?|read|articles|posts|at|writer|editor)\b.*)$|^[\W\d]*$",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\b(?:editor|writer|columnist|reporter|correspondent|director|manager|founder|expert|contributor|"
    r"specialist|head of|ceo|cto|phd|ph\.d|published|updated|posted)\b|^(?-i:[A-Z][A-Z.\- ]{1,6}|[JS]r\.?)$",
    re.IGNORECASE,
)
_FIRM = re.compile(
    r"\b(?:team|staff|editors|editorial|redaktion|inc|ltd|llc|gmbh)\b|\.(?:com|net|org|[a-z]{2})$", re.IGNORECASE
)
_INSTITUTION = re.compile(
    r"^(?:\w+ ){0,2}(?:Cent(?:er|re)|Department|Office|Institute?|Ministry|\w*anstalt) (?:for|of|für) "
)
_CLOCK = re.compile(r"\d\d?:\d\d(?: ?[aApP][mM]| Uhr)?|\d+ min(?:ute)?s?(?: read)?")
_FULL_NAME = re.compile(r"[^\W\d][\w.'’-]*(?: [^\W\d][\w.'’-]*){1,3}")
_IDEOGRAPHS = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,6}")
_NO_PERSON = re.compile(
    r"\b(?:Updated|Published|Posted|Date|News|Release|Press|Blog|Read|Last|Reviewed|Bio|Sign|Share|\w+day)\b"
)
_AUTHOR_CLASS = re.compile(r"author|byline|autor|writer")
_AUTHOR_ADDRESS = re.compile(r"/(?:authors?|autor(?:en|in)?|auteurs?|contributors?|writers?|staff|by)/[^/?#]")


def find_authors(declared: Declared, near: Surroundings) -> list[str]:
    """People come first. A page that credits only its own site or firm has that as its author."""
    sites = site_names(declared)
    firm: list[str] = []
    for written in _candidates(declared, near):
        names = list(dict.fromkeys(name for each in written[:MAX_AUTHORS] for name in _names(each)))
        people = [name for name in names if not _is_firm(name, sites)]
        if people:
            return people
        firm = firm or names
    return firm


def _is_firm(name: str, sites: set[str]) -> bool:
    letters = squeezed(name)
    return bool(_FIRM.search(name)) or any(site == letters or (len(site) > 4 and site in letters) for site in sites)


def _candidates(declared: Declared, near: Surroundings) -> Iterator[list[str]]:
    yield [" ".join(reversed(name.split(", "))) if name.count(",") == 1 else name for name in declared.cited_authors]
    by_id = {item["@id"]: item for item in declared.json_ld if isinstance(item.get("@id"), str)}
    for item in works(declared):
        yield [_name_in(author, by_id) for author in listed(item.get("author") or item.get("creator"))]
    yield from _credits(near.opening)
    meta = declared.meta
    yield from ([meta[name]] for name in META_NAMES if name in meta)
    yield from _marked_names(near.opening)
    if meta.get("twitter:label1", "").lower() in ("written by", "verfasst von", "geschrieben von", "écrit par"):
        yield [meta.get("twitter:data1", "")]
    yield from _credits(near.closing)
    yield from _marked_names(near.closing)
    yield from _beside_dates(near.opening)


def _name_in(author: Any, by_id: dict[str, dict[str, Any]]) -> str:
    if not isinstance(author, dict):
        return clean(author)
    name = author.get("name") or by_id.get(str(author.get("@id")), {}).get("name")
    return "; ".join(map(clean, listed(name)))


def _credits(lines: list[Line]) -> Iterator[list[str]]:
    """Names after "By" or "Author:", on the same line or the next."""
    labelled = False
    for line in lines:
        if labelled:
            yield _name_at_start(line.text)
        elif not line.is_prose and (credit := _CREDIT.search(line.text)):
            yield _name_at_start(line.text[credit.end() :])
        labelled = len(line.text) < 20 and bool(_LABEL.fullmatch(line.text))


def _marked_names(lines: list[Line]) -> Iterator[list[str]]:
    """Names that a link or a class says are the author's."""
    for line in lines:
        if line.is_prose:
            continue
        marked = [element for element in line.inner("a", "span") if _marks_author(element)]
        texts = [" ".join(" ".join(element.itertext()).split()) for element in marked]
        yield [
            name
            for element, text in zip(marked, texts, strict=True)
            if element.tag == "a"
            for name in _name_at_start(text)
        ]
        texts += [line.text] if _AUTHOR_CLASS.search(line.names) else []
        # Bylines hold other things too, so a class alone needs a full name.
        yield from (names for names in map(_name_at_start, texts) if names and _is_full_name(names[0]))


def _is_full_name(text: str) -> bool:
    first = _BETWEEN_NAMES.split(text)[0]
    return bool(_FULL_NAME.fullmatch(first) or _IDEOGRAPHS.fullmatch(first)) and not _NO_PERSON.search(first)


def _marks_author(element: Element) -> bool:
    get = element.get
    said = f"{get('class')} {get('itemprop')} {get('rel')}".lower()
    return bool(_AUTHOR_CLASS.search(said) or _AUTHOR_ADDRESS.search(get("href", "")))


def _beside_dates(lines: list[Line]) -> Iterator[list[str]]:
    """A full name that shares a short line with the date, and with nothing else."""
    for line in lines[:3]:
        if not line.is_prose and len(line.text) < 70 and (date := DATE.search(line.text)):
            rest = _CLOCK.sub("", line.text[: date.start()] + line.text[date.end() :]).strip(" -–—|·•,/")
            if rest.istitle() and _is_full_name(rest):
                yield [rest]


def _name_at_start(text: str) -> list[str]:
    """Only if it is written like a name: a sentence can start with "By" too."""
    name = _AFTER_NAME.split(_LEAD_IN.sub("", text), 1)[0].strip(" ,.")
    words = _BETWEEN_NAMES.split(name.removeprefix("the "))[0].split()
    is_date = name and re.match(r"\.? \d", text.partition(name)[2]) and len(words) == 1
    if not words or is_date or (len(words) > 1 and (words[0][0].islower() or words[-1][0].islower())):
        return []
    return [name]


def _names(written: str) -> list[str]:
    text = _LEAD_IN.sub("", clean(written)).partition(" | ")[0].partition(" - ")[0]
    if _INSTITUTION.search(body := text.partition(",")[0]):
        return [body] if len(body.split()) <= 2 * MAX_NAME_WORDS else []
    first, *others = (name.strip(" ,:-") for name in _BETWEEN_NAMES.split(text))
    if others and len(first.split()) == 1 and ";" not in text and "," not in text:
        first, others = text, []  # a firm, such as Marks & Spencer
    # After a full name and a comma, one word alone is a place, a firm or a degree.
    named = (name for name in others if " " in name or " " not in first or ";" in text)
    names = [first, *(name for name in named if not _ROLE.search(name))]
    return [name for name in names if not _NOT_A_NAME.search(name) and len(name.split()) <= MAX_NAME_WORDS]
