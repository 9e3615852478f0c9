"""Fits the weights that tell a listing from other pages: python -m training.indexes --corpus FOLDER."""

import argparse
import json
from importlib.resources import files
from pathlib import Path

import numpy as np

from benchmarks.corpus import Page, read_set
from benchmarks.judging import INDEX_KINDS, options_by_fold, weights_file
from crawler.extraction.analysis import analyse
from crawler.fetched import Fetched
from crawler.formats import to_tree
from crawler.judging.indexes import WEIGHTS_FILE
from crawler.judging.layout import find_cards, follow_text, measure
from crawler.judging.view import View
from crawler.options import Options

SETS = ("wcxb", "news", "multilingual", "pages")
JUDGED_EARLIER = ("wall", "digest", "media")  # these never reach the model
PENALTY = 10.0  # on the squared weights of the standardised measures
NEWTON_STEPS = 20


def measures_of(page: Page, options: Options) -> dict[str, float]:
    fetched = Fetched(page.url, page.html())
    tree, _ = to_tree(fetched, options)
    view = View(tree, analyse(tree, page.url, options.extraction), fetched, options)
    cards = find_cards(view)
    return measure(view, cards, follow_text(view, cards))


def fit(examples: list[tuple[Page, dict[str, float]]]) -> str:
    """Logistic regression, as JSON. The scaling that the penalty needs is folded into the weights."""
    rows = np.array([list(measures.values()) for _, measures in examples], float)
    labels = np.array([page.kind in INDEX_KINDS for page, _ in examples], float)
    mean, spread = rows.mean(0), np.where(rows.std(0) > 0, rows.std(0), 1)
    inputs = np.column_stack([np.ones(len(rows)), (rows - mean) / spread])
    penalty = np.diag([0.0] + [PENALTY] * len(mean))
    fitted = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(inputs @ fitted / 2)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + penalty
        fitted -= np.linalg.solve(curvature, inputs.T @ (chances - labels) + penalty @ fitted)
    weights = fitted[1:] / spread
    named = dict(zip(examples[0][1], weights.round(3).tolist(), strict=True))
    return json.dumps({"bias": round(float(fitted[0] - weights @ mean), 3), **named}, indent=1) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--models", type=Path, required=True, help="the block scorer's folds; ours are written there")
    arguments = parser.parse_args()
    # Each page is scored by a model that has not seen its site, as every page will be in use.
    by_fold = options_by_fold(arguments.models)
    pages = [page for name in SETS for page in read_set(arguments.corpus, name) if page.kind not in JUDGED_EARLIER]
    examples = [(page, measures_of(page, by_fold[page.fold(len(by_fold))])) for page in pages]
    for fold in range(len(by_fold)):
        others = [example for example in examples if example[0].fold(len(by_fold)) != fold]
        weights_file(arguments.models, fold).write_text(fit(others), encoding="utf-8")
    Path(str(files("crawler.judging") / WEIGHTS_FILE)).write_text(fit(examples), encoding="utf-8")


if __name__ == "__main__":
    main()
