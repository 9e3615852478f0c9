"""The repos that a post brings with it."""

from crawler.document import Document, Repo
from crawler.options import Options


def siblings(document: Document, options: Options | None = None) -> list[Repo]:
    """The accepted repos of a kept post, if they are few enough to be what it is about."""
    if document.refusal is not None or document.kind != "page" or document.archetype not in ("post", "announcement"):
        return []
    accepted = [repo for repo in document.repos if repo.verdict == "accepted"]
    return accepted if len(accepted) <= (options or Options()).judging.max_siblings else []
