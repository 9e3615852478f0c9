"""Reading a recipes file. Every mistake is found here, before a page is fetched, and named by file and key."""

import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import resources
from pathlib import Path
from typing import Any, get_args
from urllib.parse import unquote

from crawler.errors import InputError
from crawler.extraction.options import Engine
from crawler.inputs.files import read_text
from crawler.judging.judgement import ARCHETYPES
from crawler.recipes.chains import NEED_AN_ELEMENT, checked_step
from crawler.recipes.rules import METADATA_FIELDS, Recipe, Rule, Step
from crawler.recipes.selectors import compiled

PROJECT_RECIPES = "crawler:recipes.toml"
RECIPE_KEYS = ("name", "host", "path", "content", "remove", "fields", "engine", "archetype")
RULE_KEYS = ("select", "processors", "many")


class _Wrong(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def load_recipes(source: str | Path = PROJECT_RECIPES) -> tuple[Recipe, ...]:
    """From a path, or from `package:file.toml`, which also works inside a zipped egg."""
    try:
        document = tomllib.loads(_read(str(source)).replace("\r\n", "\n").replace("\r", "\n"))
        _only(document, ("recipe",))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source}: not valid TOML: {error}") from None
    except _Wrong as wrong:
        raise InputError(f"{source}: {wrong.key}: {wrong}. Each recipe starts with a line [[recipe]]") from None
    tables = document.get("recipe", [])
    recipes = []
    for number, table in enumerate(_listed(tables), 1):
        try:
            recipes.append(_recipe(table))
        except _Wrong as wrong:
            raise InputError(f"{source}: recipe {number}: {wrong.key}: {wrong}") from None
    return tuple(recipes)


def _read(source: str) -> str:
    package, _, name = source.partition(":")
    path = Path(source).expanduser()
    # One letter before a colon is a Windows drive.
    if name and len(package) > 1 and all(map(str.isidentifier, package.split("."))) and not path.exists():
        try:
            return resources.files(package).joinpath(name).read_text(encoding="utf-8-sig")
        except (OSError, ImportError, UnicodeError) as error:
            raise InputError(f"cannot read {source}: {error}") from None
    # A user's processors may lie beside the file. Workers inherit the path.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    return read_text(source)


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise _Wrong(f"{key}.{error.key}" if isinstance(error, _Wrong) else key, str(error)) from None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _only(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            close = get_close_matches(key.lower(), known, 1)
            raise _Wrong(key, f"unknown key; did you mean {close[0]}?" if close else f"use one of {', '.join(known)}")


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"must be a table, not {value!r}")
    return value


def _strings(value: Any) -> tuple[str, ...]:
    if not all(isinstance(each, str) and each.strip() for each in _listed(value)):
        raise ValueError(f"must be text or a list of texts, not {value!r}")
    return tuple(each.strip() for each in _listed(value))


def _recipe(table: Any) -> Recipe:
    with _under("recipe"):
        _table(table)
    _only(table, RECIPE_KEYS)
    with _under("host"):
        if not table.get("host"):
            raise ValueError('is missing; give one such as "example.com", or "*" for every page')
        hosts = tuple(map(_host, _strings(table["host"])))
    with _under("path"):
        paths = tuple(map(_path, _strings(table.get("path", []))))
    with _under("content"):
        content = _content(table["content"]) if "content" in table else None
    with _under("remove"):
        remove = _of_elements(_selectors(table.get("remove", [])))
    with _under("fields"):
        fields = dict(_field(name, rule) for name, rule in _table(table.get("fields", {})).items())
    name = str(table.get("name") or hosts[0] + "".join(paths[:1]))
    engine, archetype = _choice(table, "engine", get_args(Engine)), _choice(table, "archetype", ARCHETYPES)
    return Recipe(name, hosts, paths, content, remove, fields, engine, archetype)


def _host(written: str) -> str:
    host, _, path = written.lower().split("://")[-1].partition("/")
    if path or not host or len(host.replace(",", " ").split()) > 1:
        raise ValueError(f"{written!r} is not one host; give a path under the key path, and several hosts as a list")
    return host.removeprefix("www.").encode("idna").decode()


def _path(written: str) -> str:
    if "://" in written or "?" in written or written.startswith("^"):
        raise ValueError(f'{written!r} is not a path such as "/blog/" or "/blog/*/notes"')
    return unquote(written if written.startswith(("/", "*")) else f"/{written}")


def _choice(table: dict[str, Any], key: str, choices: tuple[str, ...]) -> Any:
    if key in table and str(table[key]).strip().lower() not in choices:
        raise _Wrong(key, f"must be one of {', '.join(choices)}, not {table[key]!r}")
    return table[key].strip().lower() if key in table else None


def _selectors(value: Any) -> tuple[str, ...]:
    selectors = _strings(value)
    for selector in selectors:
        compiled(selector)
    return selectors


def _of_elements(selectors: tuple[str, ...]) -> tuple[str, ...]:
    for selector in selectors:
        if "::" in selector and compiled(selector).path.rpartition("/")[2].startswith(("@", "text()")):
            raise ValueError(f"{selector!r} selects text or an attribute, and elements are needed here")
    return selectors


def _content(value: Any) -> Rule:
    rule = _rule(value, many=True)
    _of_elements(rule.selectors)
    return rule


def _field(name: str, value: Any) -> tuple[str, Rule]:
    with _under(name):
        rule = _rule(value, many=name == "authors")
        if rule.many and name in METADATA_FIELDS and name != "authors":
            raise _Wrong("many", f"a record has one {name}")
    return name, rule


def _rule(value: Any, many: bool) -> Rule:
    if not isinstance(value, dict):
        if not (selectors := _selectors(value)):
            raise ValueError("needs a selector")
        return Rule(selectors, many=many)
    _only(value, RULE_KEYS)
    with _under("select"):
        selectors = _rule(value.get("select", []), many).selectors
    if not isinstance(value.get("many", many), bool):
        raise _Wrong("many", f"must be true or false, not {value['many']!r}")
    steps: list[Step] = []
    for number, written in enumerate(_listed(value.get("processors", [])), 1):
        with _under(f"processors[{number}]"):
            steps.append(_step(written, steps))
    return Rule(selectors, tuple(steps), value.get("many", many))


def _step(written: Any, before: list[Step]) -> Step:
    arguments = dict(written) if isinstance(written, dict) else {"name": written}
    name = arguments.pop("name", None)
    if not isinstance(name, str):
        raise ValueError('must be a name, or a table such as { name = "remove", selector = ".ad" }')
    if name in NEED_AN_ELEMENT and any(step.name == "text" for step in before):
        raise ValueError(f"{name} needs an element, so it cannot follow text")
    return checked_step(name, arguments)
