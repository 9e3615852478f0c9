"""Trains the block model from a corpus folder, or one model for each fold of a cross-validation."""

import argparse
import logging
from pathlib import Path

import torch

from benchmarks.accuracy import TRAINED_ON
from benchmarks.corpus import read_set
from crawler.extraction.model import scoring
from training.examples import vocabularies_of
from training.fitting import Plan, fit
from training.preparation import examples_of, labelled_readings

FOLDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    packaged = Path(scoring.__file__).with_name(scoring.MODEL_FILE)
    parser.add_argument("--output", type=Path, default=packaged, help="default: the packaged model")
    parser.add_argument("--folds", type=Path, metavar="DIR", help=f"also write {FOLDS} models, each without some sites")
    arguments = parser.parse_args()
    logging.disable(logging.CRITICAL)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    readings = labelled_readings([page for name in TRAINED_ON for page in read_set(arguments.corpus, name)])
    vocabularies = vocabularies_of((page.url, reading) for page, reading, _ in readings)
    examples = examples_of(readings, vocabularies, FOLDS)
    outputs: dict[Path, int | None] = {arguments.output: None}
    if arguments.folds:
        arguments.folds.mkdir(parents=True, exist_ok=True)
        outputs |= {arguments.folds / f"fold-{fold}.npz": fold for fold in range(FOLDS)}
    names, words = vocabularies
    for path, left_out in outputs.items():
        weights = fit([example for example in examples if example.fold != left_out], names, words, Plan())
        scoring.Model(names, words, weights).save(path)
        print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    main()
