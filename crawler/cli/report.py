"""Write one self-contained HTML page about a run: its counts, refusals, repos to review and doubtful records.

It covers the latest run in the data folder (WINNOW_DIR, or FOLDER) unless --run or --all is given.
"""

import argparse
from collections.abc import Mapping
from typing import Any

from crawler.errors import InputError

SUMMARY = "Write one HTML page about a run"
SYNTAX = "[FOLDER] [-o FILE] [--run NAME | --all]"
LOW_CONFIDENCE = 0.7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", default="report.html", help="the file to replace (default: %(default)s)")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--run", metavar="NAME", help="a run's name in runs/, or a part of it, such as its scrapyd job")
    which.add_argument("--all", action="store_true", help="every run: current records, and refusals that still stand")
    add(
        "--low-confidence",
        type=float,
        metavar="X",
        default=LOW_CONFIDENCE,
        help="preview the records whose confidence is under X (default: %(default)s)",
    )


def run(arguments: argparse.Namespace, settings: Mapping[Any, Any]) -> None:
    from pathlib import Path

    from crawler.cli.output import check_apart, replacing, say
    from crawler.exports.folders import data_folder, own_parts
    from crawler.report.findings import Findings
    from crawler.report.page import write_page
    from crawler.report.runs import choose_run

    if len(arguments.operands) > 1:
        raise InputError("a report covers one data folder")
    folder = Path(arguments.operands[0]).expanduser() if arguments.operands else data_folder(settings)
    check_apart(arguments.output, own_parts(folder))
    name = None if arguments.all else choose_run(folder, arguments.run)
    with Findings(folder, name, arguments.low_confidence) as findings, replacing(arguments.output) as file:
        write_page(findings, file)
    if arguments.output != "-":
        say(f"Wrote the report of {f'run {name}' if name else 'all runs'} to {arguments.output}")
