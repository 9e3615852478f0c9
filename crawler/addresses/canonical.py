"""One spelling for each web address."""

import re
from functools import lru_cache

from ada_url import URL
from w3lib.url import canonicalize_url

from crawler.addresses.trackers import unwrap

MAX_LENGTH = 8000  # what RFC 9110 asks every server to accept

# Only names that never select content: `ref`, `source` and `id` often do.
TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|hsa_\w+|_hs(?:enc|mi)|__hs\w+|mc_[ce]id|mkt_tok|fbclid"
    r"|[gd]clid|[gw]braid|gad_source|msclkid|yclid|twclid|ttclid|igshid|li_fat_id|srsltid|_ga|_gl|_bhlid|vero_\w+"
    r"|oly_(?:anon|enc)_id|ck_subscriber_id|ref_src|ref_url|phpsessid|jsessionid"
    r"|isFreemail|triedRedirect|showWelcomeOnShare)(?:=|$)",
    re.IGNORECASE,
)
SUBSTACK_TRACKING = re.compile(r"(?:r|publication_id|post_id|token)=")
SUBSTACK_SHARING = re.compile(
    r"isFreemail=|triedRedirect=|showWelcomeOnShare=|utm_source=(?:substack|share|post-email)"
)
PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
USER_INFO = re.compile(r"(?<=://)[^\s/]*@")


def clean(url: str, base: str | None = None) -> str:
    """The address to request: absolute, unwrapped, with no fragment, password or tracking parameter."""
    parsed = URL(url, base=base)
    target = unwrap(parsed.href)
    if target != parsed.href:
        parsed = URL(target)
    if parsed.protocol not in ("http:", "https:"):
        raise ValueError("only http and https addresses are fetched")
    address = parsed.origin + PATH_SESSION.sub("", parsed.pathname)
    if query := _without_tracking(parsed):
        address += "?" + query
    if len(address) > MAX_LENGTH:
        raise ValueError(f"the address is longer than {MAX_LENGTH} characters")
    return address


def _without_tracking(parsed: URL) -> str:
    query = parsed.search[1:]
    if not query:
        return ""
    pairs = [pair for pair in query.split("&") if pair and not TRACKING.match(pair)]
    if parsed.pathname.startswith("/p/") and (
        parsed.hostname.endswith(".substack.com") or SUBSTACK_SHARING.search(query)
    ):
        pairs = [pair for pair in pairs if not SUBSTACK_TRACKING.match(pair)]
    return "&".join(pairs)


@lru_cache(maxsize=4096)
def canonical(url: str) -> str:
    """The address to compare and store. Raises ValueError if it is no web address."""
    return canonicalize_url(clean(url))


def resolve(href: str, base: str) -> str | None:
    """Where a link leads, or None if that is no web address."""
    try:
        return clean(href, base)
    except ValueError:
        return None


def without_passwords(text: str) -> str:
    return USER_INFO.sub("", text)
