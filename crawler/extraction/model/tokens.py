"""The words that the model knows: those of class names, and those that open a block."""

import string
from itertools import repeat
from urllib.parse import urlsplit

import numpy as np

from crawler.extraction.metadata.declared import Declared, listed
from crawler.extraction.model.outline import Array

Vocabulary = dict[bytes, int]

SEPARATOR = b"\0"
NOTHING, UNKNOWN, BOUNDARY = 0, 1, 2  # the first ids of every vocabulary
NAME_TOKENS, WORD_TOKENS = 20, 14  # read from each name and each block
OPENING_CHARS = 90


def _table(kept: str, digit: str) -> bytes:
    """Lower-cases ASCII, blanks its punctuation, and makes all digits alike."""
    blanked = "".join(sign for sign in string.punctuation + string.whitespace if sign not in kept)
    source = blanked + string.digits + string.ascii_uppercase
    return bytes.maketrans(source.encode(), (" " * len(blanked) + digit * 10 + string.ascii_lowercase).encode())


_NAME_TABLE, _WORD_TABLE = _table("<", " "), _table("$%@", "0")


def joined(texts: list[str]) -> bytes:
    return (" \0 ".join(texts) + " \0").encode("utf-8", "replace")


def name_tokens(names: bytes) -> list[bytes]:
    return b" ".join(_split_humps(names)).translate(_NAME_TABLE).split()


def _split_humps(names: bytes) -> list[bytes]:
    codes = np.frombuffer(names, np.uint8)
    humps = (np.flatnonzero((codes[:-1] >= ord("a")) & (codes[1:] - np.uint8(ord("A")) < 26)) + 1).tolist()
    return [names[start:end] for start, end in zip([0, *humps], [*humps, len(names)], strict=True)]


def word_tokens(openings: bytes) -> list[bytes]:
    return openings.translate(_WORD_TABLE).split()


def page_names(declared: Declared) -> list[str]:
    """What the page says it is, and the words of its address."""
    types = {str(kind) for item in declared.json_ld for kind in listed(item.get("@type"))}
    meta = declared.meta
    kinds = [meta.get("og:type", ""), *sorted(types), meta.get("generator", "")[:20]]
    try:
        address = urlsplit(declared.base_url)
    except ValueError:
        address = urlsplit("")
    folders = [folder[:24] for folder in address.path.split("/") if folder]
    place = f"{address.netloc.partition('.')[0]} {' '.join(folders[:3]) or 'homepage'}"
    dated = "<dated " if "article:published_time" in meta else ""
    return [(dated + " ".join(kinds)).replace("\0", ""), place.replace("\0", "")]


def id_table(tokens: list[bytes], vocabulary: Vocabulary, width: int) -> Array:
    """One column for each run of tokens between separators, holding the ids of its first tokens."""
    ids = np.fromiter(map(vocabulary.get, tokens, repeat(UNKNOWN)), np.intp, len(tokens))
    ends = np.flatnonzero(ids == BOUNDARY)
    ids[ends] = NOTHING
    starts = np.concatenate(([0], ends[:-1] + 1))
    return ids[np.minimum(starts + np.arange(width)[:, None], ends)]  # type: ignore[no-any-return]
