"""What a page says by position and size, put into plain characters."""

import re

from crawler.extraction import marks
from crawler.extraction.parsing import Element

ANCHOR_SIGNS = frozenset({"#", "¶", "§", "🔗", "↩", "↩︎", "↩️", "↑", "^", "⤴", "\u200b", "Permalink"})
ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff "
FIRST_IDEOGRAPH = "\u3000"
UNSPACED_SCRIPTS = "\u0e00"  # from Thai on, most scripts put no spaces between words
SHORTEST_WORD = 3  # fewer letters before a capital are a prefix, as in McIntosh
MAX_SCRIPT_CHARS = 30  # a longer `sup` or `sub` is small print

_NOTE_NUMBER = re.compile(r"\^?(\d{1,3}|[*†‡]{1,3})")
_UNRAISED = re.compile(r"TM|SM|[\W_]*|\[.*\]", re.DOTALL)
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|ère|e|ème|o")
_ONE_TERM = re.compile(r"[-−–+]?[\w.,]+[-−+]?|\(.*\)")
_IDEOGRAPH = r"[\u3001-\u9fff\uff01-\uff60]"
_WRAP_AMONG_IDEOGRAPHS = re.compile(rf"(?<={_IDEOGRAPH})[ \t]*[\r\n]\s*(?={_IDEOGRAPH})", re.ASCII)


def are_apart(before: str, first: str) -> bool:
    """Style sheets set touching elements apart. A capital or a number after a word shows where."""
    last, word = before[-1], before[-SHORTEST_WORD:]
    if last.islower():
        return len(word) == SHORTEST_WORD and " " not in word and not first.islower()
    return first.isupper() and (last in ".:!?%)" or last.isdigit())


def off_the_line(text: str, raised: bool, before: str) -> str | None:
    """Marked text for a `sup` or `sub`, so that 10^9 never becomes 109. None if it reads well on the line."""
    if raised and (_UNRAISED.fullmatch(text) or (before.isdigit() and _ORDINAL.fullmatch(text))):
        return None
    kind = marks.SUPER if raised else marks.SUB
    is_formula_count = text.isdigit() and not before.isdigit()  # as in CO2
    if raised or (before.strip() and not is_formula_count):
        text = kind + (text if _ONE_TERM.fullmatch(text) else f"({text})")
    return marks.span(kind, text)


def note_number(anchor: Element, text: str, before: str) -> str | None:
    """The number, if this link within the page calls a footnote."""
    found, parent = _NOTE_NUMBER.fullmatch(text), anchor.getparent()
    is_raised = len(anchor) > 0 or (parent is not None and parent.tag == "sup")
    return found[1] if found and (is_raised or not before[-1:].isspace()) else None


def unwrapped(marked: str) -> str:
    """Between ideographs, the end of a line of source is no space."""
    return _WRAP_AMONG_IDEOGRAPHS.sub("", marked)
