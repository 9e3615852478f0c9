"""The real address of an image, which lazy loading keeps out of `src`."""

import re

from crawler.extraction import marks
from crawler.extraction.parsing import Element

LAZY_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-url", "data-echo")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_LAZY = frozenset(LAZY_ADDRESSES)
_PLACEHOLDER = re.compile(
    r"(?:blank|spacer|placeholder|transparent|pixel|1x1|loading|lazy(?:load)?|grey|gray)[\w-]{0,12}\.(?:gif|png|svg)"
)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?:\s|$)|\s+([\d.]+)[wx]|\s*$)?")


def image_mark(image: Element) -> str:
    """Empty for a tracking pixel, or a placeholder with no real address."""
    address = _address(image)
    return marks.image(address, image.get("alt", "")) if address else ""


def _address(image: Element) -> str:
    if not _LAZY.isdisjoint(image.keys()):
        for name in LAZY_ADDRESSES:
            if _is_real(address := image.get(name, "").strip()):
                return address
    if _is_real(address := image.get("src", "").strip()):
        return "" if image.get("width") in ("0", "1") else address
    parent = image.getparent()
    sources = parent.iter("source") if parent is not None and parent.tag in ("picture", "source") else ()
    for holder in (image, *sources):
        for name in SOURCE_SETS:
            if _is_real(address := _largest(holder.get(name, ""))):
                return address
    return ""


def _is_real(address: str) -> bool:
    if not address or address.startswith(("data:", "about:", "#")):
        return False
    return not _PLACEHOLDER.match(address, address.rfind("/") + 1)


def _largest(source_set: str) -> str:
    candidates = _CANDIDATE.findall(source_set)
    return str(max(candidates, key=lambda each: (len(each[1].partition(".")[0]), each[1]))[0]) if candidates else ""
