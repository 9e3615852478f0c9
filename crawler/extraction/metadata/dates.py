"""The date of publication, from what the page declares, its byline or its address. Never a guess."""

import re
from collections.abc import Iterator
from datetime import date

from crawler.extraction.metadata.byline import MAX_LINE_CHARS, PROSE_CHARS, Line, Surroundings
from crawler.extraction.metadata.declared import Declared, clean, is_type, works
from crawler.extraction.parsing import Element

META_NAMES = (
    "article:published_time", "citation_publication_date", "citation_date", "datepublished", "og:published_time",
    "og:article:published_time", "article:published", "published_time", "parsely-pub-date", "sailthru.date",
    "pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "published_at", "published",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date.created", "date", "dc.date", "dcterms.date",
    "citation_online_date", "datecreated", "created",
)  # fmt: skip
UNSET_CLOCK = date(1970, 1, 1)
_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero ene gennaio janeiro januari stycznia января ocak",
    "feb february februar février févr febrero febbraio fevereiro fev februari lutego февраля şubat",
    "mar march märz mär mrz mars marzo março maart marca марта mart",
    "apr april avril avr abril abr aprile kwietnia апреля nisan",
    "may mai mayo maggio maio mei maj maja мая mayıs",
    "jun june juni juin junio giugno junho czerwca июня haziran",
    "jul july juli juillet juil julio luglio julho lipca июля temmuz",
    "aug august août agosto ago augustus augusti sierpnia августа ağustos",
    "sep sept september septembre septiembre settembre setembro września сентября eylül",
    "oct october oktober okt octobre octubre ottobre outubro października октября ekim",
    "nov november novembre noviembre novembro listopada ноября kasım",
    "dec december dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря aralık",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"(?:19|20)\d\d"
DATE = re.compile(
    rf"(?<![\d.])(?:(?P<y1>{_YEAR})\s?[-/.年년]\s?(?P<m1>\d\d?)\s?[-/.月월]\s?(?P<d1>\d\d?)"
    rf"|(?P<d2>\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?:de |of )?(?P<m2>[^\W\d]{{3,12}})[.,]*[ -](?:del? )?(?P<y2>{_YEAR})"
    rf"|\b(?P<m3>[^\W\d]{{3,12}})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?(?:, ?| )(?P<y3>{_YEAR})"
    rf"|(?P<d4>\d\d?)(?P<sign>[./-]) ?(?P<m4>\d\d?)(?P=sign) ?"
    rf"(?P<y4>{_YEAR}|(?<=\d\d[./]\d\d[./])[0-3]\d(?![./]\d)))(?!\d)"
)
_HAS_YEAR = re.compile(r"\d[./]\d\d|19\d\d|20\d\d")
_IN_ADDRESS = re.compile(rf"[/_-]({_YEAR})[/-]?([01]\d)[/-]?([0-3]\d)(?=[/_.-]|$)")
_COMPACT = re.compile(rf"({_YEAR})([01]\d)([0-3]\d)")
_REVISED = re.compile(r"updat|modifi|review|revis|edited|aktualis|geändert|mis à jour|actualiz|更新")
_PUBLISHED = re.compile(r"publi|posted|veröffentlicht|erstellt|created|发布", re.IGNORECASE)
_DATED_LINE = re.compile(
    r"(?:first |last |this page was last )?(?:published|posted|updated|modified|edited|veröffentlicht|stand:)",
    re.IGNORECASE,
)
BYLINE_LINES = 6
LABEL_CHARS = 20
SENTENCE_CHARS = 50
_IN_SCRIPT = re.compile(r'"datePublished\\?"\s*:\s*\\?"([^"]{8,40})"')


def find_date(declared: Declared, near: Surroundings, language: str | None) -> str | None:
    """An ISO 8601 day, as the page gives it in its own time zone."""
    month_first = (language or "en").lower() in ("en", "en-us")

    def first(candidates: Iterator[str]) -> str | None:
        return next(filter(None, (parse_day(written, month_first) for written in candidates if written)), None)

    stated, shown = first(_stated(declared)), first(_shown(near.opening[:BYLINE_LINES], revised=False))
    # Markup may give the day in UTC, or that of a move to another system. A byline may give that of a revision.
    if stated and shown and shown > stated and first(_modified(declared)) == shown:
        return stated
    return shown or stated or first(_last_resorts(declared, near))


