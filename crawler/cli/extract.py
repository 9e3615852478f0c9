"""Extract saved pages with no network, on all cores, through the same stages as a crawl.

A PATH is a page (HTML, MHTML, PDF, Markdown or text), a WARC file, a folder of these, or - for standard input.
Given the data folder's own raw/, it updates the stored records from each address's newest capture.
"""

import argparse
from collections.abc import Mapping
from typing import Any

from crawler.errors import InputError

SUMMARY = "Extract saved pages, folders and WARC files, with no network"
SYNTAX = "PATH ... [-o OUT] [options]"
FORMATS = ("jsonl", "markdown", "text", "readabilipy")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", help="the file to replace (default: standard output)")
    add("--format", type=str.lower, choices=FORMATS, default="jsonl", help="default: jsonl")
    add("--url", help="the address that one page was saved from, for its id, its links and recipes")
    add("--refused", metavar="FILE", help="write the refusals to FILE as JSON Lines")
    add("--store", action="store_true", help="add the records to the data folder, as a crawl would")
    add("--keep-duplicates", action="store_true", help="do not compare the pages with each other")
    add("-j", "--workers", type=int, metavar="N", help="processes to extract in (default: one for each core)")
    add("-c", "--content-digests", action="store_true", help="readabilipy: add data-content-digest")
    add("-n", "--node-indexes", action="store_true", help="readabilipy: add data-node-index")


def run(arguments: argparse.Namespace, settings: Mapping[Any, Any]) -> None:
    import sys

    if not arguments.operands and sys.stdin.isatty():
        raise InputError("name a file or folder to extract, or - for standard input")
    if (arguments.content_digests or arguments.node_indexes) and arguments.format != "readabilipy":
        raise InputError("-c and -n go with --format readabilipy")
    if arguments.store and (arguments.keep_duplicates or arguments.format == "readabilipy"):
        raise InputError("--store goes with neither --keep-duplicates nor --format readabilipy")
    if arguments.workers is not None:
        settings = {**settings, "WINNOW_WORKERS": arguments.workers}
    from crawler.offline.extraction import Extraction

    Extraction(arguments, settings).run()
