"""One spelling for each web address."""

import hashlib
import re
from functools import lru_cache

from ada_url import join_url, normalize_url
from w3lib.url import canonicalize_url

from crawler.addresses.trackers import unwrap

MAX_LENGTH = 8000  # what RFC 9110 asks every server to accept

# Only names that never select content: `ref`, `source` and `id` often do.
TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|hsa_\w+|_hs(?:enc|mi)|__hs\w+|mc_[ce]id|mkt_tok|fbclid"
    r"|[gd]clid|[gw]braid|gad_source|msclkid|yclid|twclid|ttclid|igshid|li_fat_id|srsltid|_ga|_gl|_bhlid|vero_\w+"
    r"|oly_(?:anon|enc)_id|ck_subscriber_id|ref_src|ref_url|phpsessid|jsessionid"
    r"|isFreemail|triedRedirect|showWelcomeOnShare)(?:=|$)"
    r"|(?:sid|sess(?:ion)?_?id)=[0-9a-z]{16,}$",
    re.IGNORECASE,
)
SUBSTACK_TRACKING = re.compile(r"(?:r|publication_id|post_id|token)=")
SUBSTACK_SHARING = re.compile(
    r"isFreemail=|triedRedirect=|showWelcomeOnShare=|utm_source=(?:substack|share|post-email)"
)
PARTS = re.compile(r"(https?://)(?:[^/]*@)?([^/]*)([^?#]*)\??([^#]*)")
PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
FEED_KEY = re.compile(r"([?&][\w-]*(?:key|token|auth|secret|password|sig|signature)=|/private/)([^&/]+)", re.IGNORECASE)
USER_INFO = re.compile(r"(?<=://)[^\s/?#]*@")


def clean(url: str, base: str | None = None) -> str:
    """The address to request: absolute, unwrapped, with no fragment, password or tracking parameter."""
    # ada spells addresses as browsers do. Its URL object is slow to read, so its one string is split here.
    address = join_url(base, url) if base else normalize_url(url)
    if (target := unwrap(address)) != address:
        address = normalize_url(target)
    if not (parts := PARTS.match(address)):
        raise ValueError("only http and https addresses are fetched")
    scheme, host, path, query = parts.groups()
    address = scheme + host + PATH_SESSION.sub("", path)
    if query := query and _without_tracking(host, path, query):
        address += "?" + query
    if len(address) > MAX_LENGTH:
        raise ValueError(f"the address is longer than {MAX_LENGTH} characters")
    return address


def _without_tracking(host: str, path: str, query: str) -> str:
    pairs = [pair for pair in query.split("&") if pair and not TRACKING.match(pair)]
    if path.startswith("/p/") and (host.endswith(".substack.com") or SUBSTACK_SHARING.search(query)):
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


def without_keys(url: str) -> str:
    """A private feed's address with its key hidden. A short digest of the key keeps two such feeds apart."""
    return FEED_KEY.sub(lambda key: f"{key[1]}hidden-{hashlib.sha256(key[2].encode()).hexdigest()[:4]}", url)


def without_passwords(text: str) -> str:
    return USER_INFO.sub("", text)
