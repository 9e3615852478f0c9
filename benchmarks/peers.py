"""Winnow and its peers behind one call, each asked for what a record needs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from crawler import extract
from crawler.options import Options

SHORTEST_KEPT = 100  # characters: how tools that cannot judge a page are usually filtered


@dataclass(slots=True)
class Output:
    text: str = ""
    markdown: str = ""
    title: str | None = None
    author: str | None = None
    published: str | None = None
    kept: bool = False
    verdicts: dict[str, str] = field(default_factory=dict)  # by lower-case repo slug


def run_winnow(html: bytes, url: str, options: Options | None = None) -> Output:
    found = extract(html, url, options)
    verdicts = {repo.slug.lower(): str(repo.verdict) for repo in found.repos}
    authors = "; ".join(found.authors)
    return Output(found.text, found.markdown, found.title, authors, found.published, found.refusal is None, verdicts)


def run_trafilatura(html: bytes, url: str) -> Output:
    """Without Markdown, which would cost it a second extraction."""
    import trafilatura
    from trafilatura.xml import xmltotxt

    found = trafilatura.bare_extraction(html, url=url, with_metadata=True, include_comments=False)
    if found is None or isinstance(found, dict):
        return Output()
    text = xmltotxt(found.body, False)
    return Output(text, "", found.title, found.author, found.date, len(text) >= SHORTEST_KEPT)


def run_rs_trafilatura(html: bytes, url: str) -> Output:
    import rs_trafilatura

    found = rs_trafilatura.extract_bytes(html, url=url, output_markdown=True)
    kept = len(found.main_content) >= SHORTEST_KEPT and found.page_type not in ("listing", "collection", "category")
    return Output(found.main_content, found.content_markdown or "", found.title, found.author, found.date, kept)


PEERS: dict[str, Callable[[bytes, str], Output]] = {
    "trafilatura": run_trafilatura,
    "rs-trafilatura": run_rs_trafilatura,
}
