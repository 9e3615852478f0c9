"""The training data and the benchmark, on the small pages of `cases`. Fitting needs the `train` extra."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.corpus import read_cases
from crawler import extract
from crawler.extraction.model.network import forward
from crawler.extraction.model.scoring import Model, NumpyOperations, load_model
from training.preparation import examples_of, labelled_readings

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def examples():
    pages = [replace(page, text=extract(page.html(), page.url).text) for page in read_cases(HERE / "cases")]
    model = load_model("")
    return examples_of(labelled_readings(pages), [model.names, model.words], folds=5)


def test_variants_are_labelled_block_for_block_and_share_their_pages_fold(examples):
    assert {example.dataset for example in examples} == {"cases", "thinned", "short", "plain"}
    assert len({example.fold for example in examples}) == 1
    for example in examples:
        assert len(example.labels) == len(example.features.blocks)
        assert np.isfinite(example.features.blocks).all()
        assert example.labels.any()


def test_a_fitted_model_is_saved_loaded_and_has_learnt(examples, tmp_path):
    pytest.importorskip("torch")
    from training.fitting import Plan, fit, joined

    packaged = load_model("")
    weights = fit(examples, packaged.names, packaged.words, Plan(epochs=6))
    Model(packaged.names, packaged.words, weights).save(tmp_path / "small.npz")
    weights = load_model(str(tmp_path / "small.npz")).weights
    pages = examples[:20]
    alone = np.concatenate([forward(weights, page.features, NumpyOperations())[0] for page in pages])
    together = forward(weights, joined([page.features for page in pages]), NumpyOperations())[0]
    assert together == pytest.approx(alone, abs=0.01)
    assert np.mean((alone > 0) == (np.concatenate([page.labels for page in pages]) > 0.5)) > 0.85


def test_the_benchmark_scores_a_corpus_folder():
    command = [sys.executable, "-m", "benchmarks", "accuracy", "--corpus", HERE, "--sets", "cases", "--peers"]
    output = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True, check=True).stdout
    figures = dict(line.split() for line in output.splitlines() if line.startswith(("passed", "of")))
    assert figures == {"passed": "28", "of": "28"}
