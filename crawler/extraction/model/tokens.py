"""The words that the model knows: those of class names, and those that open a block.

A token is known by its first eight bytes, read as one number. That stems long words, and lets NumPy look up all of a
page's tokens without making a Python object of any.
"""

import string

import numpy as np

from crawler.extraction.metadata.declared import Declared, listed
from crawler.extraction.model.outline import Array

NOTHING, UNKNOWN = 0, 1  # the first ids of every vocabulary
NAME_TOKENS, WORD_TOKENS = 20, 14  # read from each name and each block
OPENING_CHARS = 90
KEY_BYTES = 8
SLOT_BITS = 16
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(KEY_BYTES + 1)], np.uint64)
_NAME_DEPTHS, _WORD_DEPTHS = np.arange(NAME_TOKENS)[:, None], np.arange(WORD_TOKENS)[:, None]
_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - SLOT_BITS)


def _table(kept: str, digit: str) -> bytes:
    """Lower-cases ASCII, blanks its punctuation, and makes all digits alike."""
    blanked = "".join(sign for sign in string.punctuation if sign not in kept)
    source = blanked + string.digits + string.ascii_uppercase
    return bytes.maketrans(source.encode(), (" " * len(blanked) + digit * 10 + string.ascii_lowercase).encode())


_NAME_TABLE, _WORD_TABLE = _table("<", " "), _table("$%@", "0")


class Vocabulary:
    def __init__(self, keys: Array) -> None:
        """`keys` start with two stand-ins, for NOTHING and UNKNOWN. Of two that share a slot, the earlier is known."""
        self.keys = keys
        self._ids = np.zeros(1 << SLOT_BITS, np.uint16)
        slots, firsts = np.unique(slots_of(keys), return_index=True)
        self._ids[slots] = firsts

    def ids(self, keys: Array) -> Array:
        ids = self._ids.take(slots_of(keys)).astype(np.intp)
        ids[self.keys.take(ids) != keys] = UNKNOWN
        return ids


def slots_of(keys: Array) -> Array:
    return (keys * _MIXER >> _SHIFT).view(np.int64)


class Rows:
    """Texts side by side in one buffer, each after a NUL, and their tokens."""

    def __init__(self, texts: list[str], are_names: bool) -> None:
        written = "\0".join(["", *texts, " " * KEY_BYTES]).encode("utf-8", "replace")
        folded = written.translate(_NAME_TABLE if are_names else _WORD_TABLE)
        self.codes = codes = np.frombuffer(written, np.uint8)
        self.bounds = (codes == 0).nonzero()[0]
        self.depths = _NAME_DEPTHS if are_names else _WORD_DEPTHS
        inside = np.frombuffer(folded, np.uint8) > ord(" ")
        cuts = inside[1:] != inside[:-1]
        if are_names:  # camelCase
            cuts |= (codes[:-1] >= ord("a")) & (codes[1:] - np.uint8(ord("A")) < 26)
        edges = cuts.nonzero()[0] + 1
        opening = inside.take(edges).nonzero()[0]
        starts = edges.take(opening)
        windows = np.ndarray(len(folded) - KEY_BYTES + 1, "<u8", folded, strides=(1,))
        self.keys = np.zeros(len(starts) + 1, np.uint64)  # the last stands for NOTHING
        masks = _MASKS.take(edges.take(opening + 1) - starts, mode="clip")
        np.bitwise_and(windows[starts], masks, out=self.keys[:-1])
        self.firsts = starts.searchsorted(self.bounds)  # where in `keys` each row starts

    def ids(self, vocabulary: Vocabulary) -> Array:
        """One column for each row, holding the ids of its first tokens."""
        places = self.firsts[:-1] + self.depths
        places[places >= self.firsts[1:]] = -1
        result: Array = vocabulary.ids(self.keys).take(places)
        return result


def page_names(declared: Declared) -> list[str]:
    """What the page says it is, and the words of its address."""
    types = {str(kind) for item in declared.json_ld for kind in listed(item.get("@type"))}
    meta = declared.meta
    kinds = [meta.get("og:type", ""), *sorted(types), meta.get("generator", "")[:20]]
    host, *path = declared.base_url.partition("#")[0].partition("?")[0].partition("//")[2].split("/")
    folders = [folder[:24] for folder in path if folder]
    place = f"{host.partition('.')[0]} {' '.join(folders[:3]) or 'homepage'}"
    dated = "<dated " if "article:published_time" in meta else ""
    return [(dated + " ".join(kinds)).replace("\0", ""), place.replace("\0", "")]
