"""Which blocks a text was taken from. Reads another extractor's result, or a labelled text, as a choice of blocks."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise

ANCHOR_WORDS = 3  # this many words in a row start a match
MAX_CANDIDATES = 12  # places tried for each match, which keeps repetitive pages linear
MAX_LOOKAHEAD = 200
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def coverage(texts: list[str], reference: str) -> list[float]:
    """The share of each text's words that the reference took. A passage that occurs twice is matched once."""
    pieces = [words(text) for text in texts]
    page = [word for piece in pieces for word in piece]
    bounds = [0, *accumulate(map(len, pieces))]
    lines = [words(line) for line in reference.splitlines()]
    taken = bytearray(len(page))
    sources = _match_runs(page, [word for line in lines for word in line], taken)
    _match_lines(pieces, bounds, lines, sources, taken)
    return [sum(taken[start:end]) / (end - start) if end > start else 0.0 for start, end in pairwise(bounds)]


def _nearby(places: list[int], position: int) -> list[int]:
    """Those that follow the position, nearest first, then those before it."""
    split = bisect_left(places, position)
    return places[split : split + MAX_CANDIDATES] + places[max(0, split - MAX_CANDIDATES) : split][::-1]


def _match_runs(page: list[str], wanted: list[str], taken: bytearray) -> list[int]:
    """For each wanted word, its place in the page, or -1. The longest run wins, then the nearest."""
    starts: dict[tuple[str, ...], list[int]] = {}
    for place in range(len(page) - ANCHOR_WORDS + 1):
        starts.setdefault(tuple(page[place : place + ANCHOR_WORDS]), []).append(place)

    def run(place: int, limit: int) -> int:
        length, limit = 0, min(limit, len(page) - place, len(wanted) - at)
        while length < limit and page[place + length] == wanted[at + length] and not taken[place + length]:
            length += 1
        return length

    sources = [-1] * len(wanted)
    at = position = 0
    while at < len(wanted):
        places = _nearby(starts.get(tuple(wanted[at : at + ANCHOR_WORDS]), []), position)
        best = max(places, key=lambda place: run(place, MAX_LOOKAHEAD), default=len(page))
        length = run(best, len(page))
        if length < ANCHOR_WORDS:
            at += 1
            continue
        taken[best : best + length] = b"\1" * length
        sources[at : at + length] = range(best, best + length)
        at, position = at + length, best + length
    return sources


def _match_lines(
    pieces: list[list[str]], bounds: list[int], lines: list[list[str]], sources: list[int], taken: bytearray
) -> None:
    """Lines too short to start a run, such as a price or a name, match a whole block."""
    starts: dict[tuple[str, ...], list[int]] = {}
    for piece, start in zip(pieces, bounds, strict=False):
        if 0 < len(piece) < ANCHOR_WORDS:
            starts.setdefault(tuple(piece), []).append(start)
    at = position = 0
    for line in filter(None, lines):
        last = max(sources[at : at + len(line)])
        at += len(line)
        if last >= 0:
            position = last
            continue
        following = next((source for source in sources[at : at + 20] if source >= 0), position)
        free = [place for place in _nearby(starts.get(tuple(line), []), position) if not taken[place]]
        if free:
            position = min(free, key=lambda place: min(abs(place - position), abs(place - following)))
            taken[position : position + len(line)] = b"\1" * len(line)
