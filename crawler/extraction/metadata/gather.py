"""Puts a page's metadata together, once its blocks have their scores."""

import re

from crawler.extraction.content import Metadata
from crawler.extraction.metadata.authors import find_authors
from crawler.extraction.metadata.byline import Surroundings
from crawler.extraction.metadata.dates import find_date
from crawler.extraction.metadata.declared import Declared, clean, works
from crawler.extraction.metadata.title import site_name

_LANGUAGE_TAG = re.compile(r"([a-zA-Z]{2,3})((?:[-_][a-zA-Z0-9]{2,8})*)(?![\w-])")


def gather_metadata(declared: Declared, title: str | None, near: Surroundings) -> Metadata:
    language, meta = _language(declared, near), declared.meta
    return Metadata(
        title,
        find_authors(declared, near),
        find_date(declared, near, language),
        language,
        clean(meta.get("description") or meta.get("og:description")) or None,
        site_name(declared),
        declared.canonical,
        meta,
        declared.json_ld,
    )


def _language(declared: Declared, near: Surroundings) -> str | None:
    """A BCP 47 tag, as declared."""
    claims = [near.tree.get("lang"), near.tree.get("xml:lang")]
    claims += map(declared.meta.get, ("content-language", "og:locale", "dc.language", "citation_language"))
    claims += (clean(item.get("inLanguage")) for item in works(declared))
    for claim in claims:
        if found := _LANGUAGE_TAG.match((claim or "").strip()):
            rest = found[2].replace("_", "-")
            return found[1].lower() + (rest.upper() if len(rest) == 3 else rest)
    return None
