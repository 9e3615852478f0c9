"""The settings that the stages read, as one value that can be sent to a worker."""

from dataclasses import dataclass, field

from crawler.extraction.options import ExtractionOptions
from crawler.judging.options import JudgingOptions


@dataclass(frozen=True, slots=True)
class Options:
    extraction: ExtractionOptions = field(default_factory=ExtractionOptions)
    judging: JudgingOptions = field(default_factory=JudgingOptions)
