"""One page as it arrived, from a download, a file or an archive."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Fetched:
    url: str  # after redirects; empty if unknown
    body: bytes | str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    # It has no furniture to strip: for page objects that hand over only a post's body.
    content_only: bool = False
    # The user asked for this page's entries (the awesome spider), not for the page.
    as_list: bool = False
