"""Code blocks as their authors typed them, without what highlighters add."""

import re
from functools import lru_cache

from crawler.extraction.parsing import Element

_GUTTER = re.compile(
    r"(?<![\w-])(?:[\w-]*gutter[\w-]*|linenos?|linenodiv|lnt?|line-?(?:number|num)|line-numbers-rows|"
    r"[\w-]+-line-number|blob-num|hljs-ln-numbers|crayon-nums)(?![\w-])",
    re.IGNORECASE,
)
_LINE = re.compile(r"(?<![\w-])(?:line|code-line|token-line|cm-line|ec-line)(?![\w-])")
CODE_STYLE = re.compile(r"(?=.*white-space:\s*pre)(?=.*(?:mono|courier|consolas))", re.IGNORECASE | re.DOTALL)
_LANGUAGE = re.compile(r"(?<![\w-])(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode )([\w+#.-]+)")
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,30}")
_NO_LANGUAGE = frozenset({"none", "default", "plaintext", "plain", "undefined", "auto", "wrap", "wrapper", "code"})
_NOT_CODE = frozenset({"button", "script", "style", "svg", "template"})
_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
LANGUAGE_LEVELS = 3  # highlighters name the language on a wrapper this far up at most


def code_text(element: Element) -> str:
    parts: list[str] = []
    _collect(element, parts)
    return "".join(parts).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").lstrip("\n").rstrip()


def _collect(element: Element, parts: list[str]) -> None:
    if text := element.text:
        parts.append(text)
    for child in element:
        tag, names, tail = child.tag, child.get("class", ""), child.tail
        if tag == "br":
            parts.append("\n")
        elif tag not in _NOT_CODE and not _is_gutter(child, names):
            is_line = tag in _LINE_TAGS or ("line" in names and _LINE.search(names))
            if tag in _LINE_TAGS and parts and not parts[-1].endswith("\n"):
                parts.append("\n")
            before = len(parts)
            _collect(child, parts)
            ended = len(parts) > before and parts[-1].endswith("\n")
            if is_line and not ended and not (tail or "").startswith("\n") and not _break_follows(child):
                parts.append("\n")
        if tail:
            parts.append(tail)


def _break_follows(line: Element) -> bool:
    following = line.getnext()
    return following is not None and following.tag == "br"


def _is_gutter(element: Element, names: str) -> bool:
    if names:
        return _names_gutter(names) and _only_numbers(element)
    return "user-select" in element.get("style", "") and bool((element.text or "").strip()) and _only_numbers(element)


@lru_cache(maxsize=1024)
def _names_gutter(names: str) -> bool:
    """A highlighter repeats a few class names thousands of times."""
    return bool(_GUTTER.search(names))


def is_code_without_pre(element: Element) -> bool:
    """For an element whose class or style suggests code: it has lines, and nothing that prose would have."""
    if next(element.iter("pre", "table", "p", "ul", "img", "h2", "h3", "button"), None) is not None:
        return False
    lines = [child for child in element if child.tag in ("div", "br") or _LINE.search(child.get("class", ""))]
    return len(lines) > 1 or any(line.tag == "br" for line in lines) or "\n" in (element.text or "").strip()


def _only_numbers(element: Element) -> bool:
    return all(word.rstrip(".:").isdigit() for text in element.itertext() for word in text.split())


def numbered_code(table: Element) -> list[Element]:
    """The cells that hold the code, if the table is code beside a column of line numbers."""
    first = next(table.iter("td"), None)
    if first is None or (beside := first.getnext()) is None or beside.getnext() is not None:
        return []
    named = _GUTTER.search(first.get("class", ""))
    if not (named or (first.find(".//pre") is not None and beside.find(".//pre") is not None)):
        return []
    return [row[-1] for row in table.iter("tr") if len(row)] if _only_numbers(first) else []


def code_language(element: Element) -> str:
    holders = [*element.iterchildren("code"), element]
    for _ in range(LANGUAGE_LEVELS):
        if (parent := holders[-1].getparent()) is not None:
            holders.append(parent)
    for holder in holders:
        named = _LANGUAGE.search(holder.get("class", ""))
        language = holder.get("data-language") or holder.get("data-lang") or (named[1] if named else "")
        if _LANGUAGE_NAME.fullmatch(language) and language.lower() not in _NO_LANGUAGE:
            return language.lower()
    return ""
