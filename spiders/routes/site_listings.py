from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin, urlsplit

from protego import Protego

from crawler.addresses.canonical import resolve
from crawler.items import Candidate
from crawler.refusals import Refused
from crawler.visit import Visit
from spiders.routes.listings import addresses_in_text, read_feed, sitemap_entries
from spiders.routes.site_frontier import FrontierRoute
from spiders.routes.steps import FetchData, Reply, Steps

MOST_SITEMAP_LEVELS = 5


class ListingsRoute(FrontierRoute):
    """Finds a section's pages in the site's sitemaps, feeds and llms.txt."""

    def usual_listings(self, landed: str) -> Iterator[FetchData]:
        root = urljoin(landed if self.scope.on_site(landed) else self.source.url, "/")
        named = self.run.sitemaps.get(urlsplit(root).netloc)
        if named is None:
            yield from self.listing(f"{root}robots.txt", "robots")
        for url in named or ():
            yield from self.listing(resolve(url, root), "sitemap", named=True)
        for folder in dict.fromkeys((root, f"{root}{self.scope.path[1:]}/" if self.scope.path else root)):
            yield from self.listing(f"{folder}sitemap.xml", "sitemap")
            yield from self.listing(f"{folder}llms.txt", "llms")
        for url in self.run.store.state.get("feeds", self.source.key) or ():
            yield from self.listing(url, "feed", named=True)

    def listing(self, url: str | None, step: str, named: bool = False, level: int = 0) -> Iterator[FetchData]:
        """`named` says that the site pointed to it, so that its failure is worth a refusal."""
        if url and level < MOST_SITEMAP_LEVELS and self.first_meeting(f"listing {url}"):
            yield FetchData(Visit(self.source, url, step, self.source.url, level, notes={"named": named}), url)

    def on_data(self, visit: Visit, reply: Reply) -> Steps:
        refusal = reply.refusal
        try:
            if not refusal:
                yield from super().on_data(visit, reply)
        except Refused as refused:
            refusal = refused.refusal
        if refusal and (visit.notes["named"] or refusal.reason == "too_large" or visit.url == self.source.url):
            self.first_refusal = self.first_refusal or refusal
            yield Candidate.refused(visit, refusal)

    def on_robots(self, visit: Visit, reply: Reply) -> Steps:
        for url in Protego.parse(reply.body.decode(errors="replace")).sitemaps:
            yield from self.listing(resolve(url, reply.url), "sitemap", named=True)

    def on_sitemap(self, visit: Visit, reply: Reply) -> Steps:
        # A bare date cannot show a second edit on its own day.
        yesterday = (datetime.now(UTC) - timedelta(days=1)).date().isoformat()
        for is_sitemap, address, date in sitemap_entries(reply.body, self.run.crawling.max_listing_size):
            url = resolve(address, reply.url) if is_sitemap or self.scope.may_have(address) else None
            if is_sitemap:
                yield from self.listing(url, "sitemap", named=True, level=visit.depth + 1)
            elif url and self._take_named([url]) and date and not (len(date) == len(yesterday) and date >= yesterday):
                self.stamps[url] = date

    def on_llms(self, visit: Visit, reply: Reply) -> Steps:
        if not reply.body.lstrip().startswith(b"<"):  # many sites answer any address with a page
            self._take_named(filter(None, (resolve(address, reply.url) for address in addresses_in_text(reply.body))))
        yield from ()

    def on_feed(self, visit: Visit, reply: Reply) -> Steps:
        feed = read_feed(reply.body, reply.url)
        self._take_named((item.url for item in feed.items) if feed else (), anywhere=self.scope.has(visit.url))
        yield from ()

    def _take_named(self, urls: Iterable[str], anywhere: bool = False) -> bool:
        """Take what a listing names. The section's own feed may name posts anywhere on the site."""
        added = False
        for url in urls:
            inside = self.scope.has(url)
            if inside or (anywhere and self.scope.on_site(url)):
                notes = {"named": True} if inside else {"named": True, "post": True, "leaf": True}
                depth = self.scope.levels_below(url) if inside else 1
                self.add(Visit(self.source, url, via=self.source.url, depth=depth, notes=notes))
                added = True
        return added
