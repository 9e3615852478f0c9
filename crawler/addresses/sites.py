"""Which site an address belongs to, roughly and fast: judging asks this of every link."""

import re

MIN_SHARED_NAME_CHARS = 5  # "ethical" of ethical.institute and EthicalML

_HOST = re.compile(r"(?:https?:)?//(?:[^/?#@]*@)?((\[[^/\]]*\]|[^/?#:]+)(?::\d+)?)", re.IGNORECASE)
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
    return match[2].lower().removeprefix("www.") if match else ""


def is_nameless(host: str) -> bool:
    """An IP address or a bare machine name, which says nothing of whose site it is."""
    return "." not in host or host[-1].isdigit()


def site_name(url: str) -> str:
    """The label that names the site: `example` for blog.example.co.uk and for example.github.io."""
    match = _HOST.match(url)
    if match is None:
        return ""
    if is_nameless(match[2]):
        return match[1].lower()  # there each port is a site
    labels = match[2].lower().removeprefix("www.").split(".")
    return labels[-3] if len(labels) > 2 and labels[-2] in _SHARED else labels[max(len(labels) - 2, 0)]


def is_named_like(owner: str, site: str) -> bool:
    """Whether a GitHub owner and a site go by the same name."""
    shorter, longer = sorted((re.sub(r"[^a-z0-9]", "", name) for name in (owner, site)), key=len)
    return shorter == longer or (len(shorter) >= MIN_SHARED_NAME_CHARS and longer.startswith(shorter))
