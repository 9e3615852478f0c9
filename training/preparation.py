"""From a corpus's pages to every example that fitting sees."""

from benchmarks.corpus import Page
from crawler.extraction.model.outline import Array
from crawler.extraction.model.tokens import Vocabulary
from training.data import Example
from training.examples import Reading, decoded, example_of, labels_for, read_html
from training.variants import variants_of

Labelled = tuple[Page, Reading, tuple[Array, Array]]


def labelled_readings(pages: list[Page]) -> list[Labelled]:
    readings = []
    for page in pages:
        reading = read_html(decoded(page), page.url)
        if reading.walked.blocks:
            readings.append((page, reading, labels_for(page, reading)))
    return readings


def examples_of(readings: list[Labelled], vocabularies: list[Vocabulary], folds: int) -> list[Example]:
    examples = []
    for page, reading, labelled in readings:
        example = example_of(page, page.fold(folds), reading, labelled, vocabularies)
        examples += [example, *variants_of(reading, example, vocabularies)]
    return examples
