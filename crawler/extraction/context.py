"""What an element's tag and attributes say about everything inside it, as bit flags."""

import re

from crawler.extraction.content import Region
from crawler.extraction.parsing import Element

FLAG_COUNT = 20
(
    NAV, HEADER, FOOTER, ASIDE, FORM, BUTTON, ARTICLE, MAIN, FIGURE, LIST, TABLE, QUOTE,
    ROLE_MAIN, ARTICLE_BODY, DIALOG, NOSCRIPT, ARIA_HIDDEN,
    HIDDEN,  # by the `hidden` attribute
    UNSEEN,  # hidden, and nothing suggests that a reader can open it
    COLLAPSED,  # hidden until a reader opens it or a script moves it into place
) = (1 << bit for bit in range(FLAG_COUNT))  # fmt: skip

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
ROLE_TAGS = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
TAG_FLAGS = {
    "nav": NAV, "header": HEADER, "footer": FOOTER, "aside": ASIDE, "form": FORM, "button": BUTTON,
    "article": ARTICLE, "main": MAIN, "figure": FIGURE, "ul": LIST, "ol": LIST, "dl": LIST, "table": TABLE,
    "blockquote": QUOTE, "dialog": DIALOG, "noscript": NOSCRIPT,
}  # fmt: skip
ROLE_FLAGS = {"main": ROLE_MAIN, "dialog": DIALOG, "alertdialog": DIALOG}
REGIONS: dict[str, Region] = {
    "nav": "nav", "header": "header", "footer": "footer", "aside": "aside", "form": "form",
    "navigation": "nav", "menu": "nav", "menubar": "nav", "banner": "header", "contentinfo": "footer",
    "complementary": "aside", "search": "form",
}  # fmt: skip

# Elements with none of these and no style that hides them, which are most, need no closer look.
TELLING_ATTRIBUTES = frozenset({"hidden", "aria-hidden", "role", "itemprop"})
PAGE_FORM_PARAGRAPHS = 5

_INVISIBLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_PANEL = re.compile(
    r"accordi|collaps|(?<![a-z])tabs?(?![a-z])|tab-?(?:pan|content)|panel|faq|answer|spoiler|expand|toggle|"
    r"(?:read|show)[-_]?more|(?<![a-z])more(?![a-z])|more(?:text|content)|transcript",
    re.IGNORECASE,
)
_STREAMED_ID = re.compile(r"\w*S:[0-9a-f]+")  # React's name for a segment that it sends late


def attribute_flags(element: Element) -> int:
    get = element.get
    flags = ROLE_FLAGS.get(get("role", ""), 0)
    if get("itemprop") == "articleBody":
        flags |= ARTICLE_BODY
    if get("aria-hidden") == "true":
        flags |= ARIA_HIDDEN
    if get("hidden") is not None:
        flags |= HIDDEN
    if flags & HIDDEN or _INVISIBLE.search(get("style", "")):
        flags |= COLLAPSED if not flags & DIALOG and can_open(element) else UNSEEN
    return flags


def can_open(element: Element) -> bool:
    get = element.get
    if get("hidden") == "until-found" or get("role") in ("tabpanel", "region") or _STREAMED_ID.fullmatch(get("id", "")):
        return True
    parent, previous = element.getparent(), element.getprevious()
    names = f"{get('class', '')} {get('id', '')} {'' if parent is None else parent.get('class', '')}"
    if _PANEL.search(names):
        return True
    controls = () if previous is None else (previous, *previous[:2])
    return any(
        control.tag == "dt" or control.get("aria-expanded") or control.get("aria-controls") for control in controls
    )


def wraps_page(form: Element) -> bool:
    """Some frameworks put the whole page in one form."""
    return form.find(".//h1") is not None or len(form.findall(".//p")) >= PAGE_FORM_PARAGRAPHS
