"""Which site an address belongs to, roughly and fast: judging asks this of every link."""

import re

MIN_SHARED_NAME_CHARS = 5  # "ethical" of ethical.institute and EthicalML

_HOST = re.compile(r"(?:https?:)?//(?:[^/?#@]*@)?([^/?#:]+)", re.IGNORECASE)
# Second-level labels under which anyone can have a site: public suffixes such as co.uk, and blog hosts.
_SHARED = frozenset(
    """
    ac co com edu go gob gouv gov gv ne net or org
    bearblog beehiiv blogspot ghost github gitlab hashnode hatenablog herokuapp medium neocities netlify pages
    readthedocs substack tumblr vercel wordpress
    """.split()  # noqa: SIM905
)


def host_of(url: str) -> str:
    """In lower case and without `www.`; empty for a relative address."""
    match = _HOST.match(url)
    return match[1].lower().removeprefix("www.") if match else ""


def site_of_host(host: str) -> str:
    """The label that names the site: `example` for blog.example.co.uk and for example.github.io."""
    labels = host.split(".")
    if len(labels) < 2 or labels[-1].isdigit():
        return host
    return labels[-3] if len(labels) > 2 and labels[-2] in _SHARED else labels[-2]


def site_name(url: str) -> str:
    return site_of_host(host_of(url))


def is_named_like(owner: str, site: str) -> bool:
    """Whether a GitHub owner and a site go by the same name."""
    shorter, longer = sorted((re.sub(r"[^a-z0-9]", "", name) for name in (owner, site)), key=len)
    return shorter == longer or (len(shorter) >= MIN_SHARED_NAME_CHARS and longer.startswith(shorter))
