"""Extraction's thresholds. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crawler.errors import InputError

Engine = Literal["auto", "semantic", "trafilatura"]
PARSER_MAX_NESTING = 2048  # libxml2 stops here


@dataclass(frozen=True, slots=True)
class ExtractionOptions:
    engine: Engine = "auto"
    model: str = ""  # a file that `python -m training` wrote; empty for the packaged model
    keep_score: float = 0.5
    second_opinion_below: float = 0.6

    max_nesting: int = PARSER_MAX_NESTING
    max_elements: int = 1_000_000
    max_links: int = 200_000

    guard: bool = True
    guard_min_body_chars: int = 20_000
    guard_max_kept_share: float = 0.10
    guard_dominant_share: float = 0.90
    guard_min_gain: float = 3.0
    guard_min_paragraphs: int = 5

    def __post_init__(self) -> None:
        if self.model and not (Path(self.model).is_file() and self.model.endswith(".npz")):
            raise InputError(f"WINNOW_MODEL must be an .npz file that python -m training wrote, not {self.model!r}")
        if self.max_nesting > PARSER_MAX_NESTING:
            raise InputError(f"WINNOW_MAX_NESTING cannot be over {PARSER_MAX_NESTING}, where the parser stops")
