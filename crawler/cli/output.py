"""Where a command's results and messages go."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from crawler.errors import InputError, StorageError

TERMINAL_INTERVAL, LOG_INTERVAL = 0.2, 2.0
CLEAR_LINE = "\r\x1b[K"


def say(*lines: str) -> None:
    print((CLEAR_LINE if sys.stderr.isatty() else "") + "\n".join(lines), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_apart(target: str | None, inputs: Iterable[Path]) -> None:
    """Output replaces a file, which must not be one that is being read."""
    if target and target != "-":
        path = Path(target).expanduser().resolve()
        if clash := next((each for each in inputs if path.is_relative_to(each.resolve())), None):
            raise InputError(f"the output {target} would overwrite or mix with {clash}; name another place")


@contextmanager
def replacing(target: str) -> Iterator[BinaryIO]:
    """Standard output for `-`. A file is replaced only once its successor is whole."""
    if target == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(target).expanduser()
    is_special = path.exists() and not path.is_file()  # a pipe or a device is written as it is
    path = path if is_special else path.resolve()
    draft = path if is_special else path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("wb")
    except OSError as error:
        raise StorageError(f"cannot write {target}: {error.strerror}") from None
    try:
        with file:
            yield file
        if not is_special:
            draft.replace(path)
    finally:
        with suppress(OSError):
            if not is_special:
                draft.unlink()


class Progress:
    """A live line on a terminal, and a plain line now and then anywhere else. Quick work shows nothing."""

    def __init__(self, label: str, total: int) -> None:
        self.label, self.total, self.done = label, max(total, 1), 0
        self.live = sys.stderr.isatty()
        self.interval = TERMINAL_INTERVAL if self.live else LOG_INTERVAL
        self.due = time.monotonic() + self.interval

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.live:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        if (moment := time.monotonic()) >= self.due:
            self.due = moment + self.interval
            line = f"{self.label}: {min(self.done / self.total, 1):.0%}"
            print(CLEAR_LINE + line if self.live else line + "\n", end="", file=sys.stderr, flush=True)
