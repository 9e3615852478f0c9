"""Running a command without Scrapy, which takes longer to import than a page takes to extract."""

import argparse
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module

from crawler.errors import InputError, WinnowError
from crawler.version import VERSION

COMMANDS = ("extract", "export", "report")
SCRAPY_OPTIONS = ("--logfile", "-L", "--loglevel", "--nolog", "--profile", "--pidfile", "--pdb")
# Imports and pages make many objects and few cycles. At the default of 700, collecting takes a twentieth of the time.
ALLOCATIONS_PER_COLLECTION = 100_000
INTERRUPTED, PIPE_CLOSED = 130, 141
OVERVIEW = f"""Winnow {VERSION} turns web addresses into clean JSON Lines.

usage: winnow COMMAND [options]

  capture URL...            capture pages, repos, a newsletter's posts or a digest's stories
  crawl SPIDER -a url=URL   run a spider: capture, awesome, substack, site or subscriptions
  extract PATH...           extract saved pages, folders and WARC files, with no network
  explain URL|FILE          show how a page is judged, and what is kept and dropped
  report                    write one HTML page about a run
  export                    write the current records as JSON Lines, Markdown files or chunks

winnow COMMAND --help tells more. Scrapy's other commands, such as list and settings, work too."""


def run_directly(words: list[str]) -> int | None:
    """The exit status, or None if the command is Scrapy's to run."""
    name = words[0] if words else "--help"
    if name in ("-h", "--help", "help", "--version"):
        print(f"Winnow {VERSION}" if name == "--version" else OVERVIEW)
        return 0
    if name not in COMMANDS or any(word.startswith(SCRAPY_OPTIONS) for word in words):
        return None
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    command = import_module(f"crawler.cli.{name}")
    parser = argparse.ArgumentParser(f"winnow {name}", f"%(prog)s {command.SYNTAX}", command.__doc__)
    command.add_arguments(parser)
    parser.add_argument("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="set a setting")
    arguments, rest = parser.parse_known_args(words[1:])
    if not all("=" in setting for setting in arguments.set):
        parser.error("use -s NAME=VALUE")
    project = vars(import_module(os.environ["SCRAPY_SETTINGS_MODULE"]))
    settings = project | dict(setting.split("=", 1) for setting in arguments.set)
    return guarded(lambda: command.run(arguments, settings), arguments, rest)


def operands(words: list[str]) -> list[str]:
    """What is left once the options are parsed, as Scrapy gives it."""
    end = words.index("--") if "--" in words else len(words)
    if unknown := [word for word in words[:end] if word.startswith("-") and word != "-"]:
        raise InputError(f"unknown option {unknown[0]}; see --help")
    return words[:end] + words[end + 1 :]


def guarded(run: Callable[[], None], arguments: argparse.Namespace, rest: list[str]) -> int:
    """Run a command with `rest` as its operands, and give the exit status. A failure is one line."""
    try:
        arguments.operands = operands(rest)
        run()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (WinnowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0
