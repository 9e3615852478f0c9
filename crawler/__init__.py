"""Winnow's library: `extract` judges and extracts one page, with no network."""

from crawler.stages import extract
from crawler.version import VERSION as __version__

__all__ = ["__version__", "extract"]
