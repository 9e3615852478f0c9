"""The settings that the stages read, as one value that can be sent to a worker."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from crawler.errors import InputError
from crawler.extraction.options import ExtractionOptions
from crawler.judging.options import JudgingOptions

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

Group = TypeVar("Group", bound=Any)
EXPECTED = {bool: "true or false", int: "a whole number, 0 or more", float: "a number, 0 or more"}


@dataclass(frozen=True, slots=True)
class Options:
    """Its `repr` is the same from run to run: when it differs, known pages are extracted again."""

    extraction: ExtractionOptions = field(default_factory=ExtractionOptions)
    judging: JudgingOptions = field(default_factory=JudgingOptions)

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Options:
        return cls(read_group(ExtractionOptions, settings), read_group(JudgingOptions, settings))


def setting_name(field_name: str) -> str:
    return f"WINNOW_{field_name.upper()}"


def read_group(group: type[Group], settings: BaseSettings) -> Group:
    """Fill a dataclass from the settings: the field `foo` from `WINNOW_FOO`."""
    types = get_type_hints(group)
    given = [each.name for each in fields(group) if settings.get(setting_name(each.name)) is not None]
    return group(**{name: _read(settings, setting_name(name), types[name]) for name in given})


def _read(settings: BaseSettings, name: str, kind: Any) -> Any:
    if get_origin(kind) is tuple:
        return tuple(part.strip() for part in settings.getlist(name) if part.strip())
    if get_origin(kind) is Literal:
        if (choice := str(settings[name]).lower()) not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {settings[name]!r}")
        return choice
    if get_origin(kind) is dict:
        try:
            return settings.getdict(name)
        except (ValueError, TypeError):
            # The value is left out because it may hold cookies.
            raise InputError(f"{name} must be a JSON object") from None
    if kind not in EXPECTED:
        return str(settings[name])
    try:
        value = {bool: settings.getbool, int: settings.getint, float: settings.getfloat}[kind](name)
        if value >= 0:
            return value
    except (ValueError, TypeError):
        pass
    raise InputError(f"{name} must be {EXPECTED[kind]}, not {settings[name]!r}")
