"""Addresses as people type them."""

import re

from ada_url import check_url

from crawler.addresses.github import parse_slug

LOCAL = re.compile(r"(?:localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:.]+\]|[\w-]+(?=:\d))(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
NAMED = re.compile(r"(?:[\w-]+\.)+[^\W\d_][\w-]+\.?(?::\d+)?(?:[/?#]|$)")
LOGIN = re.compile(r"(?!mailto:)[^\s/@:]+:[^\s/@]+@")
SCHEME = re.compile(r"https?://\S", re.IGNORECASE)


def with_scheme(typed: str) -> str:
    """A whole address for `example.com/page`, `localhost:8000` or `owner/repo`. Raises ValueError for anything else."""
    typed = typed.strip()
    login = LOGIN.match(typed)
    host_at = login.end() if login else 0
    if SCHEME.match(typed):
        address = typed
    elif typed.split() != [typed]:
        address = ""
    elif LOCAL.match(typed, host_at):
        address = f"http://{typed}"
    elif slug := parse_slug(typed):
        address = f"https://github.com/{slug}"
    else:
        address = f"https://{typed}" if NAMED.match(typed, host_at) else ""
    if not check_url(address):
        raise ValueError("it is not an http or https address, nor owner/repo")
    return address


def is_address(typed: str) -> bool:
    try:
        with_scheme(typed)
    except ValueError:
        return False
    return True
