"""A Substack's feed in the shape of its archive API, for when that fails."""

import re
from typing import Any

from spiders.routes.listings import FeedItem, read_feed
from spiders.routes.steps import Reply

# A feed has no audience field. A paid post's preview ends in a lone link to itself.
CLOSING_LINK = re.compile(r"""<p>\s*<a href=["']([^"'?#]+)[^<>]*>\s*Read more\s*</a>\s*</p>\s*$""")


def feed_rows(reply: Reply) -> list[dict[str, Any]] | None:
    """None unless the reply is a feed that Substack may have made."""
    feed = None if reply.refusal else read_feed(reply.body, reply.url)
    if feed is None or "substack" not in (feed.generator.lower() or "substack"):
        return None
    return [_row(item) for item in feed.items]


def _row(item: FeedItem) -> dict[str, Any]:
    slug = item.url.partition("?")[0].partition("/p/")[2]
    closing = CLOSING_LINK.search(item.body[-1000:])
    return {
        "slug": slug,
        "canonical_url": item.url,
        "title": item.title,
        "post_date": item.published,
        "publishedBylines": [{"name": name} for name in item.authors],
        "audience": "only_paid" if closing and closing[1].endswith(f"/p/{slug}") else "everyone",
    }
