"""Applying a recipe to a page's tree. Whatever no longer fits the page is left to the engine, and noted."""

import json
from collections.abc import Callable
from typing import Any

from lxml import etree

from crawler.extraction.metadata.dates import parse_day
from crawler.extraction.parsing import Element
from crawler.recipes.chains import ProcessorFailed, run_chain
from crawler.recipes.processors import remove_matches, storable, text
from crawler.recipes.rules import METADATA_FIELDS, Applied, Recipe, Rule
from crawler.recipes.selectors import select

MAX_QUOTED_CHARS = 80
HIDING_ATTRIBUTES = ("hidden", "aria-hidden", "style")


class _Unusable(Exception):
    """A rule gave nothing on this page. The message says why."""


def apply_recipe(recipe: Recipe, tree: Element) -> tuple[Applied, list[Element] | None]:
    """What it did, and the elements that are the content if it selected any. Removals change the tree."""
    outcome = Applied(recipe.name, recipe.engine, recipe.archetype)

    def attempt(key: str, action: Callable[..., Any], *arguments: Any) -> Any:
        try:
            result = action(tree, *arguments)
        except (_Unusable, ProcessorFailed, etree.XPathError) as error:
            outcome.fell_back(key, str(error))
            return None
        if key not in outcome.applied:
            outcome.applied.append(key)
        return result

    # Fields come first, so that a byline can be both read and removed.
    for name, rule in recipe.fields.items():
        outcome.values[name] = attempt(f"fields.{name}", _field, name, rule)
    for selector in recipe.remove:
        attempt("remove", _remove, selector)
    roots = attempt("content", _first_results, recipe.content, _as_root) if recipe.content else None
    if recipe.engine and not roots:
        outcome.applied.append("engine")
    if recipe.archetype and recipe.content and not roots:
        # A wall or an error page also lacks the content, and must not be kept on the recipe's word.
        outcome.archetype = None
        outcome.fell_back("archetype", "The content was not found, so the page was judged like any other.")
    elif recipe.archetype:
        outcome.applied.append("archetype")
    return outcome, roots


def _remove(tree: Element, selector: str) -> None:
    if not remove_matches(tree, selector):
        raise _Unusable(f"Nothing matches {selector}")


def _first_results(tree: Element, rule: Rule, finish: Callable[[Any], Any]) -> list[Any]:
    """The results of the first selector that has any with text."""
    matched = False
    for selector in rule.selectors:
        results = []
        for match in select(tree, selector):
            matched, processed = True, run_chain(match, rule.steps)
            if processed is not None and (result := finish(processed)) is not None:
                results.append(result)
                if not rule.many:
                    break
        if results:
            return results
    selectors = " or ".join(rule.selectors)
    raise _Unusable(f"No text is in {selectors}" if matched else f"Nothing matches {selectors}")


def _as_root(value: Any) -> Element | None:
    if isinstance(value, Element):
        for name in HIDING_ATTRIBUTES:  # what the user selects is content, even if the page hides it
            value.attrib.pop(name, "")
        return value if value.find(".//img") is not None or text(value) else None
    root = etree.Element("div")
    for line in filter(str.strip, str(value).split("\n")):
        etree.SubElement(root, "p").text = storable(line)
    return root if len(root) else None


def _field(tree: Element, name: str, rule: Rule) -> Any:
    finish = _as_date if name == "published" else _as_line if name in METADATA_FIELDS else _as_value
    values = _first_results(tree, rule, finish)
    if name == "authors":
        return list(dict.fromkeys(values))
    return values if rule.many else values[0]


def _as_value(value: Any) -> Any:
    if isinstance(value, Element | str):
        return text(value) or None
    try:
        return json.loads(json.dumps(value, allow_nan=False), parse_int=_whole_number)
    except (TypeError, ValueError):
        raise _Unusable(f"A processor returned a {type(value).__name__} that JSON cannot hold.") from None


def _whole_number(digits: str) -> int | str:
    """Records hold integers of 64 bits."""
    return int(digits) if abs(int(digits)) < 2**63 else digits


def _as_line(value: Any) -> str | None:
    return " ".join((text(value) if isinstance(value, Element) else str(value)).split()) or None


def _as_date(value: Any) -> str | None:
    written = _as_line(value.get("datetime") or value if isinstance(value, Element) else value)
    if written is None:
        return None
    if day := parse_day(written):
        return day
    raise _Unusable(f"{written[:MAX_QUOTED_CHARS]!r} is not a date.")
