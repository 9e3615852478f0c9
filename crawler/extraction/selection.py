"""Which blocks are the main content, from their scores and the coverage guard."""

from crawler.extraction.content import Content, Extraction
from crawler.extraction.guard import widen
from crawler.extraction.options import ExtractionOptions


def kept_blocks(content: Content, options: ExtractionOptions) -> list[int]:
    """What `select` keeps, without the figures."""
    return widen(content, _scored(content, options), options)[0]


def select(content: Content, options: ExtractionOptions) -> tuple[list[int], Extraction]:
    kept, guard = widen(content, _scored(content, options), options)
    sizes = [len(block.text) for block in content.blocks]
    expected = [block.score * size for block, size in zip(content.blocks, sizes, strict=True)]
    found = sum(map(sizes.__getitem__, kept))
    if not found:
        return kept, Extraction(content.engine, 0.0, 0.0)
    # The F1 that the kept text would reach if the scores were exact chances.
    confidence = 2 * sum(map(expected.__getitem__, kept)) / (found + sum(expected))
    return kept, Extraction(content.engine, round(confidence, 3), round(found / sum(sizes), 3), guard)


def _scored(content: Content, options: ExtractionOptions) -> list[int]:
    least = options.keep_score
    return [index for index, block in enumerate(content.blocks) if block.score >= least]
