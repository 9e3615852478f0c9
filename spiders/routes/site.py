import re
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin, urlsplit

from protego import Protego
from w3lib.url import safe_url_string

from crawler.addresses.canonical import canonical, resolve
from crawler.items import Candidate
from crawler.reading import ParsedPage
from crawler.refusals import Refusal, Refused
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.routes.listings import addresses_in_text, read_feed, sitemap_entries
from spiders.routes.route import UNREACHED, Route
from spiders.routes.site_scope import Scope, html_twins, is_asset, listed_posts
from spiders.routes.site_traps import Traps, looks_generated, shape
from spiders.routes.steps import FetchData, FetchPage, Reply, Steps

LISTS_POSTS = ("index", "digest", "list", "js_wall", "thin")
LISTING_NAME = re.compile(r"(?P<sitemap>sitemap[^/]*\.(?:xml|txt)(?:\.gz)?)$|(?P<llms>/llms\.txt)$")
LOGIN_PATH = re.compile(r"log-?in|sign[-_]?in|/auth\b|/sso\b", re.IGNORECASE)
MOST_SITEMAP_LEVELS = 5


class SiteRoute(Route):
    """Everything under an address.

    The first page and the site's listings are read first, so that every page is requested with its sitemap date.
    Then all that this run and earlier ones have listed is released, which reaches pages behind an unchanged index.
    """

    def __init__(self, source: Source, run: Run) -> None:
        super().__init__(source, run)
        self.include = re.compile(self.arguments.get("include", ""))
        self.exclude = re.compile(self.arguments.get("exclude", "(?!)"))
        self.traps = Traps(run.crawling)
        self.hrefs: set[str] = set()
        self.linked: set[str] = set()
        self.stamps: dict[str, str] = {}
        self.waiting: deque[Visit] = deque()
        self.released = False
        self.kept = self.under_way = 0
        self.first_refusal: Refusal | None = None
        self.known_scope: Scope | None = None

    @property
    def scope(self) -> Scope:
        if not self.known_scope:
            self.known_scope = self._saved_scope() or Scope.of(self.source.url)
        return self.known_scope

    def _saved_scope(self) -> Scope | None:
        saved = self.run.store.state.get("scopes", self.source.key)
        return Scope(*saved) if saved else None

    def start(self, visit: Visit) -> Steps:
        self.met.add(canonical(visit.url))
        if listing := LISTING_NAME.search(visit.url):
            yield from self._listing(visit.url, str(listing.lastgroup))
        else:
            yield FetchPage(visit.then(notes={"first": True}))

    def before(self, candidate: Candidate) -> None:
        if "first" in candidate.visit.notes and candidate.page and candidate.page.judgement.archetype not in UNREACHED:
            self._settle_scope(candidate)
        if candidate.page and candidate.status == 200 and self.traps.is_filler(candidate.visit, candidate.page.content):
            candidate.document.refusal = Refusal("thin", "But for its figures, it says the same few words as another.")
        if not self._is_wanted(candidate.visit.url) and not candidate.document.refusal:
            candidate.outcome = "expanded"
            candidate.visit = candidate.visit.then(notes=candidate.visit.notes | {"links_only": True})

    def _settle_scope(self, first: Candidate) -> None:
        if scope := Scope.of(self.source.url).after_redirect(first.document.url, self._saved_scope()):
            self.known_scope = scope
            with self.run.store.writing() as state:
                state.put("scopes", self.source.key, [scope.host, scope.path])
        else:
            first.document.refusal = Refusal("off_scope", f"It redirects to {first.document.url}")
            first.page = None  # nor are its links followed
            self.fail(first.document.refusal)

    def _is_wanted(self, url: str) -> bool:
        return bool(self.include.search(url)) and not self.exclude.search(url)

    def after(self, candidate: Candidate) -> Steps:
        visit, page, refusal = candidate.visit, candidate.page, candidate.document.refusal
        self.under_way = max(0, self.under_way - 1)
        self.kept += candidate.outcome in ("new", "changed", "unchanged")
        if refusal and refusal.reason == "trap":
            self.run.memory.unlist(visit)
        if "first" in visit.notes:
            yield from self._after_first(candidate)
        if candidate.outcome != "expanded":
            yield from super().after(candidate)
        new_links: dict[str, dict[str, object]] = {}
        if page and candidate.status == 200 and "leaf" not in visit.notes:
            self.met.add(candidate.document.url)
            new_links = self._new_links(page)
            yield from self._follow(visit, page, new_links)
        self.traps.note(candidate, list(new_links))
        if self.released and "depth" not in self.arguments:  # with a depth, level by level, so that depths are true
            yield from self._release()

    def _after_first(self, candidate: Candidate) -> Steps:
        landed, refusal = candidate.document.url, candidate.document.refusal
        self.first_refusal = refusal
        if self.arguments.get("depth") == 0 or (refusal and refusal.reason == "http_error" and not candidate.status):
            return
        root = urljoin(landed if self.scope.on_site(landed) else self.source.url, "/")
        named = self.run.sitemaps.get(urlsplit(root).netloc)
        if named is None:
            yield from self._listing(f"{root}robots.txt", "robots")
        for url in named or ():
            yield from self._listing(resolve(url, root), "sitemap", named=True)
        for folder in dict.fromkeys((root, f"{root}{self.scope.path[1:]}/" if self.scope.path else root)):
            yield from self._listing(f"{folder}sitemap.xml", "sitemap")
            yield from self._listing(f"{folder}llms.txt", "llms")
        for url in self.run.store.state.get("feeds", self.source.key) or ():
            yield from self._listing(url, "feed", named=True)

    def _new_links(self, page: ParsedPage) -> dict[str, dict[str, object]]:
        """The addresses that no page has linked before, each with the notes for its visit."""
        base, scope = page.content.base_url, self.scope
        found: dict[str, dict[str, object]] = {}
        if page.judgement.archetype in LISTS_POSTS:
            for post in listed_posts(page.content, scope):
                found[post] = {"post": True} if scope.has(post) else {"post": True, "leaf": True}
        folder = base.partition("?")[0].rpartition("/")[0]
        for link in page.content.links:
            href = link.href.partition("#")[0]
            if not href or not scope.may_have(href):
                continue
            # Most that are left are the section's navigation, met on every page.
            is_rooted = href.startswith(("/", "http:", "https:"))
            key = href if is_rooted else f"{base if href.startswith('?') else folder} {href}"
            if key not in self.hrefs and (url := resolve(href, base)) and scope.on_site(url):
                self.hrefs.add(key)
                if scope.has(url):
                    found.setdefault(url, {})
        found = {url: notes for url, notes in found.items() if url not in self.linked}
        self.linked.update(found)
        return found

    def _follow(self, visit: Visit, page: ParsedPage, links: dict[str, dict[str, object]]) -> Steps:
        for url, notes in links.items():
            if listing := LISTING_NAME.search(url):
                yield from self._listing(url, str(listing.lastgroup))
            else:
                yield from self._linked(visit, url, notes)
        if "first" in visit.notes:
            announced = filter(None, (resolve(href, page.content.base_url) for href in page.feeds))
            feeds = [url for url in announced if "comments" not in url]
            with self.run.store.writing() as state:
                state.put("feeds", self.source.key, feeds)
            for url in feeds if self.arguments.get("depth") != 0 else ():
                yield from self._listing(url, "feed", named=True)

    def _linked(self, parent: Visit, url: str, notes: dict[str, object]) -> Steps:
        if canonical(url) in self.met:
            return
        series = shape(url)
        chain = parent.notes.get("chain", 0) + 1 if series == shape(parent.url) else 0
        visit = Visit(self.source, url, via=self.source.url, depth=parent.depth + 1, notes=notes)
        if refusal := self.traps.objection(url, chain):
            if self.first_meeting(f"trap {series}"):
                yield Candidate.refused(visit, refusal)
        else:
            self._add(visit.then(notes=notes | {"chain": chain}) if chain else visit)

    def _add(self, visit: Visit) -> None:
        """A page that `include` leaves out is still read if it may lead to others."""
        if visit.depth > self.arguments.get("depth", visit.depth) or self.exclude.search(visit.url):
            return
        if is_asset(visit.url):
            self.run.summary.note(f"{self.source.url}: links to images, media and archives were not requested.")
            return
        if not self._is_wanted(visit.url) and visit.notes.keys() & {"leaf", "named"}:
            return
        if self.first_meeting(canonical(visit.url)):
            is_new = self.run.memory.enlist(visit)
            self.waiting.append(
                visit.then(notes=visit.notes | {"new": True}) if is_new and "limit" in self.arguments else visit
            )

    def _listing(self, url: str | None, step: str, named: bool = False, level: int = 0) -> Iterator[FetchData]:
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
            yield from self._listing(resolve(url, reply.url), "sitemap", named=True)

    def on_sitemap(self, visit: Visit, reply: Reply) -> Steps:
        # A bare date cannot show a second edit on its own day.
        yesterday = (datetime.now(UTC) - timedelta(days=1)).date().isoformat()
        for is_sitemap, address, date in sitemap_entries(reply.body, self.run.crawling.max_listing_size):
            url = resolve(address, reply.url) if is_sitemap or self.scope.may_have(address) else None
            if is_sitemap:
                yield from self._listing(url, "sitemap", named=True, level=visit.depth + 1)
            elif url and self._add_named([url]) and date and not (len(date) == len(yesterday) and date >= yesterday):
                self.stamps[url] = date

    def on_llms(self, visit: Visit, reply: Reply) -> Steps:
        if not reply.body.lstrip().startswith(b"<"):  # many sites answer any address with a page
            self._add_named(filter(None, (resolve(address, reply.url) for address in addresses_in_text(reply.body))))
        yield from ()

    def on_feed(self, visit: Visit, reply: Reply) -> Steps:
        feed = read_feed(reply.body, reply.url)
        self._add_named((item.url for item in feed.items) if feed else (), anywhere=self.scope.has(visit.url))
        yield from ()

    def _add_named(self, urls: Iterable[str], anywhere: bool = False) -> bool:
        """Take what a listing names. The section's own feed may name posts anywhere on the site."""
        added = False
        for url in urls:
            inside = self.scope.has(url)
            if inside or (anywhere and self.scope.on_site(url)):
                notes = {"named": True} if inside else {"named": True, "post": True, "leaf": True}
                depth = self.scope.levels_below(url) if inside else 1
                self._add(Visit(self.source, url, via=self.source.url, depth=depth, notes=notes))
                added = True
        return added

    def at_rest(self) -> Iterator[FetchPage]:
        self.under_way = 0
        if not self.released:
            self.released = True
            self.waiting.extend(
                visit for visit in self.run.memory.listed(self.source) if self.first_meeting(canonical(visit.url))
            )
            if "limit" in self.arguments:  # so that a rerun takes what is new, and then the same pages as before
                self.waiting = deque(
                    sorted(self.waiting, key=lambda visit: ("new" not in visit.notes, not self._has_record(visit)))
                )
        yield from self._release()
        if not self.under_way and self.waiting:
            self.run.summary.note(
                f"{self.source.url}: stopped at the limit, with {len(self.waiting)} addresses unvisited."
            )
        elif not (self.under_way or self.kept) and self.first_refusal and self.first_refusal.reason in UNREACHED:
            self.fail(self.first_refusal)

    def _has_record(self, visit: Visit) -> bool:
        known = self.run.memory.recall(visit)
        return bool(known and known.record and not known.refusal)

    def _release(self) -> Iterator[FetchPage]:
        while self.waiting and self.kept + self.under_way < self.arguments.get("limit", float("inf")):
            visit = self.waiting.popleft()
            if not self.met.isdisjoint(html_twins(visit.url)):
                continue
            self.under_way += 1
            # An index gains links while its date stays the same.
            stamp = self.stamps.pop(visit.url, None)
            known = self.run.memory.recall(visit) if stamp else None
            yield FetchPage(visit.then(stamp=stamp) if stamp and (not known or known.record) else visit)

    def objection(self, visit: Visit, url: str) -> Refusal | None:
        if url in (visit.url, safe_url_string(visit.url)):
            is_suspect = looks_generated(url) and visit.notes.keys().isdisjoint({"first", "named"})
            is_suspect = is_suspect and shape(url) not in self.traps.fruitful and not self.run.memory.recall(visit)
            return self.traps.objection(url) if is_suspect else None
        if "first" in visit.notes:
            return None
        if self.exclude.search(url):
            return Refusal("off_scope", f"It redirects to {url}, which is excluded.")
        if self.scope.has(url) or ("post" in visit.notes and self.scope.on_site(url)):
            return None
        return Refusal("login_wall" if LOGIN_PATH.search(url) else "off_scope", f"It redirects to {url}")
