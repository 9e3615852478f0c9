"""Pages as the network's inputs, with a label and a weight for each block."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from w3lib.encoding import html_to_unicode

from benchmarks.corpus import Page
from crawler.addresses.sites import site_name
from crawler.extraction.alignment import coverage, words
from crawler.extraction.metadata.declared import Declared, read_declared
from crawler.extraction.metadata.title import find_title
from crawler.extraction.model import tokens
from crawler.extraction.model.features import features_of, page_rows
from crawler.extraction.model.network import PAGE_TYPES
from crawler.extraction.model.outline import Array, outline_of
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html
from crawler.extraction.second_opinion import trafilatura_text
from crawler.extraction.walk import Walker, walk
from training.data import NO_TYPE, Example

MIN_SITES = 8  # a token seen on fewer sites could only be learnt by heart
GUESSED_TRUST = 0.35  # of labels that trafilatura gave, beside a set's own


@dataclass(slots=True)
class Reading:
    walked: Walker
    declared: Declared
    headline: int | None


def decoded(page: Page) -> str:
    return html_to_unicode(None, page.html())[1]


def read_html(html: str, url: str) -> Reading:
    tree = parse_html(html, ExtractionOptions())
    walked, declared = walk(tree.findall("body")[:1]), read_declared(tree, url)
    return Reading(walked, declared, find_title(walked, declared)[1])


def vocabularies_of(readings: Iterable[tuple[str, Reading]]) -> list[tokens.Vocabulary]:
    """Those of names and of words, from pages with their addresses."""
    names: set[tuple[str, int]] = set()
    words: set[tuple[str, int]] = set()
    for url, reading in readings:
        site = site_name(url)
        name_rows, _, openings = page_rows(reading.walked, reading.declared, outline_of(reading.walked))
        names.update(zip(repeat(site), name_rows.keys[:-1].tolist()))
        words.update(zip(repeat(site), openings.keys[:-1].tolist()))

    def common(seen: set[tuple[str, int]], least: int) -> tokens.Vocabulary:
        sites = Counter(key for _, key in seen)
        keys = sorted((key for key in sites if sites[key] >= least), key=lambda key: (-sites[key], key))
        return tokens.Vocabulary(np.array([tokens.NOTHING, tokens.UNKNOWN, *keys], np.uint64))

    return [common(names, MIN_SITES), common(words, 2 * MIN_SITES)]


def labels_for(page: Page, reading: Reading) -> tuple[Array, Array]:
    """Each block's label, and whether a checked passage gave it."""
    texts = [block.text for block in reading.walked.blocks]
    checked = np.zeros(len(texts), bool)
    if "with" not in page.labels:
        return np.array(coverage(texts, page.text), np.float32), checked
    # The set gives only a few passages of each page, so trafilatura labels the blocks between them.
    labels = np.array(coverage(texts, trafilatura_text(reading.walked.nodes[-1][4], page.url)), np.float32)
    flat = [" ".join(text.split()) for text in texts]
    for label, key in ((0.0, "without"), (1.0, "with")):
        for passage in page.labels[key]:
            holders = [index for index, text in enumerate(flat) if " ".join(passage.split()) in text]
            if label and holders:
                holders = [max(holders, key=lambda index: (labels[index], len(flat[index])))]
            labels[holders], checked[holders] = label, True
    return labels, checked


def example_of(
    page: Page, fold: int, reading: Reading, labelled: tuple[Array, Array], vocabularies: list[tokens.Vocabulary]
) -> Example:
    features = features_of(reading.walked, reading.declared, reading.headline, *vocabularies)
    sizes = _sizes(reading)
    partly = "with" in page.labels
    page_type = NO_TYPE if partly else PAGE_TYPES.index(page.kind)
    labels, checked = labelled
    return Example(
        page.dataset, page.name, fold, features, labels, sizes, checked, GUESSED_TRUST if partly else 1.0, page_type
    )


def derived_example(source: Example, reading: Reading, labels: Array, vocabularies: list[tokens.Vocabulary]) -> Example:
    features = features_of(reading.walked, reading.declared, reading.headline, *vocabularies)
    return replace(source, features=features, labels=labels, sizes=_sizes(reading), checked=np.zeros(len(labels), bool))


def _sizes(reading: Reading) -> Array:
    return np.array([max(1, len(words(block.text))) for block in reading.walked.blocks], np.float32)
