"""Marked text as one Markdown paragraph. Whatever was text on the page stays text."""

import re

from ada_url import join_url

from crawler.addresses.trackers import identifies_reader, unwrap
from crawler.extraction import marks
from crawler.extraction.content import Content
from crawler.extraction.marks import EDGE

LINK_SCHEMES = ("http:", "https:", "mailto:", "ftp:", "tel:")
_DELIMITERS = {marks.STRONG: "**", marks.EMPHASIS: "*"}
_TAGS = {marks.STRONG: "strong", marks.EMPHASIS: "em", marks.STRIKE: "del", marks.SUPER: "sup", marks.SUB: "sub"}

_MAYBE_SPECIAL = re.compile(r"[\\`*\[\]_<&~$]")
_SPECIAL = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?![\s=])|&(?=#?\w*(?:;|$))|~(?=~|$)|(?<=~)~")
_TEX = re.compile(
    r"\$\$([^$]{1,2000})\$\$|\\\[(.{1,2000}?)\\\]|\\\((.{1,500}?)\\\)|(?<![\w$])\$(?=[^\s$])([^$]{1,300})(?<=\S)\$(?!\w)"
)
_LOOKS_LIKE_TEX = re.compile(r"\\[a-zA-Z]|[_^=]")
_ACTIVE_IN_TEX = re.compile(r"<(?=[^\s=])|\](?=[(\[:])")
_BLOCK_OPENER = re.compile(r"^(?:#{1,6}(?= |$)|>|[-+](?= |$)|[-=:|][-=:| ]*$|\d{1,9}(?=[.)](?: |$)))", re.MULTILINE)
_UNSAFE_IN_ADDRESS = re.compile(r"[\s()<>\\|`]|&(?=#?\w+;)")
_TIDY_ADDRESS = re.compile(r"https?://[a-z0-9.-]+/[\w./%?=#+,:@-]*", re.ASCII)  # needs no resolving and no escaping
_TIDY_PATH = re.compile(r"(?:/[\w-][\w.-]*)+/?", re.ASCII)
_ORIGIN = re.compile(r"https?://[a-z0-9.-]+(?=/)")
_SCHEME = re.compile(r"[^/?#]*:")
_BACKTICKS = re.compile(r"`+")
_TOUCHING_SPANS = marks.CLOSE + EDGE
_SPLIT_SPAN = re.compile(r"\0([bic])\0[^\0]*(?:\0/\0\0\1\0[^\0]*)+")  # one span that an editor wrote as several
_VERBATIM = (marks.CODE, marks.MATHS)


def absolute(href: str, base_url: str) -> str | None:
    """None for an address that leads nowhere or runs a script. Without a base, a relative address stays relative."""
    href = href.strip()
    try:
        address = join_url(base_url or href, href)
    except ValueError:
        return None if not href or _SCHEME.match(href) else href
    return address if address.startswith(LINK_SCHEMES) else None if _SCHEME.match(href) else href


def escape(text: str) -> str:
    if not _MAYBE_SPECIAL.search(text):
        return text
    pieces: list[str] = []
    position = 0
    if "$" in text or "\\" in text:
        for found in _TEX.finditer(text):
            tex, fence = found[found.lastindex or 0], "$$" if found.lastindex in (1, 2) else "$"
            if _LOOKS_LIKE_TEX.search(tex):
                pieces += (_escape_prose(text[position : found.start()]), _inert(f"{fence}{tex.strip()}{fence}"))
                position = found.end()
    return "".join(pieces) + _escape_prose(text[position:])


def _escape_prose(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _inert(tex: str) -> str:
    """TeX ignores spaces, and a space keeps a renderer without maths from seeing a tag or a link."""
    return _ACTIVE_IN_TEX.sub(r"\g<0> ", tex).replace("`", "'")


def escape_line_starts(markdown: str) -> str:
    if "\n" not in markdown and not _BLOCK_OPENER.match(markdown):
        return markdown
    return _BLOCK_OPENER.sub(lambda found: found[0] + "\\" if found[0].isdigit() else "\\" + found[0], markdown)


def fence_for(code: str, shortest: int) -> str:
    return "`" * max(shortest, 1 + max(map(len, _BACKTICKS.findall(code)), default=0))


def _destination(href: str, base_url: str) -> str | None:
    if href[:1] == "/" and _TIDY_PATH.fullmatch(href) and (origin := _ORIGIN.match(base_url)):
        href = origin[0] + href
    is_tidy = _TIDY_ADDRESS.fullmatch(href)
    address = unwrap(href if is_tidy else absolute(href, base_url) or "")
    if not address or identifies_reader(address):
        return None
    return address if is_tidy and address is href else _UNSAFE_IN_ADDRESS.sub(_escape_in_address, address)


def _escape_in_address(found: re.Match[str]) -> str:
    return "\\" + found[0] if found[0] in "()&" else "".join(f"%{byte:02X}" for byte in found[0].encode())


def render(marked: str, text: str, content: Content) -> str:
    """Markdown with a bare newline for each line break. `text` is the same without its marks."""
    if not marked.replace(EDGE, "").isprintable():
        marked = " ".join(marked.split())
    if _TOUCHING_SPANS in marked:
        marked = _SPLIT_SPAN.sub(lambda found: found[0].replace(marks.CLOSE + marks.mark(found[1]), ""), marked)
    tokens = marked.split(EDGE)
    needs_escapes = _MAYBE_SPECIAL.search(text)
    out = [escape(tokens[0]) if needs_escapes else tokens[0]]
    spans: list[tuple[str, int]] = []  # each open mark, and where in `out` its text starts
    verbatim = 0  # open code and maths spans
    for place in range(1, len(tokens), 2):
        mark, following = tokens[place], tokens[place + 1]
        if mark == marks.END:
            if spans:
                opening, start = spans.pop()
                verbatim -= opening in _VERBATIM
                if not verbatim and not (spans and any(outer[0] == opening[0] for outer, _ in spans)):
                    _close(out, opening, start, following or _next_text(tokens, place), content)
        elif mark == marks.LINE:
            out.append(" " if verbatim else "\n")
        elif mark[0] == marks.IMAGE:
            source, _, alt = mark[1:].partition(" ")
            if not verbatim and (address := _destination(source, content.base_url)):
                out.append(f"![{_escape_prose(marks.printable(alt))}]({address})")
        else:
            spans.append((mark, len(out)))
            verbatim += mark in _VERBATIM
        if following:
            out.append(escape(following) if needs_escapes and not verbatim else following)
    if spans:  # cut by the end of the block
        return render(marked + marks.CLOSE * len(spans), text, content)
    markdown = "".join(out).strip()
    if "  " in markdown or "\n" in markdown:
        return "\n".join(filter(None, (" ".join(line.split()) for line in markdown.split("\n"))))
    return markdown


def _next_text(tokens: list[str], place: int) -> str:
    """At a guess, a letter: the worst case for a closing asterisk."""
    ahead = tokens[place + 1 : place + 9 : 2]
    return next(filter(None, ahead), "a" if place + 9 < len(tokens) else " ")


def _close(out: list[str], opening: str, start: int, following: str, content: Content) -> None:
    """Wrap `out[start:]` in the span's syntax, with its outer white space left outside."""
    whole = "".join(out[start:])
    inner = whole.strip()
    if not inner:
        return
    lead = trail = ""
    if len(inner) != len(whole):
        lead, trail = whole[: len(whole) - len(whole.lstrip())], whole[len(whole.rstrip()) :]
    before = lead[-1:] or out[start - 1][-1:] or " "
    kind = opening[0]
    if kind == marks.LINK:
        address = _destination(content.links[int(opening[1:])].href, content.base_url)
        if not address:
            return
        if before == "!":
            out[start - 1] = out[start - 1][:-1] + "\\!"
        inner = f"[{inner}]({address})"
    elif kind == marks.CODE:
        fence, pad = fence_for(inner, 1), " " if "`" in inner else ""
        inner = f"<code>{_escape_prose(inner)}</code>" if before == "`" else f"{fence}{pad}{inner}{pad}{fence}"
    elif kind == marks.MATHS:
        inner = _inert(inner)
    elif kind in _DELIMITERS and _can_delimit(before, inner, trail or following):
        inner = f"{_DELIMITERS[kind]}{inner}{_DELIMITERS[kind]}"
    else:
        if kind in (marks.SUPER, marks.SUB):
            inner = inner.removeprefix("\\_" if inner.startswith("\\_") else kind)
        inner = f"<{_TAGS[kind]}>{inner}</{_TAGS[kind]}>"
    out[start:] = [lead + inner + trail]


def _can_delimit(before: str, inner: str, after: str) -> bool:
    """CommonMark ignores an asterisk that has punctuation on its inner side and a letter on its outer side."""
    opens = before in " \n([\"'“‘" or (inner[0].isalnum() and before != "*" and "*" not in inner)
    closes = after[0].isspace() or after[0] in ".,;:!?)\"'”’" or (inner[-1].isalnum() and "*" not in inner)
    return opens and closes
