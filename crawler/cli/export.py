"""Write the current version of each record: as JSON Lines, as one Markdown file each, or as chunks for retrieval.

It reads the data folder (WINNOW_DIR), or the folders and JSON Lines files that are named. A record that is in
several, as with the workers of one crawl, is written once.
"""

import argparse
from collections.abc import Mapping
from typing import Any

from crawler.errors import InputError

SUMMARY = "Write the current records as JSON Lines, Markdown files or chunks"
SYNTAX = "[FOLDER ...] [--format jsonl|markdown|chunks] [-o OUT]"
CHUNK_CHARS = 2000  # about 500 tokens, which every common embedding model takes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", default="-", help="the file to replace, or a folder for markdown")
    add("--format", type=str.lower, choices=("jsonl", "markdown", "chunks"), default="jsonl", help="default: jsonl")
    add("--chunk-size", type=int, metavar="N", default=CHUNK_CHARS, help="characters in a chunk (default: %(default)s)")
    add("--removed", action="store_true", help="with jsonl, also write removed records, so a store can delete them")


def run(arguments: argparse.Namespace, settings: Mapping[Any, Any]) -> None:
    from pathlib import Path

    from crawler.cli.output import check_apart, counted, replacing, say
    from crawler.exports.chunks import chunks
    from crawler.exports.current import CurrentRecords
    from crawler.exports.folders import data_folder, own_parts
    from crawler.exports.markdown_files import write_markdown_files
    from crawler.records import to_line

    if arguments.chunk_size < 1:
        raise InputError("--chunk-size must be 1 or more")
    if arguments.removed and arguments.format != "jsonl":
        raise InputError("--removed goes with --format jsonl")
    if arguments.format == "markdown" and arguments.output == "-":
        raise InputError("--format markdown needs a folder: give -o FOLDER")
    places = [Path(each).expanduser() for each in arguments.operands] or [data_folder(settings)]
    check_apart(arguments.output, (part for place in places for part in own_parts(place)))
    with CurrentRecords.of_places(places) as records:
        if arguments.format == "markdown":
            written = counted(write_markdown_files(records, Path(arguments.output).expanduser()), "file")
        else:
            count, split = 0, arguments.format == "chunks"
            with replacing(arguments.output) as file:
                for record in records.read(with_removed=arguments.removed):
                    lines = chunks(record, arguments.chunk_size) if split else [record]
                    file.writelines(map(to_line, lines))
                    count += len(lines)
            written = counted(count, "chunk" if split else "record")
    say(f"Wrote {written}" + ("." if arguments.output == "-" else f" to {arguments.output}"))
