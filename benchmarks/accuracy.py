"""Accuracy and CPU time per page of `crawler.extract`, beside its peers, on labelled pages."""

import argparse
import logging
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from benchmarks.corpus import Page, read_set
from benchmarks.measures import MEASURES, Figures, Results
from benchmarks.peers import PEERS, Output, run_winnow
from crawler.extraction.options import Engine, ExtractionOptions
from crawler.options import Options

TRAINED_ON = ("wcxb", "news", "multilingual")
Tool = Callable[[bytes, str], Output]


def winnow_by_fold(engine: Engine, models: Path | None) -> list[Tool]:
    files = sorted(map(str, models.glob("fold-*.npz"))) if models else [""]
    if not files:
        raise SystemExit(f"{models} has no fold-N.npz. Write them with python -m training --folds.")
    return [partial(run_winnow, options=Options(extraction=ExtractionOptions(engine, file))) for file in files]


def measure(pages: list[Page], tools: dict[str, list[Tool]]) -> dict[str, Figures]:
    """A page goes to the tool of its fold. Tools take turns on each page, so that noise meets them all alike."""
    results: dict[str, Results] = {name: [] for name in tools}
    seconds = dict.fromkeys(tools, 0.0)
    for by_fold in tools.values():
        for tool in by_fold:
            tool(pages[0].html(), pages[0].url)  # loading is no cost of a page
    for page in pages:
        html = page.html()
        for name, by_fold in tools.items():
            tool = by_fold[page.fold(len(by_fold))]
            start = time.process_time()
            output = tool(html, page.url)
            seconds[name] += time.process_time() - start
            results[name].append((page, output))
    figures = MEASURES[pages[0].dataset]
    return {name: {**figures(results[name]), "CPU ms a page": 1000 * seconds[name] / len(pages)} for name in tools}


def main() -> None:
    installed = [name for name in PEERS if find_spec(name.replace("-", "_"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--sets", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--peers", nargs="*", choices=installed, default=installed, help="default: all installed")
    parser.add_argument("--models", type=Path, help="cross-validate with the models of python -m training --folds")
    parser.add_argument("--engine", choices=get_args(Engine), default="auto")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page, for a quick look")
    arguments = parser.parse_args()
    logging.disable(logging.CRITICAL)
    for name in arguments.sets:
        trained = name in TRAINED_ON and arguments.engine == "auto"
        tools = {"winnow": winnow_by_fold(arguments.engine, arguments.models if trained else None)}
        tools |= {peer: [PEERS[peer]] for peer in arguments.peers}
        pages = read_set(arguments.corpus, name)[:: max(1, arguments.every)]
        if not pages:
            raise SystemExit(f"{arguments.corpus / name} has no labelled pages.")
        table = measure(pages, tools)
        note = "cross-validated by site" if arguments.models else "the packaged model was trained on these pages"
        print(f"\n{name}, {len(pages)} pages" + (f" ({note})" if trained else ""))
        print(" " * 32 + "".join(f"{tool:>16}" for tool in table))
        for figure in table["winnow"]:
            print(f"{figure:32}" + "".join(f"{round(figures[figure], 3):>16}" for figures in table.values()))
