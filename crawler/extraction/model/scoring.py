"""Runs the trained network on one page."""

import io
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from crawler.extraction.metadata.declared import Declared
from crawler.extraction.model.features import features_of
from crawler.extraction.model.network import PAGE_TYPES, forward
from crawler.extraction.model.outline import Array
from crawler.extraction.model.tokens import Vocabulary
from crawler.extraction.walk import Walker

MODEL_FILE = "model.npz"
# Where the model is unsure, keeping a block costs less F1 than dropping it.
LEANING = 0.7
VOCABULARIES = ("name_vocabulary", "word_vocabulary")


class NumpyOperations:
    def take(self, rows: Array, indexes: Array) -> Array:
        return rows.take(indexes, 0)

    def bag(self, table: Array, ids: Array) -> Array:
        return np.add.reduce(table.take(ids, 0), 0)

    def join(self, parts: list[Array]) -> Array:
        return np.concatenate(parts, 1)

    def stack(self, parts: list[Array]) -> Array:
        return np.concatenate(parts)

    def sums_before(self, rows: Array) -> Array:
        sums = np.zeros((len(rows) + 1, rows.shape[1]), np.float32)
        rows.cumsum(0, out=sums[1:])
        return sums

    def activate(self, rows: Array) -> Array:
        return np.maximum(rows, 0, out=rows)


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

    def score(self, page: Walker, declared: Declared, headline: int | None) -> tuple[list[float], dict[str, float]]:
        """The chance that each block is content, and the chance of each page type."""
        features = features_of(page, declared, headline, self.names, self.words)
        # On matrices this small, more threads only spin.
        with _blas().limit(limits=1):
            odds, types = forward(self.weights, features, NumpyOperations())
        chances = np.exp(types[0] - types.max())
        scores = 0.5 + 0.5 * np.tanh((odds + LEANING) / 2)
        return scores.tolist(), dict(zip(PAGE_TYPES, (chances / chances.sum()).tolist(), strict=True))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def load_model(path: str) -> Model:
    """The packaged model if the path is empty."""
    source = Path(path) if path else files("crawler.extraction.model").joinpath(MODEL_FILE)
    return Model.from_bytes(source.read_bytes())
