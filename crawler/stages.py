"""The steps from a parsed page to a document. Each item pipeline runs one; `extract` runs them all."""

from collections.abc import Callable

from crawler.addresses.identifiers import identify
from crawler.document import Document
from crawler.extraction.assembly import assemble
from crawler.extraction.selection import select
from crawler.fetched import Fetched
from crawler.judging.gates import gate_link_position, gate_owner_diversity, gate_self_promotion
from crawler.judging.links import collect_links
from crawler.judging.policy import refuse
from crawler.options import Options
from crawler.reading import ParsedPage, read
from crawler.recipes.rules import METADATA_FIELDS

Stage = Callable[[Document, ParsedPage, Options], None]


def begin(page: ParsedPage) -> Document:
    """The document before any stage: metadata only."""
    metadata, identity = page.content.metadata, identify(page.url)
    return Document(
        page.url,
        kind=identity.kind if identity and identity.kind in ("paper", "model", "dataset") else "page",
        title=metadata.title,
        authors=metadata.authors,
        published=metadata.published,
        language=metadata.language,
        archetype=page.judgement.archetype,
        refusal=page.failure,
        kept=list(range(len(page.content.blocks))),
    )


def strip(document: Document, page: ParsedPage, options: Options) -> None:
    recipe = page.recipe
    options = options.with_engine(recipe.engine if recipe else None)
    document.kept, document.extraction = select(page.content, options.extraction)
    document.text, document.markdown = assemble(page.content, document.kept)
    if recipe:
        document.extraction.recipe = recipe.note()
        if "content" in recipe.applied:
            document.extraction.engine = "recipe"


def post_process(document: Document, page: ParsedPage, options: Options) -> None:
    """Put a recipe's named fields on the document. Metadata that it did not find stays as the engine found it."""
    for name, value in page.recipe.values.items() if page.recipe else ():
        if name not in METADATA_FIELDS:
            document.fields[name] = value
        elif value:
            setattr(document, name, value)


STAGES: tuple[Stage, ...] = (
    strip,
    refuse,
    collect_links,
    gate_link_position,
    gate_self_promotion,
    gate_owner_diversity,
    post_process,
)


def run_stages(page: ParsedPage, options: Options) -> Document:
    document = begin(page)
    for stage in STAGES:
        stage(document, page, options)
    return document


def extract(html: bytes | str, url: str | None = None, options: Options | None = None) -> Document:
    """Extract and judge one page, with no network. `refusal` is None if a crawl would keep it."""
    options = options or Options()
    return run_stages(read(Fetched(url or "", html), options), options)
