"""The links that matter: a page's repos, for the gates to judge, and its typed references."""

from typing import TYPE_CHECKING

from crawler.addresses.identifiers import identify
from crawler.addresses.trackers import unwrap
from crawler.document import Document, Reference, Repo
from crawler.extraction.inline import absolute
from crawler.judging.judgement import RepoLink
from crawler.options import Options

if TYPE_CHECKING:
    from crawler.reading import ParsedPage

MAX_REFERENCE_TEXT_CHARS = 200


def _repo(link: RepoLink, bulk: bool) -> Repo:
    repo = Repo(link.slug, name=link.name, description=link.description, section=link.section, place=link.place)
    if link.place == "passing" or (bulk and link.place in ("subject", "prose")):
        repo.verdict, repo.reason = "review", "incidental"
        repo.detail = "It is mentioned, but is not an entry." if bulk else "It is linked only in passing."
    return repo


def _identify(href: str, base_url: str, is_hub: bool) -> Reference | None:
    """Only on a hub of papers or models can a relative link be anything but a PDF or a DOI."""
    if href.startswith(("https://", "http://")):
        return identify(unwrap(href))
    if href.startswith("#") or not (is_hub or href.startswith("//") or ".pdf" in href.lower() or "/10." in href):
        return None
    return identify(absolute(href, base_url) or "")


def _references(document: Document, page: "ParsedPage") -> list[Reference]:
    kept, itself, target = set(document.kept), identify(page.url), page.judgement.target
    found = {target.id: target} if target else {}
    for link in page.content.links:
        if link.block in kept and (link.text or link.region == "body"):
            reference = _identify(link.href.strip(), page.content.base_url, is_hub=itself is not None)
            if reference and reference.id not in found and not (itself and reference.id == itself.id):
                reference.text = link.text[:MAX_REFERENCE_TEXT_CHARS]
                found[reference.id] = reference
    return list(found.values())


def collect_links(document: Document, page: "ParsedPage", options: Options) -> None:
    document.repos = [_repo(link, page.as_list) for link in page.judgement.repos]
    document.references = _references(document, page)
