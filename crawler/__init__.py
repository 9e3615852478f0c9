"""Winnow's library: `extract` judges and extracts one page, with no network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crawler.version import VERSION as __version__

if TYPE_CHECKING:
    from crawler.options import Options
    from crawler.readabilipy import simple_json_from_html_string, simple_tree_from_html_string
    from crawler.stages import extract

__all__ = ["Options", "__version__", "extract", "simple_json_from_html_string", "simple_tree_from_html_string"]

# Imported on first use: settings and commands live in this package too, and need none of it.
_HOMES = {
    "Options": "options",
    "extract": "stages",
    "simple_json_from_html_string": "readabilipy",
    "simple_tree_from_html_string": "readabilipy",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'crawler' has no attribute {name!r}")
    return getattr(import_module(f"crawler.{_HOMES[name]}"), name)
