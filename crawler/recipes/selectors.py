"""CSS and XPath selectors, as Scrapy spells them."""

from functools import cache

from lxml import etree

from crawler.extraction.parsing import Element

XPATH_PREFIX = "xpath:"
XPATH_STARTS = ("/", "./", "(", XPATH_PREFIX)
EXSLT = {"re": "http://exslt.org/regular-expressions"}


@cache
def compiled(selector: str) -> etree.XPath:
    """Raises ValueError if it is neither CSS nor XPath."""
    from cssselect import SelectorError
    from parsel.csstranslator import css2xpath

    try:
        path = selector.removeprefix(XPATH_PREFIX) if selector.startswith(XPATH_STARTS) else css2xpath(selector)
        query = etree.XPath(path, namespaces=EXSLT, smart_strings=False)
        query(etree.Element("html"))
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"{selector!r} is not a valid selector: {error}") from None
    return query


def select(element: Element, selector: str) -> list[Element | str]:
    """In page order. An element inside another match is part of that match."""
    found = compiled(selector)(element)
    if not isinstance(found, list):  # XPath's string() and count()
        return [f"{found:.15g}" if isinstance(found, float) else str(found)]
    matched = set(found)
    return [each for each in found if isinstance(each, str) or matched.isdisjoint(each.iterancestors())]
