"""From archetype to outcome: keep the page, or say why not."""

from typing import TYPE_CHECKING

from crawler.document import Document
from crawler.judging.judgement import REFUSED_ARCHETYPES, Judgement
from crawler.options import Options
from crawler.refusals import Refusal

if TYPE_CHECKING:
    from crawler.reading import ParsedPage

# The awesome spider was asked for entries: that a page is an index or has little text is beside the point.
_SIMPLY_NO_LIST = ("index", "thin", "media")


def _because(judgement: Judgement) -> str:
    return " ".join(judgement.evidence) or f"Its archetype is {judgement.archetype}."


def _as_its_archetype(judgement: Judgement) -> Refusal:
    entries = judgement.entries if judgement.archetype == "digest" else []
    refusal = Refusal(judgement.archetype, _because(judgement), entries=entries)
    if judgement.archetype == "digest" and not entries:
        refusal.hint = "To keep it as one record, add digest to WINNOW_KEEP_ARCHETYPES."
    elif judgement.archetype == "index" and judgement.substack:
        refusal.hint = "Use the substack spider to capture its posts."
    return refusal


def _list_refusal(judgement: Judgement) -> Refusal | None:
    if judgement.archetype == "list":
        if any(link.place == "entry" for link in judgement.repos):
            return None
        return Refusal("not_a_list", f"None of its entries is a GitHub repo. {_because(judgement)}")
    if judgement.archetype in REFUSED_ARCHETYPES and judgement.archetype not in _SIMPLY_NO_LIST:
        return _as_its_archetype(judgement)
    return Refusal("not_a_list", f"Its archetype is {judgement.archetype}. {' '.join(judgement.evidence)}".strip())


def _page_refusal(document: Document, judgement: Judgement, keep: tuple[str, ...]) -> Refusal | None:
    if judgement.archetype in keep:
        # With the strip stage off, no text has been assembled yet.
        is_empty = document.extraction is not None and not document.text.strip()
        return Refusal("thin", "No text was found in it.") if is_empty else None
    if judgement.archetype in REFUSED_ARCHETYPES:
        return _as_its_archetype(judgement)
    return Refusal("excluded_archetype", f"Its archetype is {judgement.archetype}; kept are {', '.join(keep)}.")


def refuse(document: Document, page: "ParsedPage", options: Options) -> None:
    if document.refusal is not None:
        return
    if page.as_list:
        document.refusal = _list_refusal(page.judgement)
    else:
        document.refusal = _page_refusal(document, page.judgement, options.judging.keep_archetypes)
