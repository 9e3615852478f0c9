"""The real address of an image, which lazy loading keeps out of `src`."""

import re
from itertools import chain

from crawler.extraction import marks
from crawler.extraction.parsing import Element

LAZY_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-url", "data-echo")
LAZY_SETS = ("data-srcset", "data-lazy-srcset")
_LAZY = frozenset({*LAZY_ADDRESSES, *LAZY_SETS, "data-attrs"})
_ORIGINAL = re.compile(r'"src":\s*"(https?://[^"\\]+)"')  # Substack's `src` is a resized copy
_IMAGE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?")
_PLACEHOLDER = re.compile(
    r"(?:blank|spacer|placeholder|transparent|pixel|1x1|loading|lazy(?:load)?|grey|gray)[\w-]{0,12}\.(?:gif|png|svg)"
)
_CANDIDATE = re.compile(r"((?:[^\s,]|,(?=[^\s,]))+)(?:\s{1,9}([\d.]{1,9})[wx],?)?")


def image_mark(image: Element) -> str:
    """Empty for a tracking pixel, or a placeholder with no real address."""
    address = _address(image)
    return marks.image(address, image.get("alt", "")) if address else ""


def _address(image: Element) -> str:
    if not _LAZY.isdisjoint(image.keys()):
        named = dict(image.items())
        lazy = [named[name].strip() for name in LAZY_ADDRESSES if name in named]
        lazy = lazy or [_largest(named[name]) for name in LAZY_SETS if name in named]
        if original := _ORIGINAL.search(named.get("data-attrs", "")):
            return original[1]
        if address := next(filter(_is_real, lazy), ""):
            return address
    if _is_real(address := image.get("src", "").strip()):
        return "" if image.get("width") in ("0", "1") else address
    others = [value for name, value in image.items() if name.startswith("data-") and _IMAGE_FILE.fullmatch(value)]
    parent = image.getparent()
    sources = parent.iter("source") if parent is not None and parent.tag in ("picture", "source") else ()
    sets = (holder.get(name, "") for holder in (image, *sources) for name in (*LAZY_SETS, "srcset"))
    return next(filter(_is_real, chain(map(_largest, sets), others)), "")


def _is_real(address: str) -> bool:
    if not address or address.startswith(("data:", "about:", "#")):
        return False
    return not _PLACEHOLDER.match(address, address.rfind("/") + 1)


def _largest(source_set: str) -> str:
    candidates = _CANDIDATE.findall(source_set)
    return str(max(candidates, key=lambda each: (len(each[1].partition(".")[0]), each[1]))[0]) if candidates else ""
