"""More examples from each labelled page: cut short, thinned out, marked up plainly, or in another script."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from lxml import etree
from markdown_it import MarkdownIt

from crawler.extraction.alignment import coverage
from crawler.extraction.assembly import assemble
from crawler.extraction.content import Content
from crawler.extraction.metadata.declared import Declared
from crawler.extraction.model.tokens import Vocabulary
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html
from training.data import Example
from training.examples import Reading, derived_example, read_html
from training.plain_pages import Stock, plain_page

PIECES = (0, 5)  # the page types that are one piece of writing: article and documentation
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_CYRILLIC = {code: 0x430 + (code - 97) for code in range(97, 123)} | {
    code: 0x410 + (code - 65) for code in range(65, 91)
}


def variants_of(reading: Reading, example: Example, vocabularies: list[Vocabulary]) -> Iterator[Example]:
    """They share the page's fold, so none of them can leak into its test."""
    random = Random(example.name)
    kept = np.flatnonzero(example.labels >= 0.5).tolist()
    if not kept:
        return
    made = [("thinned", _pruned(reading, example, _some_groups(reading, random))) for _ in range(2)]
    if example.page_type in PIECES or example.checked.any():
        made.append(("short", _pruned(reading, example, _late_content(reading, kept, random))))
        made += [("plain", _plain(reading, example, kept, random)) for _ in range(2)]
    for kind, (variant, labels) in made:
        if variant.walked.blocks and labels.any():
            if random.random() < 0.15:
                _change_script(variant, random)
            yield derived_example(replace(example, dataset=kind), variant, labels, vocabularies)


def _some_groups(reading: Reading, random: Random) -> list[tuple[int, int]]:
    size = len(reading.walked.blocks)
    spans = {(node[0], node[1]) for node in reading.walked.nodes if node[1] - node[0] < size / 4}
    return [span for span in sorted(spans) if random.random() < 0.1]


def _late_content(reading: Reading, kept: list[int], random: Random) -> list[tuple[int, int]]:
    paragraphs = [index for index in kept if len(reading.walked.blocks[index].text) > 80] or kept
    last = paragraphs[min(random.randrange(4), len(paragraphs) - 1)]
    return [(node[0], node[1]) for node in reading.walked.nodes if last < node[0] and node[1] <= kept[-1] + 1]


def _pruned(reading: Reading, example: Example, spans: list[tuple[int, int]]) -> tuple[Reading, np.ndarray]:
    """The page without these spans of blocks, each of which is a whole element."""
    old = reading.walked
    stays = np.ones(len(old.blocks), bool)
    for start, end in spans:
        stays[start:end] = False
    before = np.concatenate(([0], stays.cumsum())).tolist()
    indexes = np.flatnonzero(stays).tolist()
    new = type(old)(old.strict, old.fold_menus)
    new.blocks = [replace(old.blocks[index]) for index in indexes]
    new.nodes = [(before[start], before[end], *rest) for start, end, *rest in old.nodes if before[end] > before[start]]  # type: ignore[misc]
    links = images = controls = 0
    for index in indexes:
        flags, *counts, names = old.places[index]
        earlier = old.places[index - 1][1:4] if index else (0, 0, 0)
        new.links += old.links[earlier[0] : counts[0]]
        links, images, controls = len(new.links), images + counts[1] - earlier[1], controls + counts[2] - earlier[2]
        new.places.append((flags, links, images, controls, names))
    headline = before[reading.headline] if reading.headline is not None and stays[reading.headline] else None
    return Reading(new, reading.declared, headline), example.labels[stays]


def _plain(reading: Reading, example: Example, kept: list[int], random: Random) -> tuple[Reading, np.ndarray]:
    walked = reading.walked
    body = [index for index in kept if index != reading.headline] or kept
    start = random.choice((0, random.randrange(len(body))))
    chosen = body[start : start + random.choice((1, 2, 3, 5, 8, 12, 20, 40))]
    text, markdown = assemble(Content("", walked.blocks, walked.links, frames=walked.frames), chosen)
    rendered = parse_html(_MARKDOWN.render(markdown), ExtractionOptions()).findall("body/*")
    parts = [etree.tostring(part, method="html", encoding=str) for part in rendered] or [""]
    stock = Stock()
    for block, label in zip(walked.blocks, example.labels, strict=True):
        if label < 0.1 and len(block.text) < 300 and block.tag != "menu":
            if block.link_chars == len(block.text):
                stock.links.append(block.text)
            elif block.tag in ("h2", "h3", "h4"):
                stock.headings.append(block.text)
            elif len(block.text) > 30:
                (stock.footers if block.region == "footer" else stock.lines).append(block.text)
    title = "Notes" if reading.headline is None else walked.blocks[reading.headline].text
    url = random.choice(("", reading.declared.base_url))
    page = read_html(plain_page(title, parts, stock, random), url)
    return page, np.array(coverage([block.text for block in page.walked.blocks], text), np.float32)


def _change_script(reading: Reading, random: Random) -> None:
    """Nonsense in Cyrillic or in ideographs: the shape of a page in a language that the corpus lacks."""
    ideographs = random.random() < 0.5
    for block in reading.walked.blocks:
        text = "".join(map(_ideographs, block.text.split())) if ideographs else block.text.translate(_CYRILLIC)
        block.link_chars = block.link_chars * len(text) // len(block.text)
        block.text = text
    reading.declared = Declared("", json_ld=reading.declared.json_ld)


def _ideographs(word: str) -> str:
    if not word[0].isalpha():
        return word
    code = zlib.crc32(word.encode())
    signs = "".join(chr(0x4E00 + (code >> shift) % 3000) for shift in range(1 + len(word) // 4))
    return signs + {".": "。", ",": "，", "?": "？", ":": "："}.get(word[-1], "")
