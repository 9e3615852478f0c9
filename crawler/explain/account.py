"""The facts of one page's outcome, in sentences. Both views show these."""

from dataclasses import dataclass
from typing import Any

from crawler.extraction.content import Block
from crawler.items import Candidate
from crawler.options import Options
from crawler.reading import ParsedPage
from crawler.refusals import Entry

REGIONS = {"nav": "navigation", "header": "a header", "footer": "a footer", "aside": "a sidebar", "form": "a form"}
DOUBT_MARGIN = 0.2  # a score this close to the threshold could have gone either way
MOSTLY_LINKS = 0.6


@dataclass(slots=True)
class Decision:
    block: Block
    kept: bool
    why: str
    is_close: bool = False


@dataclass(slots=True)
class Account:
    url: str
    sections: dict[str, list[str]]
    decisions: list[Decision]
    is_scored: bool = False  # scores are chances, not just yes or no


def account_of(candidate: Candidate, options: Options) -> Account:
    document, page = candidate.document, candidate.page
    sections = {"Outcome": _outcome(candidate)}
    if page is None or page.failure:
        entries = _entries(document.refusal.entries) if document.refusal else []
        return Account(document.url, sections | {"Entries": entries} if entries else sections, [])
    metadata = {"title": document.title, "authors": ", ".join(document.authors), "published": document.published}
    metadata |= {"language": document.language, **document.fields}
    sections |= {
        "Archetype": [page.judgement.archetype, *page.judgement.evidence],
        "Metadata": [f"{name}: {'unknown' if value in (None, '') else value}" for name, value in metadata.items()],
        "Extraction": _extraction(candidate, page),
        "Recipe": _recipe(page, options),
        "Guard": _guard(candidate, page, options),
        "Repos": [
            f"{repo.slug}: {repo.verdict}{f' ({repo.reason})' if repo.reason else ''}. "
            + (repo.detail or f"Its place is {repo.place}.")
            for repo in document.repos
        ],
        "References": [f"{reference.kind}: {reference.url}" for reference in document.references],
        "Entries": _entries(page.judgement.entries),
    }
    kept = set(document.kept)
    engine = document.extraction.engine if document.extraction else "none"
    is_scored = any(0 < block.score < 1 for block in page.content.blocks)
    threshold = options.extraction.keep_score
    decisions = [
        Decision(
            block,
            index in kept,
            _why(block, index in kept, engine, threshold, _guard_figures(candidate) is not None),
            is_scored and abs(block.score - threshold) < DOUBT_MARGIN,
        )
        for index, block in enumerate(page.content.blocks)
    ]
    return Account(document.url, {name: lines for name, lines in sections.items() if lines}, decisions, is_scored)


def _outcome(candidate: Candidate) -> list[str]:
    if refusal := candidate.document.refusal:
        is_judged = candidate.status == 200 and refusal.reason == candidate.document.archetype
        remedy = ['If that is wrong, a recipe with archetype = "post" keeps it.'] if is_judged else []
        return [f"refused as {refusal.reason}", refusal.detail, refusal.hint, *remedy]
    return [f"kept as a {candidate.document.kind} record"]


def _entries(entries: list[Entry]) -> list[str]:
    return [f"{entry.number}. {entry.title} {entry.url}" for entry in entries]


def _extraction(candidate: Candidate, page: ParsedPage) -> list[str]:
    document = candidate.document
    if not (extraction := document.extraction):
        return []
    return [
        f"engine {extraction.engine}, confidence {extraction.confidence:.2f}",
        f"kept {len(document.kept):,} of {len(page.content.blocks):,} blocks: {len(document.text):,} characters, "
        f"{extraction.kept_share:.0%} of the page's text",
    ]


def _recipe(page: ParsedPage, options: Options) -> list[str]:
    if not (recipe := page.recipe):
        unknown = " The page's address is unknown; give it with --url." if page.url.startswith("file:") else ""
        return [f"None of the {len(options.recipes)} matches.{unknown}"] if options.recipes else []
    applied = f"{recipe.name}: applied {', '.join(recipe.applied) or 'nothing'}"
    return [applied, *(f"{each['key']} fell back: {each['detail']}" for each in recipe.fallbacks)]


def _guard_figures(candidate: Candidate) -> dict[str, Any] | None:
    extraction = candidate.document.extraction
    return extraction.guard if extraction else None


def _guard(candidate: Candidate, page: ParsedPage, options: Options) -> list[str]:
    if figures := _guard_figures(candidate):
        return ["stepped in", *(f"{name.replace('_', ' ')}: {value}" for name, value in figures.items())]
    limits, content = options.extraction, page.content
    if not limits.guard:
        return ["switched off"]
    if (
        limits.engine != "auto"
        or content.engine == "given"
        or (page.recipe and page.recipe.engine not in (None, "auto"))
    ):
        return ["does not apply, as the content or the engine was given"]
    body = sum(len(block.text) for block in content.blocks if not block.hidden)
    kept = sum(len(content.blocks[index].text) for index in candidate.document.kept)
    lines = [
        "did not step in",
        f"the body has {body:,} characters (it needs {limits.guard_min_body_chars:,}) "
        f"and {kept / max(body, 1):.0%} was kept (it needs under {limits.guard_max_kept_share:.0%})",
    ]
    if container := content.container:
        lines.append(f"the dominant container is {container.label}, with {container.share:.0%} of the body")
    return lines


def _why(block: Block, is_kept: bool, engine: str, threshold: float, guarded: bool) -> str:
    if is_kept:
        if guarded and block.score < threshold:
            return "added by the guard"
        return {"recipe": "selected by the recipe", "given": "the whole file is content"}.get(engine, "main content")
    if block.hidden:
        return "hidden"
    if block.region in REGIONS:
        return f"in {REGIONS[block.region]}"
    if engine == "semantic":
        return "outside the main element, or a control"
    if block.link_chars > MOSTLY_LINKS * len(block.text):
        return "mostly links"
    return "scored low" if engine.startswith("auto") else f"left out by {engine}"
