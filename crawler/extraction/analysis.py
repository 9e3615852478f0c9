"""Everything that extraction needs the tree for."""

from crawler.extraction.coherence import make_coherent
from crawler.extraction.content import Content
from crawler.extraction.guard import dominant_container
from crawler.extraction.metadata.byline import Surroundings
from crawler.extraction.metadata.declared import Declared, read_declared
from crawler.extraction.metadata.gather import gather_metadata
from crawler.extraction.metadata.title import find_title
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import Element
from crawler.extraction.second_opinion import trafilatura_votes
from crawler.extraction.semantic import semantic_blocks
from crawler.extraction.walk import Walker, walk

ARTICLE_CHANCE = 0.5
PARAGRAPH_CHARS, MIN_PARAGRAPHS = 150, 3
MAX_SECOND_OPINION_BLOCKS = 1500  # trafilatura's cost grows faster than the page
VOTE_WEIGHT = 0.35  # trafilatura settles what the model doubts, and overrules nothing that it is sure of


def analyse(tree: Element, url: str, options: ExtractionOptions, roots: list[Element] | None = None) -> Content:
    """Blocks with their scores, links and metadata. With `roots`, all that is under them is content, and no more."""
    declared = read_declared(tree, url)
    engine = "given" if roots else options.engine
    page = walk(roots or tree.findall("body")[:1] or [tree], strict=engine == "semantic", fold_menus=engine == "auto")
    content = Content(
        declared.base_url, page.blocks, page.links, frames=page.frames, figures=page.figures, engine=engine
    )
    title, headline = find_title(page, declared)
    if page.blocks and engine == "auto":
        _score_by_model(content, page, declared, headline, options)
    elif page.blocks:
        _set_scores(page, _plain_scores(engine, page, tree, url))
    content.metadata = gather_metadata(declared, title, Surroundings(tree, page, headline))
    return content


def _set_scores(page: Walker, scores: list[float]) -> None:
    for block, score in zip(page.blocks, scores, strict=True):
        block.score = score


def _plain_scores(engine: str, page: Walker, tree: Element, url: str) -> list[float]:
    if engine == "trafilatura":
        return trafilatura_votes(tree, url, page.blocks)
    if engine == "semantic":
        kept = set(semantic_blocks(page))
        return [float(index in kept) for index in range(len(page.blocks))]
    # What hides a root hides nothing from the user who chose it.
    all_hidden = all(block.hidden for block in page.blocks)
    return [float(all_hidden or not block.hidden) for block in page.blocks]


def _suits_trafilatura(content: Content) -> bool:
    """It knows articles only, and costs as much as five pages do."""
    paragraphs = sum(len(block.text) - block.link_chars >= PARAGRAPH_CHARS for block in content.blocks)
    is_article = content.page_types["article"] > ARTICLE_CHANCE and paragraphs >= MIN_PARAGRAPHS
    return is_article and len(content.blocks) <= MAX_SECOND_OPINION_BLOCKS


def _score_by_model(
    content: Content, page: Walker, declared: Declared, headline: int | None, options: ExtractionOptions
) -> None:
    from crawler.extraction.model.scoring import load_model  # NumPy is slow to import, and other engines do without

    scores, content.page_types, content.confidence = load_model(options.model).score(page, declared, headline)
    if content.confidence < options.second_opinion_below and _suits_trafilatura(content):
        votes = trafilatura_votes(page.nodes[-1][4], content.base_url, page.blocks)
        scores = [score + VOTE_WEIGHT * (vote - score) for score, vote in zip(scores, votes, strict=True)]
        content.engine = "auto+trafilatura"
    _set_scores(page, scores)
    make_coherent(page, headline)
    content.container, content.headline = dominant_container(page, options), headline
