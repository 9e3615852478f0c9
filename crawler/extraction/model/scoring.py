"""Runs the trained network on one page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from crawler.extraction.metadata.declared import Declared
from crawler.extraction.model.features import features_of
from crawler.extraction.model.network import PAGE_TYPES, forward
from crawler.extraction.model.outline import Array
from crawler.extraction.model.tokens import Vocabulary
from crawler.extraction.walk import Walker

MODEL_FILE = "model.npz"
# By page type. Where the model is unsure, keeping a block mostly costs less F1 than dropping it, so its odds lean.
LEANINGS = np.array([0.0, 1.4, 0.5, 1.4, 1.4, 1.4, 1.4], np.float32)
DOUBTS = np.array([0.7, 0.6, 0.5, 0.85, 0.85, 0.85, 0.85])  # below this expected F1, the cut is chosen anew
# The network is surer than it is right, so its odds are divided by these before they are taken as chances.
SOFTENING, SOFTENING_IN_DOUBT = 1.5, 3.0
_ZERO = np.zeros((), np.float32)
VOCABULARIES = ("name_vocabulary", "word_vocabulary")


class Scored(NamedTuple):
    scores: list[float]  # the chance that each block is content
    page_types: dict[str, float]
    confidence: float  # the F1 that the kept text would reach if the scores were exact chances


class NumpyOperations:
    def take(self, rows: Array, indexes: Array) -> Array:
        return rows.take(indexes, 0)

    def bag(self, table: Array, ids: Array) -> Array:
        sums: Array = np.add.reduce(table.take(ids, 0), 0)
        return sums

    def join(self, parts: list[Array]) -> Array:
        return np.concatenate(parts, 1)

    def stack(self, parts: list[Array]) -> Array:
        return np.concatenate(parts)

    def sums_before(self, rows: Array) -> Array:
        sums = np.zeros((len(rows) + 1, rows.shape[1]), np.float32)
        rows.cumsum(0, out=sums[1:])
        return sums

    def activate(self, rows: Array) -> Array:
        return np.maximum(rows, _ZERO, out=rows)


@dataclass(frozen=True, slots=True)
class Model:
    names: Vocabulary
    words: Vocabulary
    weights: dict[str, Array]

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Model":
        arrays = dict(np.load(io.BytesIO(saved), allow_pickle=False))
        names, words = (Vocabulary(arrays.pop(name)) for name in VOCABULARIES)
        return cls(names, words, {name: array.astype(np.float32) for name, array in arrays.items()})

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {name: array.astype(np.float16) for name, array in self.weights.items()}
        for name, vocabulary in zip(VOCABULARIES, (self.names, self.words), strict=True):
            arrays[name] = vocabulary.keys
        with path.open("wb") as file:
            np.savez(file, **arrays)

    def score(self, page: Walker, declared: Declared, headline: int | None) -> Scored:
        features = features_of(page, declared, headline, self.names, self.words)
        with _one_thread():
            odds, types = forward(self.weights, features, NumpyOperations())
        chances = np.exp(types[0] - types.max())
        chances /= chances.sum()
        odds += (chances * LEANINGS).sum()
        sizes = features.weights[:, 0] ** 2  # in proportion to each block's characters
        confidence = _expected_f1(odds, sizes)
        if confidence < (chances * DOUBTS).sum():
            odds -= min(_best_cut(odds, sizes), 0)
        return Scored(_chance(odds).tolist(), dict(zip(PAGE_TYPES, chances.tolist(), strict=True)), confidence)


def _expected_f1(odds: Array, sizes: Array) -> float:
    kept, expected = odds >= 0, _chance(odds / SOFTENING) * sizes
    return float(2 * expected[kept].sum() / (sizes[kept].sum() + expected.sum() + 1e-9))


def _best_cut(odds: Array, sizes: Array) -> float:
    """The odds down to which keeping blocks gives the best expected F1. In doubt, the network keeps too little."""
    order = np.argsort(-odds)
    expected = (_chance(odds / SOFTENING_IN_DOUBT) * sizes)[order].cumsum()
    return float(odds[order[(expected / (sizes[order].cumsum() + expected[-1])).argmax()]])


def _chance(odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(odds / 2)
    return chances


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, more threads only spin."""
    busy = [(library, threads) for library in _blas().lib_controllers if (threads := library.num_threads or 1) > 1]
    for library, _ in busy:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, threads in busy:
            library.set_num_threads(threads)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def load_model(path: str) -> Model:
    """The packaged model if the path is empty."""
    source = Path(path) if path else files("crawler.extraction.model").joinpath(MODEL_FILE)
    return Model.from_bytes(source.read_bytes())
