"""GitHub addresses: which repo a link points into, if any."""

import re

# First path segments that are GitHub's own pages, and so never an owner.
RESERVED = frozenset(
    """
    about account admin advisories api apps auth blog business careers case-studies categories changelog codespaces
    collections contact copilot customer-stories customers dashboard discussions downloads edu education enterprise
    enterprises events explore features files gist gists github-copilot guides help home images issues join languages
    legal login logout marketplace mcp mobile models new newsroom nonprofit notifications oauth open-source
    organizations orgs pages partners plans premium-support press pricing projects pulls readme repos repositories
    resources search security sessions settings showcases signin signup site site-policy solutions sponsors stars
    status support team teams topics trending trust-center user-attachments username users watching why-github
    """.split()  # noqa: SIM905
)

# Real owners end in a hyphen or double one, though new ones may not. Managed accounts have an underscore.
_OWNER = r"(?P<owner>[a-z0-9][a-z0-9_-]{0,38})"
_NAME = r"(?P<name>[a-z0-9._-]{1,104})"
_HOST = r"(?:(?:(?:git\+)?(?:https?|git|ssh):)?//)?(?:[^/?#@\s]*@)?(?:www\.)?github\.com(?::(?:443|80|22))?[/:]+"
_FLAGS = re.IGNORECASE | re.ASCII
_REPO_LINK = re.compile(rf"{_HOST}{_OWNER}/+{_NAME}(?![a-z0-9._-])(?P<path>/[^?#]*)?", _FLAGS)
_PROFILE_LINK = re.compile(rf"{_HOST}(?:(?:orgs|sponsors)/)?{_OWNER}/?(?:[?#]|$)", _FLAGS)
_TYPED_SLUG = re.compile(rf"{_OWNER}/{_NAME}/?", _FLAGS)
_RAW_README = re.compile(
    rf"(?:^https://raw\.githubusercontent\.com/|/(?=[^/]+/[^/]+/HEAD/)){_OWNER}/{_NAME}/[^?#]+", _FLAGS
)
_MAX_NAME_CHARS = 100


def _slug(match: re.Match[str] | None) -> str | None:
    if match is None or match["owner"].lower() in RESERVED:
        return None
    name = match["name"].rstrip(".")  # a full stop that ended the sentence
    if name.lower().endswith(".git"):
        name = name[:-4]
    return f"{match['owner']}/{name}" if name.strip(".") and len(name) <= _MAX_NAME_CHARS else None


def split_repo_link(url: str) -> tuple[str, str] | None:
    """The slug, and the path below the repo's front page: `("psf/requests", "issues/1")`."""
    match = _REPO_LINK.match(url.strip())
    slug = _slug(match)
    return (slug, (match["path"] or "").strip("/.,;:!) ")) if match and slug else None


def repo_slug(url: str) -> str | None:
    """`Owner/name` for any github.com link into a repo."""
    return _slug(_REPO_LINK.match(url.strip()))


def repo_root(url: str) -> str | None:
    """The slug, only if the address is the repo's front page."""
    found = split_repo_link(url)
    return found[0] if found and not found[1] else None


def parse_slug(text: str) -> str | None:
    """A typed `owner/repo`. An owner has no dot, which tells it from `example.com/page`."""
    return _slug(_TYPED_SLUG.fullmatch(text.strip()))


def profile_owner(url: str) -> str | None:
    """The owner whose profile or sponsor page the address is."""
    match = _PROFILE_LINK.match(url.strip())
    return match["owner"] if match and match["owner"].lower() not in RESERVED else None


def home_repo(url: str) -> str | None:
    """The repo that a page belongs to: a github.com address, or a raw file's on any base."""
    return repo_slug(url) or _slug(_RAW_README.search(url))


def owner_of(slug: str) -> str:
    """In lower case, for comparing."""
    return slug.partition("/")[0].lower()
