"""Click trackers: finding the target without a request, and removing what identifies the reader.

Requesting a tracker registers a click in the reader's name, so nothing here touches the network.
"""

import base64
import json
import re
import zlib
from collections.abc import Callable
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

MAX_NESTED_TRACKERS = 5
MAX_PAYLOAD_BYTES = 16_384

# Query keys that name the recipient of an e-mail, on whatever site the link leads to.
_READER_KEYS = (
    "mc_eid|ck_subscriber_id|_bhlid|_hsenc|_hsmi|mkt_tok|ml_subscriber|ml_subscriber_hash|vero_id|_kx|__s|"
    "oly_enc_id|sc_uid|jwt_token|last_resource_guid"
)
_READER_KEY = re.compile(rf"(?:{_READER_KEYS})$")
_SUBSTACK_READER_KEY = re.compile(r"(?:token|r|j|s|submitLike|isFreemail|triggerShare)$")
_MAILCHIMP_READER_KEY = re.compile(r"e$")

_TELLING_KEY = re.compile(rf"[?&](?:{_READER_KEYS}|url|[qure]|publication_id)=")
# The whole path of these is a token for one reader and one link. It cannot be taken out.
_PERSONAL = re.compile(
    r"^https?://[^/]+/(?:ss/c/|[lu]s/click\?|wf/click\?|tr/cl/|mk/cl/|e3t/|e2t/|e/c/ey|c/eJ|f/a/[\w-]+~~/)"
    r"|^https?://(?:click|open|unsubscribe)\.(?:convertkit|kit)-mail\d*\.com/"
)
_OPAQUE = re.compile(
    r"^https?://(?:[^/]+\.)?(?:substack\.com/redirect/|list-manage\.com/track/|links\.tldrnewsletter\.com/)|"
    r"^https?://[^/]+/link/\d+/\w+$"
)
# Redirectors that carry the target in a query key: host and path, then the keys.
_QUERY_REDIRECTORS = (
    (re.compile(r"(?:www\.)?google\.[a-z.]{2,6}/url$"), ("q", "url")),
    (re.compile(r"lm?\.facebook\.com/l\.php$"), ("u",)),
    (re.compile(r"[\w.]+\.safelinks\.protection\.outlook\.com/"), ("url",)),
    (re.compile(r"(?:www\.)?linkedin\.com/redir/"), ("url",)),
    (re.compile(r"(?:www\.)?youtube\.com/redirect$"), ("q",)),
    (re.compile(r"out\.reddit\.com/"), ("url",)),
)
_MAIL_HOST = re.compile(r"(?:clicks?|links?|track|tracking|email|e)\d*\.")


def _from_base64(text: str) -> bytes:
    text = unquote(text).rstrip("=")
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def _is_substack(parts: SplitResult) -> bool:
    return f".{parts.hostname}".endswith(".substack.com")


def _amazon_ses(parts: SplitResult) -> str | None:
    """TLDR and others who send through SES: `/CL0/<target>/1/...`."""
    segments = parts.path.split("/")
    return unquote(segments[2]) if len(segments) > 2 and segments[1] in ("CL0", "L0") else None


def _base64_segment(parts: SplitResult) -> str | None:
    """ConvertKit, Axios and Morning Brew. `aHR0` is how `http` starts; image proxies use it too, hence the host."""
    if _MAIL_HOST.match(parts.netloc) or parts.path.startswith("/click/"):
        for segment in parts.path.split("/"):
            if segment.startswith("aHR0"):
                return _from_base64(segment).decode()
    return None


def _substack(parts: SplitResult) -> str | None:
    if _is_substack(parts) and parts.path.startswith("/redirect/2/"):
        payload = json.loads(_from_base64(parts.path.removeprefix("/redirect/2/").partition(".")[0]))
        return str(payload.get("e")) if isinstance(payload, dict) else None
    if _is_substack(parts) and parts.path.startswith("/c/"):
        query = zlib.decompressobj().decompress(_from_base64(parts.path[3:]), MAX_PAYLOAD_BYTES).decode()
        return parse_qs(query).get("l", [""])[0]
    return None


def _query_redirector(parts: SplitResult) -> str | None:
    for place, keys in _QUERY_REDIRECTORS:
        if place.match(parts.netloc + parts.path):
            query = parse_qs(parts.query)
            return next((query[key][0] for key in keys if key in query), None)
    return None


_DECODERS: tuple[Callable[[SplitResult], str | None], ...] = (
    _amazon_ses,
    _base64_segment,
    _substack,
    _query_redirector,
)


def _target(parts: SplitResult) -> str | None:
    for decode in _DECODERS:
        try:
            target = decode(parts)
        except (ValueError, zlib.error, RecursionError):  # a damaged payload leaves the tracker opaque
            continue
        if target and target.startswith(("http://", "https://")):
            return target
    return None


def _without_reader(url: str, parts: SplitResult) -> str:
    patterns = [_READER_KEY]
    # On a custom domain, only the company that a key keeps shows it to be Substack's.
    if _is_substack(parts) or (parts.path.startswith("/p/") and re.search("publication_id=|utm_", parts.query)):
        patterns.append(_SUBSTACK_READER_KEY)
    if parts.netloc.endswith(("list-manage.com", "campaign-archive.com", "mailchi.mp")):
        patterns.append(_MAILCHIMP_READER_KEY)
    pairs = parts.query.split("&")
    kept = [pair for pair in pairs if not any(pattern.match(pair.partition("=")[0]) for pattern in patterns)]
    if _is_substack(parts):  # sign-in and subscribe links carry a second address, with its own token
        kept = [pair for pair in kept if "token%3D" not in pair]
    return url if len(kept) == len(pairs) else parts._replace(query="&".join(kept)).geturl()


def _may_track(url: str) -> bool:
    """Quickly false for most addresses."""
    if "L0/" in url or "/aHR0" in url or "substack.com" in url:
        return True
    return "?" in url and _TELLING_KEY.search(url, url.index("?")) is not None


def unwrap(url: str) -> str:
    """The address behind any click trackers, without readers' tokens. Other addresses come back unchanged."""
    for _ in range(MAX_NESTED_TRACKERS):
        if not _may_track(url):
            break
        try:
            parts = urlsplit(url)
        except ValueError:
            break
        target = _target(parts)
        if target is None:
            return _without_reader(url, parts)
        url = target
    return url


def identifies_reader(url: str) -> bool:
    """Whether an unwrapped address is still one reader's own. Such a link belongs in no record."""
    return _PERSONAL.match(url) is not None


def is_opaque(url: str) -> bool:
    """Whether an unwrapped address is a tracker that only a request can resolve."""
    return identifies_reader(url) or _OPAQUE.match(url) is not None
