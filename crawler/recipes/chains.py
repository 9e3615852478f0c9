"""Finding processors by name, checking their arguments, and running a chain of them."""

import hashlib
import inspect
import pkgutil
import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any

from lxml import etree

from crawler.extraction.parsing import Element
from crawler.recipes import processors
from crawler.recipes.rules import Step

SHIPPED: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (processors.remove, processors.unwrap, processors.text, processors.replace)
}
NEED_AN_ELEMENT = ("remove", "unwrap")


class ProcessorFailed(Exception):
    pass


@cache
def _processor(name: str) -> Callable[..., Any]:
    if name in SHIPPED:
        return SHIPPED[name]
    if "." not in name and ":" not in name:
        raise ValueError(f"{name!r} is not one of {', '.join(SHIPPED)}, nor an import path such as module.function")
    try:
        found: Callable[..., Any] = pkgutil.resolve_name(name)
    except Exception as error:  # importing runs the user's code
        raise ValueError(f"cannot import {name}: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise ValueError(f"{name} is not a function")
    return found


def checked_step(name: str, arguments: dict[str, Any]) -> Step:
    """Raises ValueError if the processor cannot be called so."""
    function = _processor(name)
    try:
        with suppress(ValueError):  # some built-in functions have no signature
            inspect.signature(function).bind(None, **arguments)
    except TypeError as error:
        known = list(inspect.signature(function).parameters)[1:]
        raise ValueError(f"{name}: {error}; it takes {', '.join(known) or 'no arguments'}") from None
    if name not in SHIPPED:
        return Step(name, arguments, _version(function))
    sample = etree.Element("p")
    sample.text = "sample"
    try:
        function(sample, **arguments)
    except (re.error, TypeError, AttributeError, IndexError) as error:
        raise ValueError(f"{name}: wrong argument in {arguments}: {error}") from None
    return Step(name, arguments)


def _version(function: Callable[..., Any]) -> str:
    try:
        source = inspect.getsource(inspect.getmodule(function) or function)
    except (OSError, TypeError):
        return ""
    return hashlib.sha256(source.encode()).hexdigest()[:12]


def run_chain(value: Element | str, steps: tuple[Step, ...]) -> Any:
    """Works on a copy, so the page stays as it was. A processor that returns None drops the match."""
    result: Any = deepcopy(value) if steps else value
    if steps and isinstance(result, Element):
        result.tail = None
    for step in steps:
        try:
            result = _processor(step.name)(result, **step.arguments)
        except Exception as error:  # a user's processor can fail in any way, and must cost only its field
            raise ProcessorFailed(f"The processor {step.name} failed: {type(error).__name__}: {error}") from error
        if result is None:
            break
    return result
