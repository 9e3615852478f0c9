"""A stand-in for a Substack publication, built from what is known of its API."""

from datetime import UTC, datetime, timedelta

from tests.support.pages import article, page, rss
from tests.support.server import Reply

HEADERS = {"x-served-by": "Substack"}
SHORT_FIRST_PAGE = 23


class Substack:
    """Every tenth post is paid, and every fourth is in the section `essays`."""

    def __init__(self, site, count):
        self.site = site
        self.rows = []
        site["/api/v1/archive"] = self.archive
        site["/feed"] = self.feed
        site["/"] = Reply(page("Harbour Letters", "<h1>Harbour Letters</h1><p>Click to read.</p>"), headers=HEADERS)
        for _ in range(count):
            self.publish()

    def publish(self):
        number = len(self.rows) + 1
        slug = f"letter-{number}"
        row = {
            "id": number,
            "slug": slug,
            "title": f"Notes on {slug}",
            "type": "newsletter",
            "audience": "everyone" if number % 10 else "only_paid",
            "post_date": (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)).strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "canonical_url": self.site.url(f"/p/{slug}"),
            "section_slug": None if number % 4 else "essays",
            "publishedBylines": [{"name": "Harbour Desk"}],
            "wordcount": 400,
        }
        self.rows.insert(0, row)
        self.site[f"/p/{slug}"] = Reply(article(slug), headers=HEADERS)
        return row["canonical_url"]

    def urls(self, audience="everyone"):
        """Newest first."""
        return [row["canonical_url"] for row in self.rows if row["audience"] == audience]

    def archive(self, hit):
        offset, limit = int(hit.query.get("offset", 0)), int(hit.query.get("limit", 12))
        if limit > 50:
            return Reply({"errors": [{"param": "limit"}]}, 400)
        return Reply(self.rows[offset : offset + (limit if offset else min(limit, SHORT_FIRST_PAGE))], headers=HEADERS)

    def feed(self, hit):
        previews = {
            url: f'<p>It begins.</p><p>\n<a href="{url}">\nRead more\n</a>\n</p>' for url in self.urls("only_paid")
        }
        return Reply(
            rss([row["canonical_url"] for row in self.rows[:20]], previews, "Substack"), type="application/xml"
        )
