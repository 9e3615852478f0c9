"""Plain menus. They are a third of a page's elements and never its content, so the walk reads only their links."""

import re
from itertools import islice

from crawler.extraction.content import Region
from crawler.extraction.parsing import Element

MENU_PARAGRAPHS = 8  # an element with this many is no plain menu, whatever it is called
_MENU_NAME = re.compile(r"menu|nav(?![a-z])|navbar|navigation|dropdown")


def is_menu(element: Element, tag: str, names: str, region: Region) -> bool:
    if region != "nav" and not (tag == "ul" and (region in ("header", "footer") or _MENU_NAME.search(names))):
        return False
    # A menu that was never closed holds the rest of the page.
    signs = [each.tag for each in islice(element.iter("p", "h1", "main", "article", "pre"), MENU_PARAGRAPHS)]
    if len(signs) == MENU_PARAGRAPHS or any(sign != "p" for sign in signs):
        return False
    if region == "nav":
        return next(element.iter("a"), None) is not None
    return not signs and len(element) > 1 and all(map(_opens_with_link, element))


def _opens_with_link(item: Element) -> bool:
    """With no words of its own around the link, as an entry of a list of resources has."""
    if not len(item) or (item.text or "").strip():
        return False
    return item[0].tag in ("a", "button") and not (item[0].tail or "").strip()
