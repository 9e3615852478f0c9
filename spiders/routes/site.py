import re

from w3lib.url import safe_url_string

from crawler.addresses.canonical import canonical, resolve
from crawler.items import Candidate
from crawler.reading import ParsedPage
from crawler.refusals import Refusal
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.routes.route import UNREACHED
from spiders.routes.site_listings import ListingsRoute
from spiders.routes.site_scope import Scope, listed_posts
from spiders.routes.site_traps import Traps, looks_generated, shape
from spiders.routes.steps import FetchPage, Steps

LISTS_POSTS = ("index", "digest", "list", "js_wall", "thin")
LISTING_NAME = re.compile(r"(?P<sitemap>sitemap[^/]*\.(?:xml|txt)(?:\.gz)?)$|(?P<llms>/llms\.txt)$")
LOGIN_PATH = re.compile(r"log-?in|sign[-_]?in|/auth\b|/sso\b", re.IGNORECASE)


class SiteRoute(ListingsRoute):
    """Everything under an address: settles where the section is, and follows its links."""

    def __init__(self, source: Source, run: Run) -> None:
        super().__init__(source, run)
        self.traps = Traps(run.crawling)
        self.hrefs: set[str] = set()
        self.linked: set[str] = set()

    def start(self, visit: Visit) -> Steps:
        self.met.add(canonical(visit.url))
        if listing := LISTING_NAME.search(visit.url):
            yield from self.listing(visit.url, str(listing.lastgroup))
        else:
            yield FetchPage(visit.then(notes={"first": True}))

    def before(self, candidate: Candidate) -> None:
        if "first" in candidate.visit.notes and candidate.page and candidate.page.judgement.archetype not in UNREACHED:
            self._settle_scope(candidate)
        if candidate.page and candidate.status == 200 and self.traps.is_filler(candidate.visit, candidate.page.content):
            candidate.document.refusal = Refusal("thin", "But for its figures, it says the same few words as another.")
        if not self.is_wanted(candidate.visit.url) and not candidate.document.refusal:
            candidate.outcome = "expanded"
            candidate.visit = candidate.visit.then(notes=candidate.visit.notes | {"links_only": True})

    def _settle_scope(self, first: Candidate) -> None:
        if scope := Scope.of(self.source.url).after_redirect(first.document.url, self.saved_scope()):
            self.known_scope = scope
            with self.run.store.writing() as state:
                state.put("scopes", self.source.key, [scope.host, scope.path])
        else:
            first.document.refusal = Refusal("off_scope", f"It redirects to {first.document.url}")
            first.page = None  # nor are its links followed
            self.fail(first.document.refusal)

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
            yield from self.release()

    def _after_first(self, candidate: Candidate) -> Steps:
        landed, refusal = candidate.document.url, candidate.document.refusal
        self.first_refusal = refusal
        if self.arguments.get("depth") == 0 or (refusal and refusal.reason == "http_error" and not candidate.status):
            return
        yield from self.usual_listings(landed)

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
                yield from self.listing(url, str(listing.lastgroup))
            else:
                yield from self._linked(visit, url, notes)
        if "first" in visit.notes:
            announced = filter(None, (resolve(href, page.content.base_url) for href in page.feeds))
            feeds = [url for url in announced if "comments" not in url]
            with self.run.store.writing() as state:
                state.put("feeds", self.source.key, feeds)
            for url in feeds if self.arguments.get("depth") != 0 else ():
                yield from self.listing(url, "feed", named=True)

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
            self.add(visit.then(notes=notes | {"chain": chain}) if chain else visit)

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
