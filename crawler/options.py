"""The settings that the stages read, as one value that can be sent to a worker."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from crawler.errors import InputError
from crawler.extraction.options import Engine, ExtractionOptions
from crawler.judging.options import JudgingOptions
from crawler.recipes.rules import Recipe

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Group = TypeVar("Group", bound="DataclassInstance")
# Scrapy's settings, or a plain dict where Scrapy would take longer to import than the work takes.
Settings = Mapping[Any, Any]
EXPECTED = {bool: "true or false", int: "a whole number, 0 or more", float: "a number, 0 or more"}
TRUTHS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, slots=True)
class Options:
    """Its `repr` is the same from run to run: when it differs, known pages are extracted again."""

    extraction: ExtractionOptions = field(default_factory=ExtractionOptions)
    judging: JudgingOptions = field(default_factory=JudgingOptions)
    recipes: tuple[Recipe, ...] = ()

    @classmethod
    def from_settings(cls, settings: Settings) -> Options:
        from crawler.recipes.loading import PROJECT_RECIPES, load_recipes

        recipes = load_recipes(settings.get("WINNOW_RECIPES") or PROJECT_RECIPES)
        return cls(read_group(ExtractionOptions, settings), read_group(JudgingOptions, settings), recipes)

    def with_engine(self, engine: Engine | None) -> Options:
        return replace(self, extraction=replace(self.extraction, engine=engine)) if engine else self


def setting_name(field_name: str) -> str:
    return f"WINNOW_{field_name.upper()}"


def read_group(group: type[Group], settings: Settings) -> Group:
    """Fill a dataclass from the settings: the field `foo` from `WINNOW_FOO`."""
    types = get_type_hints(group)
    given = {each.name: settings.get(setting_name(each.name)) for each in fields(group)}
    values = {name: _read(setting_name(name), value, types[name]) for name, value in given.items() if value is not None}
    return group(**values)


def _read(name: str, value: Any, kind: Any) -> Any:
    if get_origin(kind) is tuple:
        parts = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(filter(None, (str(part).strip() for part in parts)))
    if get_origin(kind) is Literal:
        if (choice := str(value).lower()) not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")
        return choice
    if get_origin(kind) is dict:
        try:
            return dict(json.loads(value) if isinstance(value, str) else value)
        except (ValueError, TypeError):
            # The value is left out because it may hold cookies.
            raise InputError(f"{name} must be a JSON object") from None
    if kind not in EXPECTED:
        return str(value)
    try:
        if (number := TRUTHS[str(value).lower()] if kind is bool else kind(value)) >= 0:
            return number
    except (ValueError, TypeError, KeyError):
        pass
    raise InputError(f"{name} must be {EXPECTED[kind]}, not {value!r}")
