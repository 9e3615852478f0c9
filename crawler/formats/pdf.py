"""A PDF's text as HTML: lines joined into paragraphs, without running heads and page numbers."""

import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from html import escape
from statistics import median

import pypdfium2 as pdfium

from crawler.formats.text import html_page
from crawler.judging.options import JudgingOptions
from crawler.refusals import Refused

HEADING_SIZE_RATIO = 1.15  # of the body's type size
MAX_HEADING_CHARS = 200
PARAGRAPH_GAP_RATIO = 1.3  # of the usual distance between lines
SHORT_LINE_RATIO = 0.8  # of the usual width: a sentence that ends there ends its paragraph
MIN_RUNNING_HEAD_PAGES = 3
EDGE_LINES = 2  # at the top and bottom of a page, where running heads are

_PDFIUM = threading.Lock()  # the library is not thread-safe
_BULLET = re.compile(r"[•◦▪‣●■]|\[\d{1,3}\] ")
# PDFium joins a word that was hyphenated over two lines, and leaves one of these at the joint.
_SOFT_HYPHENS = re.compile("[\x02\ufffe\xad]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\uffff\ud800-\udfff]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_NO_TITLE = re.compile(r"^(?:untitled|microsoft word|slide \d|document\d*$)|\.(?:docx?|pdf|dvi|tex|indd|odt)$", re.I)
_NO_AUTHOR = ("anonymous", "unknown", "user", "admin", "administrator", "owner")
_UNSPACED_SCRIPT = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


@dataclass(slots=True)
class Line:
    text: str
    size: float
    top: float  # the baselines of its first and last characters, which differ where a hyphenated word joined two
    bottom: float
    width: float  # from its first character to its last


def _lines(page: pdfium.PdfPage) -> list[Line]:
    lines = []
    with closing(page), closing(page.get_textpage()) as text_page:

        def box(offset: int) -> tuple[float, float, float, float]:
            index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text_page, offset)
            return text_page.get_charbox(index, loose=True) if index >= 0 else (0, 0, 0, 0)

        for match in re.finditer(r"\S[^\r\n]*", text_page.get_text_range()):
            text = match[0].rstrip()
            first, last = box(match.start()), box(match.start() + len(text) - 1)
            text = _CONTROLS.sub("", _SOFT_HYPHENS.sub("", text)).translate(_LIGATURES)
            if text:
                lines.append(
                    Line(
                        text,
                        round(min(first[3] - first[1], last[3] - last[1]), 1),
                        first[1],
                        last[1],
                        last[2] - first[0],
                    )
                )
    return lines


def _without_running_heads(pages: list[list[Line]]) -> list[Line]:
    def edges(lines: list[Line]) -> list[Line]:
        return lines[:EDGE_LINES] + lines[-EDGE_LINES:] if len(lines) > 2 * EDGE_LINES else []

    def pattern(line: Line, page_number: int) -> tuple[str, int]:
        """Equal for lines that differ only by a number that counts with the pages."""
        numbered = re.sub(r"\d{1,5}", lambda number: str(int(number[0]) - page_number), line.text, count=1)
        return numbered, round(line.top)

    def patterns(line: Line, page_number: int) -> set[tuple[str, int]]:
        return {pattern(line, page_number), pattern(line, 0)}

    seen = Counter(key for n, lines in enumerate(pages) for line in edges(lines) for key in patterns(line, n))
    enough = max(MIN_RUNNING_HEAD_PAGES, len(pages) // 3)
    running = {
        id(line)
        for n, lines in enumerate(pages)
        for line in edges(lines)
        if any(seen[key] >= enough for key in patterns(line, n))
    }
    return [line for lines in pages for line in lines if id(line) not in running]


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    steps = Counter(round(above.bottom - below.top) for above, below in zip(lines, lines[1:], strict=False))  # noqa: RUF007
    usual_step = next((step for step, _ in steps.most_common() if step > 0), 0)
    usual_size = median(line.size for line in lines) or 1
    usual_width = sorted(line.width for line in lines)[len(lines) * 3 // 4]
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        above = paragraphs[-1][-1]
        ends_short = above.text[-1] in ".!?:。！？" and above.width < SHORT_LINE_RATIO * usual_width
        gap = above.bottom - line.top > PARAGRAPH_GAP_RATIO * max(
            usual_step * max(line.size / usual_size, 1), line.size
        )
        resized = max(line.size, above.size) > HEADING_SIZE_RATIO * min(line.size, above.size)
        if ends_short or gap or (resized and not line.text[0].islower()) or _BULLET.match(line.text):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _joined(paragraph: list[Line]) -> str:
    pieces = (line.text + ("" if _UNSPACED_SCRIPT.match(line.text[-1]) else " ") for line in paragraph)
    return "".join(pieces).strip()


def _date(stamp: str) -> str:
    try:
        return date.fromisoformat(stamp.removeprefix("D:")[:8]).isoformat()
    except ValueError:
        return ""


def _read(body: bytes, options: JudgingOptions) -> tuple[list[list[Line]], dict[str, str]]:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(body)) as pdf:
            if len(pdf) > options.max_pdf_pages:
                raise Refused("too_large", f"It has {len(pdf)} pages; WINNOW_MAX_PDF_PAGES is {options.max_pdf_pages}.")
            return [_lines(page) for page in pdf], pdf.get_metadata_dict()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Refused("encrypted_pdf", "The PDF needs a password.") from error
        raise Refused("unreadable", f"The PDF is damaged: {error}") from error


def pdf_to_html(body: bytes, options: JudgingOptions) -> str:
    pages, metadata = _read(body, options)
    lines = _without_running_heads(pages)
    chars = sum(len(line.text) for line in lines)
    if not lines or chars < options.min_pdf_chars_per_page * len(pages):
        raise Refused("scanned_pdf", f"Its {len(pages)} page(s) hold {chars} characters of text.")
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    heading_size = HEADING_SIZE_RATIO * sizes.most_common(1)[0][0]
    blocks = [(_joined(paragraph), paragraph[0].size) for paragraph in _paragraphs(lines)]
    headings = {text: size for text, size in blocks if size > heading_size and len(text) <= MAX_HEADING_CHARS}
    html = "".join(f"<h2>{escape(text)}</h2>" if text in headings else f"<p>{escape(text)}</p>" for text, _ in blocks)
    title, author = (_CONTROLS.sub("", metadata.get(key, "")).strip() for key in ("Title", "Author"))
    if not title or _NO_TITLE.search(title):
        opening = [text for text, _ in blocks[:5] if text in headings]
        title = max(opening, key=headings.__getitem__, default="")
    return html_page(
        html, title, "" if author.lower() in _NO_AUTHOR else author, _date(metadata.get("CreationDate", ""))
    )
