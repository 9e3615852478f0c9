"""Extraction's thresholds. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass
from typing import Literal

Engine = Literal["auto", "semantic", "trafilatura"]


@dataclass(frozen=True, slots=True)
class ExtractionOptions:
    engine: Engine = "auto"
