"""One page, ready for fitting."""

from dataclasses import dataclass

from crawler.extraction.model.features import Features
from crawler.extraction.model.outline import Array

NO_TYPE = -1


@dataclass(slots=True)
class Example:
    dataset: str
    name: str
    fold: int
    features: Features
    labels: Array  # the share of each block's words that are content
    sizes: Array  # words in each block
    checked: Array  # blocks that hold a passage which must, or must not, be kept
    trust: float
    page_type: int
