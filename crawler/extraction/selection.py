"""Which blocks are the main content, from their scores and the coverage guard."""

from crawler.extraction.content import Content, Extraction
from crawler.extraction.guard import widen
from crawler.extraction.options import ExtractionOptions

GUARD_CONFIDENCE = 0.5  # at most this, once the guard has overruled the scores


def kept_blocks(content: Content, options: ExtractionOptions) -> list[int]:
    """What `select` keeps, without the figures."""
    return widen(content, _scored(content, options), options)[0]


def select(content: Content, options: ExtractionOptions) -> tuple[list[int], Extraction]:
    kept, guard = widen(content, _scored(content, options), options)
    sizes = [len(block.text) for block in content.blocks]
    found = sum(map(sizes.__getitem__, kept))
    confidence = min(content.confidence, GUARD_CONFIDENCE if guard else 1.0) if found else 0.0
    return kept, Extraction(content.engine, round(confidence, 3), round(found / (sum(sizes) or 1), 3), guard)


def _scored(content: Content, options: ExtractionOptions) -> list[int]:
    least = options.keep_score
    return [index for index, block in enumerate(content.blocks) if block.score >= least]