def _modified(declared: Declared) -> Iterator[str]:
    yield from (clean(item.get("dateModified")) for item in works(declared))
    yield from (declared.meta.get(name, "") for name in ("article:modified_time", "og:updated_time"))


def _stated(declared: Declared) -> Iterator[str]:
    for item in works(declared):
        yield clean(item.get("datePublished") or item.get("dateCreated"))
    yield from filter(None, map(declared.meta.get, META_NAMES))


def _shown(lines: list[Line], revised: bool) -> Iterator[str]:
    """Dates in these lines: those of publication, or those of a revision."""
    after_label = False
    for line in lines:
        text = line.text
        if line.is_prose and len(text) > PROSE_CHARS:
            continue
        is_revision: bool = after_label or _only_revised(text)
        after_label = len(text) < LABEL_CHARS and is_revision and not _HAS_YEAR.search(text)
        if not line.is_prose and is_revision == revised and _HAS_YEAR.search(text) and not _is_sentence(text):
            found = _PUBLISHED.search(text)
            yield text[found.start() :] if found else ""
            yield "" if found and _REVISED.search(text.lower()) else text
        for element in line.inner("time"):
            said = f"{_text_before(element)[-LABEL_CHARS:]} {element.get('class')} {element.get('itemprop')}"
            if (is_revision or _only_revised(said)) == revised:
                yield element.get("datetime", "")


def _text_before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    return (previous.tail if previous is not None else parent.text if parent is not None else "") or ""


def _last_resorts(declared: Declared, near: Surroundings) -> Iterator[str]:
    yield from (value for name, value in declared.meta.items() if "publish" in name and len(value) < 40)
    yield from _shown(near.opening[BYLINE_LINES:], revised=False)
    if found := _IN_ADDRESS.search(declared.base_url.partition("?")[0]):
        yield "-".join(found.groups())
    yield from (clean(item.get("datePublished")) for item in declared.json_ld if not is_type(item, "Review", "Comment"))
    yield from _shown(near.closing, revised=False)
    for script in declared.scripts:
        if "datePublished" in (source := script.text or "") and (found := _IN_SCRIPT.search(source)):
            yield found[1]
    # A page that shows only when it was last revised has no other date.
    yield from _shown(near.opening, revised=True)
    yield from _modified(declared)
    yield from _shown(near.closing, revised=True)
    lines = [block for block in near.page.blocks if len(block.text) < MAX_LINE_CHARS and not block.link_chars]
    yield from (block.text for block in lines if _DATED_LINE.match(block.text))
    # The one date that stands alone on a line. Several would be those of other pieces, or of comments.
    alone = {
        block.text
        for block in lines
        if len(block.text) < 20
        and block.region == "body"
        and block.tag != "td"
        and block.text[-1].isdigit()
        and DATE.fullmatch(block.text)
    }
    if len(alone) == 1 and near.headline is not None:
        yield alone.pop()


def _is_sentence(text: str) -> bool:
    """A standfirst or caption, whose date is that of an event."""
    return len(text) > SENTENCE_CHARS and text.endswith(".") and not _PUBLISHED.search(text)


def _only_revised(text: str) -> bool:
    return bool(_REVISED.search(text.lower())) and not _PUBLISHED.search(text)


def parse_day(text: str, month_first: bool = False) -> str | None:
    """The first whole date in the text. `month_first` settles 03/04/2020."""
    if compact := _COMPACT.match(text):
        return _valid(*map(int, compact.groups()))
    for found in DATE.finditer(text):
        form = next(form for form in "1234" if found[f"y{form}"])
        year, day, named = int(found[f"y{form}"]), int(found[f"d{form}"]), found[f"m{form}"]
        month = int(named) if named.isdecimal() else _MONTHS.get(named.lower(), 0)
        if form == "4" and (month > 12 or (month_first and found["sign"] != "." and day <= 12)):
            month, day = day, month
        if valid := _valid(year + 2000 * (year < 100), month, day):
            return valid
    return None


def _valid(year: int, month: int, day: int) -> str | None:
    try:
        found = date(year, month, day)
    except ValueError:
        return None
    return None if found == UNSET_CLOCK else found.isoformat()
