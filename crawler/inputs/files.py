from io import StringIO
from pathlib import Path

from w3lib.encoding import html_to_unicode

from crawler.errors import InputError

LARGEST_FILE = 256 * 1024 * 1024


def read_text(path: str) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE >> 20} MB; split it")
    return StringIO(html_to_unicode(None, content)[1], newline=None).read()
