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


def analyse(tree: Element, url: str, options: ExtractionOptions, roots: list[Element] | None = None) -> Content:
    """Blocks with their scores, links and metadata. With `roots`, all that is under them is content, and no more."""
    declared = read_declared(tree, url)
    engine = "given" if roots else options.engine
    page = walk(roots or tree.findall("body")[:1] or [tree], strict=engine == "semantic", fold_menus=engine == "auto")
    content = Content(
        declared.base_url, page.blocks, page.links, frames=page.frames, figures=page.figures, engine=engine
    )
    title, headline = find_title(page.blocks, declared)
    if page.blocks:
        for block, score in zip(page.blocks, _scores(content, page, declared, headline, options), strict=True):
            block.score = score
        if engine == "auto":
            make_coherent(page, headline)
    content.metadata = gather_metadata(declared, title, Surroundings(tree, page, headline))
    return content


def _scores(
    content: Content, page: Walker, declared: Declared, headline: int | None, options: ExtractionOptions
) -> list[float]:
    if content.engine == "given":
        return [float(not block.hidden) for block in page.blocks]
    if content.engine == "semantic":
        kept = set(semantic_blocks(page))
        return [float(index in kept) for index in range(len(page.blocks))]
    if content.engine == "trafilatura":
        return trafilatura_votes(page.nodes[-1][4], content.base_url, page.blocks)

    from crawler.extraction.model.scoring import load_model  # NumPy is slow to import, and other engines do without

    scores, content.page_types = load_model(options.model).score(page, declared, headline)
    content.container = dominant_container(page, options)
    content.headline = headline
    return scores
