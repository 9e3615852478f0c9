"""Comparing texts. MinHash bands find likely copies; the texts themselves then decide."""

import hashlib
import re
import struct
from functools import cached_property, lru_cache
from itertools import accumulate
from string import punctuation

from rensa import RMinHash

from crawler.crawl_options import CrawlOptions

SHINGLE = 3
PHRASE = 5  # unrelated passages share three words in a row by chance, but seldom five
# These find 96% of pairs at a similarity of 0.75, and 99% at 0.8.
BANDS, ROWS = 16, 6
# Scripts written without spaces count a word to a character.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
OTHER_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
ASCII_PUNCTUATION = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
# Below this, one changed word can be the whole point.
FEWEST_WORDS = 50
# Below this, a text may be a shop's standard notice, and the title all that the page has of its own.
FEWEST_WORDS_UNTITLED = 100


def _words(text: str) -> list[bytes]:
    """As bytes, which translate and split several times faster than a pattern finds words."""
    if not text.isascii():
        text = UNSPACED.sub(r" \g<0> ", OTHER_PUNCTUATION.sub(" ", text))
    return text.lower().encode().translate(ASCII_PUNCTUATION).split()


class Text:
    def __init__(self, text: str, title: str | None) -> None:
        self.title = _words(title or "")
        self.words = _words(text)
        exact = text.encode(errors="replace").split() + (self.title if len(self.words) < FEWEST_WORDS_UNTITLED else [])
        self.digest = hashlib.sha256(b" ".join(exact)).hexdigest()[:24]

    @cached_property
    def shingles(self) -> list[bytes]:
        return self.runs_of(SHINGLE)

    def runs_of(self, length: int) -> list[bytes]:
        return list(map(b" ".join, zip(*(self.words[start:] for start in range(length)), strict=False)))

    @cached_property
    def bands(self) -> list[int]:
        if len(self.words) < FEWEST_WORDS:
            return []
        minhash = RMinHash(BANDS * ROWS, 1)
        minhash.update(self.shingles)
        signature = minhash.digest()
        packed = (struct.pack(f"<{ROWS + 1}I", at, *signature[at : at + ROWS]) for at in range(0, BANDS * ROWS, ROWS))
        return [int.from_bytes(hashlib.blake2b(band, digest_size=8).digest(), "big", signed=True) for band in packed]

    @cached_property
    def body_words(self) -> set[bytes]:
        has_heading = self.words[: len(self.title)] == self.title
        return set(self.words[len(self.title) :] if has_heading else self.words)


@lru_cache(maxsize=16)
def prepared(text: str, title: str | None) -> Text:
    """A record's text is compared and then indexed, and is split only once."""
    return Text(text, title)


def likeness(copy: Text, original: Text, options: CrawlOptions) -> float | None:
    """The similarity of two texts if one is a lightly edited copy of the other, else None."""
    if copy.digest == original.digest:
        return 1.0
    fewest = FEWEST_WORDS if _same_title(copy, original) else FEWEST_WORDS_UNTITLED
    if min(len(copy.words), len(original.words)) < fewest:
        return None
    ours, theirs = set(copy.shingles), set(original.shingles)
    shared = len(ours & theirs)
    similarity = shared / (len(ours) + len(theirs) - shared)
    if similarity < options.duplicate_similarity:
        return None
    if _has_own_subject(copy, original) and _has_own_subject(original, copy):
        return None
    own, other = _longest_own_passage(copy, original), _longest_own_passage(original, copy)
    # Under one title, a passage added or cut is an edit. One that replaces another fills a template.
    telling = min(own, other) if _same_title(copy, original) else own
    return None if telling >= options.duplicate_own_words else similarity


def _same_title(one: Text, other: Text) -> bool:
    shorter, longer = sorted((set(one.title), set(other.title)), key=len)
    return shorter <= longer


def _has_own_subject(text: Text, other: Text) -> bool:
    """Its title names something, a place or a version, that its body speaks of and the other never does."""
    return bool((set(text.title) & text.body_words) - set(other.title) - other.body_words)


def _longest_own_passage(text: Text, other: Text) -> int:
    """In words. A stock phrase in the middle shortens a passage, but does not end it."""
    phrases = set(other.runs_of(PHRASE))
    steps = (-2 if phrase in phrases else 1 for phrase in text.runs_of(PHRASE))
    return max(accumulate(steps, lambda length, step: max(0, length + step), initial=0))
