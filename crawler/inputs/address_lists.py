"""A file of addresses: one a line, a CSV table, or a browser's bookmarks export."""

import csv
import io
import re
from html.parser import HTMLParser
from itertools import dropwhile, islice

from crawler.addresses.typed import SCHEME, is_address
from crawler.errors import InputError
from crawler.inputs.files import read_text

COLUMN_NAMES = [re.compile(name) for name in (r"urls?", r"links?|address(es)?|href|uri|website|repo", r".*\burl\b.*")]
DELIMITERS = "\t;,|"
HEADER_WITHIN = 30  # rows: a title and notes may stand above it
BOOKMARKS = re.compile(r"<!DOCTYPE NETSCAPE-Bookmark|<a\s[^<>]*href\s*=", re.IGNORECASE)
WRITTEN_ADDRESS = re.compile(r"https?://[^\s<>\"“”]+", re.IGNORECASE)
# Words after an address are a note, unless they end the name of a file.
WITH_SPACES = re.compile(
    r"https?://[^\s/]+/\S*[^\s/.](?<!\.html)(?<!\.pdf)(?: [^\s:]+)+\.(?:html?|pdf|md|txt|php)", re.IGNORECASE
)
BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))


def read_addresses(path: str) -> list[str]:
    """In order, each once. What stands where an address should, but is none, is kept, to be refused by name."""
    text = read_text(path).translate(INVISIBLE)
    if "\0" in text:
        raise InputError(f"{path} is not text; save it as CSV or with one address a line")
    if BOOKMARKS.search(text):
        bookmarks = _Bookmarks()
        bookmarks.feed(text)
        found = bookmarks.addresses
    else:
        try:
            found = _from_table(text, path) or _from_lines(text)
        except csv.Error as error:
            raise InputError(f"{path} is not well-formed CSV: {error}") from None
    if not found:
        raise InputError(f"{path} has no addresses")
    return list(dict.fromkeys(found))


class _Bookmarks(HTMLParser):
    """Not lxml: exports never close their `DT`s, which nest in its tree until the rest is dropped."""

    def __init__(self) -> None:
        super().__init__()
        self.addresses: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and SCHEME.match(href := (dict(attrs).get("href") or "").strip()):
            self.addresses.append(href)


def _from_lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.splitlines())
    found = [address for line in lines if line.strip(",;") and not line.startswith("#") for address in _in_line(line)]
    return list(dropwhile(lambda title: not ("://" in title or is_address(title)), found))


def _in_line(line: str) -> list[str]:
    line = BULLET.sub("", line.partition(" #")[0]).strip().strip("\"'<>“”")
    if is_address(line) and line.split() == [line]:
        return [line.rstrip(",;")]
    if WITH_SPACES.fullmatch(line):
        return [line]
    written = [address.rstrip(",;") for address in WRITTEN_ADDRESS.findall(line)]
    closed = [each[: each.rindex(")")] if each.count(")") > each.count("(") else each for each in written]
    return closed or [line]


def _rows(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = ([cell.strip() for cell in row] for row in reader)
    return [row for row in rows if any(row) and not row[0].startswith("# ")]


def _from_table(text: str, path: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    tables = [_rows(text, delimiter) for delimiter in DELIMITERS if delimiter in text]
    for name in COLUMN_NAMES:
        for rows in tables:
            for at, row in enumerate(islice(rows, HEADER_WITHIN)):
                if any(SCHEME.search(cell) for cell in row):
                    break
                columns = [index for index, cell in enumerate(row) if name.fullmatch(cell.lower().replace("_", " "))]
                if len(row) > 1 and columns and (found := _column(rows[at + 1 :], columns[0], row)):
                    return found
    lines = [line.strip().lower() for line in text.splitlines()]
    if any(COLUMN_NAMES[0].fullmatch(line) for line in lines[:HEADER_WITHIN]):
        return []  # a single column
    found = next(filter(None, (_unnamed_column(rows, path) for rows in tables)), [])
    if found and all(line.split() == [line] and line[-1] not in DELIMITERS for line in lines if is_address(line)):
        whole = [line for line in lines if is_address(line)]
        if len(whole) >= len(found) > 1:
            raise InputError(
                f"{path} may be a table or addresses with commas; put `url,title` or `url` on a line above"
            )
        return [] if whole else found
    return found


def _column(rows: list[list[str]], index: int, header: list[str] | None = None) -> list[str]:
    cells = [row[index] for row in rows if index < len(row) and row != header and row[index].strip("-: ")]
    return cells if any(map(is_address, cells)) else []


def _unnamed_column(rows: list[list[str]], path: str) -> list[str]:
    """With no header that names it, the addresses' column is the one that has the most."""
    rows = list(dropwhile(lambda row: not any(map(is_address, row)), rows))
    if not rows or sum(len(row) > 1 for row in rows) < len(rows) * 0.9:
        return []
    width = max(map(len, rows))
    counts = [
        sum(1 + bool(SCHEME.match(cell)) for cell in _column(rows, at) if is_address(cell)) for at in range(width)
    ]
    best = counts.index(max(counts))
    if counts.count(counts[best]) > 1:
        raise InputError(f"{path} has addresses in several columns; put `url` above the one to capture")
    return _column(rows, best)
