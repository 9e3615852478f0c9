"""What the page declares for machines: meta tags, JSON-LD, its title element, base and canonical link."""

import html
import re
from dataclasses import dataclass, field
from typing import Any

import orjson

from crawler.extraction.inline import absolute
from crawler.extraction.marks import printable
from crawler.extraction.parsing import Element

MAX_VALUE_CHARS = 2000
_LEFT_IN = re.compile(r"<(b|i|em|strong|span|p|a)(?: [^<>]*)?>([^<]*)</\1>")


@dataclass(slots=True)
class Declared:
    base_url: str
    title: str = ""
    canonical: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    json_ld: list[dict[str, Any]] = field(default_factory=list)
    scripts: list[Element] = field(default_factory=list)
    cited_authors: list[str] = field(default_factory=list)  # papers give one meta tag to each


def read_declared(tree: Element, url: str) -> Declared:
    declared = Declared(url)
    base = canonical = None
    for element in tree.iter("meta", "script", "link", "title", "base"):
        tag, get = element.tag, element.get
        if tag == "meta":
            name = get("property") or get("name") or get("itemprop") or get("http-equiv")
            if name and (value := get("content", "").strip()):
                name = name.strip().lower()
                declared.meta.setdefault(name, value)
                if name in ("citation_author", "dc.creator"):
                    declared.cited_authors.append(value)
        elif tag == "script":
            if "ld+json" in get("type", ""):
                declared.json_ld += _objects(element.text or "")
            declared.scripts.append(element)
        elif tag == "link":
            if canonical is None and get("rel", "").strip().lower() == "canonical":
                canonical = get("href")
        elif tag == "base":
            base = base or get("href")
        elif not declared.title and next(element.iterancestors("svg"), None) is None:
            declared.title = " ".join((element.text or "").split())
    declared.base_url = (base and _web_address(base, url)) or url
    declared.canonical = _web_address(canonical, declared.base_url) if canonical else None
    return declared


def _web_address(href: str, base_url: str) -> str | None:
    address = absolute(href, base_url)
    return address if address and address.startswith(("http://", "https://")) else None


def _objects(source: str) -> list[dict[str, Any]]:
    try:
        found = orjson.loads(source)
    except orjson.JSONDecodeError:
        try:  # templates leave raw line breaks in strings, and comments around the whole
            found = orjson.loads(" ".join(source[source.find("{") : source.rfind("}") + 1].split()))
        except orjson.JSONDecodeError:
            return []
    tops = [each for each in listed(found) if isinstance(each, dict)]
    return [each for top in tops for each in listed(top.get("@graph", top)) if isinstance(each, dict)]


def listed(value: Any) -> list[Any]:
    """JSON-LD gives one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def is_type(item: dict[str, Any], *endings: str) -> bool:
    return any(str(kind).endswith(endings) for kind in listed(item.get("@type")))


def works(declared: Declared) -> list[dict[str, Any]]:
    """The JSON-LD objects that describe the page's own piece, articles before the pages that hold them."""
    items = declared.json_ld + [main for item in declared.json_ld if isinstance(main := item.get("mainEntity"), dict)]
    pieces = [item for item in items if is_type(item, "Article", "Posting", "Report", "Recipe", "HowTo", "Question")]
    return pieces + [item for item in items if is_type(item, "Page", "CreativeWork", "Blog")]


def clean(value: Any) -> str:
    """A declared value as plain text. Templates often escape them twice, or leave tags in."""
    text = value if isinstance(value, str) else ""
    if "&" in text:
        text = html.unescape(text)
    if "</" in text:
        text = _LEFT_IN.sub(r"\2", text[:MAX_VALUE_CHARS])
    return printable(" ".join(text[:MAX_VALUE_CHARS].split()))
