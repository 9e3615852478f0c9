"""Which blocks are the main content, from their scores and the coverage guard."""

from crawler.extraction.content import Content, Extraction
from crawler.extraction.guard import widen
from crawler.extraction.options import ExtractionOptions

GUARD_CONFIDENCE = 0.5  # at most this, once the guard has overruled the scores


def select(content: Content, options: ExtractionOptions) -> tuple[list[int], Extraction]:
    blocks = content.blocks
    kept = [index for index, block in enumerate(blocks) if block.score >= options.keep_score]
    confidence = _expected_f1(content, kept)
    kept, guard = widen(content, kept, options)
    if guard:
        confidence = min(confidence, GUARD_CONFIDENCE)
    total = sum(len(block.text) for block in blocks)
    share = sum(len(blocks[index].text) for index in kept) / total if total else 0.0
    return kept, Extraction(content.engine, round(confidence, 3), round(share, 3), guard)


def _expected_f1(content: Content, kept: list[int]) -> float:
    """How well the kept text would match the true content if the scores were exact chances."""
    chosen = [content.blocks[index] for index in kept]
    found = sum(len(block.text) for block in chosen)
    expected = sum(block.score * len(block.text) for block in content.blocks)
    return 2 * sum(block.score * len(block.text) for block in chosen) / (found + expected) if found else 0.0
