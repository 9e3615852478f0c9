"""Extraction's thresholds. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass
from typing import Literal

Engine = Literal["auto", "semantic", "trafilatura"]


@dataclass(frozen=True, slots=True)
class ExtractionOptions:
    engine: Engine = "auto"
    model: str = ""  # a file that `python -m training` wrote; empty for the packaged model
    keep_score: float = 0.5
    second_opinion_below: float = 0.5

    max_nesting: int = 2048
    max_elements: int = 1_000_000
    max_links: int = 200_000

    guard: bool = True
    guard_min_body_chars: int = 20_000
    guard_max_kept_share: float = 0.10
    guard_dominant_share: float = 0.90
    guard_min_gain: float = 3.0
    guard_min_paragraphs: int = 5
