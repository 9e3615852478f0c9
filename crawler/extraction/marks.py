"""Inline markup inside a string, so that it is cheap to collect and is rendered only for the blocks that are kept.

A mark stands between two NULs, which no parsed text can contain. Its first character gives its kind. Splitting at NUL
leaves text at even places and marks at odd ones.
"""

import re

EDGE = "\0"

STRONG, EMPHASIS, STRIKE, CODE, SUPER, SUB, MATHS, LINK = "b", "i", "s", "c", "^", "_", "$", "a"
END, IMAGE, LINE = "/", "!", "n"

CLOSE = f"{EDGE}{END}{EDGE}"  # ends the innermost open span
BREAK = f"{EDGE}{LINE}{EDGE}"


SHORT_CHARS = 40
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\ufeff]")


def printable(text: str) -> str:
    """Without control characters and soft hyphens. Joiners stay: they are part of spelling."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def mark(kind: str, detail: object = "") -> str:
    return f"{EDGE}{kind}{detail}{EDGE}"


def span(kind: str, text: str) -> str:
    return f"{mark(kind)}{text}{CLOSE}"


def image(address: str, alt: str) -> str:
    return mark(IMAGE, f"{'%20'.join(address.split())} {alt}")


def collapsed(text: str) -> str:
    """With single spaces between its words. A long text mostly has them, and checking is quicker than splitting."""
    if len(text) > SHORT_CHARS and "  " not in (inner := text.strip()) and inner.isprintable():
        return inner
    return " ".join(text.split())


def unmarked(marked: str) -> str:
    """The text alone, with its white space as written."""
    return "".join(marked.replace(BREAK, " ").split(EDGE)[::2]) if EDGE in marked else marked


def plain(marked: str) -> str:
    """The text alone, with white space collapsed and line breaks kept."""
    if BREAK in marked:
        return "\n".join(filter(None, map(plain, marked.split(BREAK))))
    return collapsed("".join(marked.split(EDGE)[::2]))
