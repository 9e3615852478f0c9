"""Show how one page is judged: its archetype and the evidence, what was kept and dropped and why, the coverage
guard's figures, what a recipe did, and each repo's verdict. Nothing is stored.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crawler.errors import InputError

if TYPE_CHECKING:
    from crawler.items import Candidate

SUMMARY = "Show how a page is judged, and what is kept and dropped"
SYNTAX = "URL|FILE [--html [OUT]] [options]"
DEFAULT_PAGE = "explain.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--html", nargs="?", const="", metavar="OUT", help="write a page with the blocks coloured by decision")
    add("-o", "--output", dest="out", metavar="OUT", help="the file to replace (default: standard output)")
    add("--url", help="the address that FILE was saved from, for its links and recipes")
    add("--all", action="store_true", help="list every block, repo and entry")


def run(arguments: argparse.Namespace, settings: Mapping[Any, Any], fetch: Callable[[str], Candidate]) -> None:
    from crawler.cli.output import check_apart, replacing, say
    from crawler.explain.account import account_of
    from crawler.explain.views import as_html, as_text
    from crawler.offline.files import Inputs
    from crawler.offline.saved import judge
    from crawler.options import Options

    targets, wants_page = arguments.operands, arguments.html is not None
    if not targets and arguments.html:  # `--html page.html` names the input
        targets, arguments.html = [arguments.html], ""
    if len(targets) != 1:
        raise InputError("give one address or file to explain")
    out = arguments.out or arguments.html or (DEFAULT_PAGE if wants_page and sys.stdout.isatty() else "-")
    options = Options.from_settings(settings)
    if _is_file(targets[0]):
        inputs = Inputs(targets, arguments.url)
        if not inputs.is_one_page:
            raise InputError(f"{targets[0]} is not one page")
        check_apart(out, inputs.paths)
        candidate = judge(next(inputs.pages()), options)
    elif arguments.url:
        raise InputError(f"--url goes with a file, and {targets[0]} is none")
    else:
        candidate = fetch(targets[0])
    account = account_of(candidate, options)
    with replacing(out) as file:
        file.write((as_html(account) if wants_page else as_text(account, arguments.all)).encode(errors="replace"))
    if out != "-":
        say(f"Wrote {out}")


def _is_file(target: str) -> bool:
    """A mistyped file name must not be looked up as a host."""
    from crawler.offline.files import READABLE_NAME

    if "://" in target:
        return False
    first, _, rest = target.partition("/")
    has_host = rest and ("." in first or ":" in first)
    is_named_like_one = target.startswith(("/", ".", "~")) or (READABLE_NAME.search(target) and not has_host)
    return bool(target == "-" or is_named_like_one or Path(target).exists())
