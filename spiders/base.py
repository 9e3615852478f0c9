"""What the spiders share: they turn a route's steps into requests and items, and give every address an outcome."""

import hashlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawler.addresses.canonical import clean, without_keys, without_passwords
from crawler.addresses.github import repo_root
from crawler.errors import InputError, WinnowError
from crawler.extensions.progress import candidate_settled
from crawler.fetched import Fetched
from crawler.inputs.arguments import ACCEPTED, parse_arguments, parse_pick
from crawler.items import Candidate, stored_address
from crawler.middlewares.failures import Stopping, refusal_for
from crawler.pages import AnyPage, fetched_from
from crawler.reading import ParsedPage
from crawler.records import repo_url
from crawler.refusals import Refusal
from crawler.run import Run
from crawler.storage.archive import to_warc
from crawler.visit import Source, Visit
from spiders.routes.awesome import AwesomeRoute
from spiders.routes.capture import CaptureRoute
from spiders.routes.feed import FeedRoute
from spiders.routes.route import ONE_HOP, Route
from spiders.routes.shared import SHARED_ROUTES
from spiders.routes.site import SiteRoute
from spiders.routes.steps import Ask, FetchData, FetchPage, Read, Reply, Start, Steps
from spiders.routes.substack import SubstackRoute

ROUTES: dict[str, type[Route]] = {
    "capture": CaptureRoute,
    "awesome": AwesomeRoute,
    "substack": SubstackRoute,
    "site": SiteRoute,
    "feed": FeedRoute,
}
PDF_ADDRESS = re.compile(r"[./]pdf(?:$|[/?])", re.IGNORECASE)
Requests = AsyncIterator[Request]


class WinnowSpider(Spider):
    inputs: ClassVar[tuple[str, ...]] = ("url",)

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self._job = run.summary.job  # for %(_job)s in a feed's name
        self.routes: dict[str, Route] = {}
        self.answered = False
        self.first_failure: str | None = None

    @classmethod
    def prepare(cls, settings: BaseSettings, given: Mapping[str, Any]) -> Run:
        """Check arguments and settings, and open the data folder. Raises WinnowError."""
        given = dict(given)
        job = given.pop("_job", None)
        given.pop("_version", None)
        arguments = parse_arguments(given, (*cls.inputs, *ACCEPTED.get(cls.name, ()), "dry_run", "force"), cls.name)
        run = Run(settings, cls.name, job, arguments.pop("dry_run", False), arguments.pop("force", False))
        inputs = {name: arguments.pop(name) for name in cls.inputs if name in arguments}
        run.seeds = list(cls.seeds(run, inputs, arguments))
        run.open()
        return run

    @classmethod
    def seeds(cls, run: Run, inputs: dict[str, Any], arguments: dict[str, Any]) -> Iterable[Visit]:
        if not inputs.get("url"):
            raise InputError(f"{cls.name} needs an address: -a url=...")
        return [seed(run, cls.name, inputs["url"], arguments)]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, run: Run | None = None, **given: Any) -> Self:
        spider = super().from_crawler(crawler, run or cls.prepare(crawler.settings, given))
        crawler.signals.connect(spider.at_rest, signals.spider_idle)
        return spider

    def route(self, source: Source) -> Route:
        if source.key not in self.routes:
            kinds = ROUTES | SHARED_ROUTES if self.run.fleet else ROUTES
            self.routes[source.key] = kinds[source.kind](source, self.run)
        return self.routes[source.key]

    async def start(self) -> Requests:
        for visit in self.run.seeds:
            async for request in self.act(iter([Start(visit)])):
                yield request

    async def parse_page(self, response: Response, page: AnyPage) -> Requests:
        visit = self._answered(response)
        page.fetched.as_list = "as_list" in visit.notes
        hops = zip(response.meta.get("redirect_urls", ()), response.meta.get("redirect_reasons", ()), strict=True)
        redirects = {stored_address(url): reason in (301, 308) for url, reason in hops}
        if response.status == 304 and "remembered" in response.flags:
            page.fetched.url = ""
        async for request in self.read(visit, page.fetched, page.to_item, redirects):
            yield request

    def parse_data(self, response: Response) -> Requests:
        visit = self._answered(response)
        return self.act(self.route(visit.source).on_data(visit, Reply.of(fetched_from(response))))

    async def failed(self, failure: Failure) -> Requests:
        request: Request = failure.request  # type: ignore[attr-defined]
        if isinstance(failure.value, WinnowError):
            raise failure.value
        if isinstance(failure.value, Stopping) or not self.crawler.engine.running:
            return
        assert failure.value
        visit, refusal = Visit.from_json(request.meta["visit"]), refusal_for(failure.value)
        self.answered |= refusal.reason == "too_large"
        self.first_failure = self.first_failure or f"{visit.url}: {refusal.detail}"
        route = self.route(visit.source)
        if request.meta.get("is_page"):
            steps = _then_after(route, Candidate.refused(visit, refusal))
        else:
            steps = route.on_data(visit, Reply(request.url, refusal=refusal))
        async for following in self.act(steps):
            yield following

    def _answered(self, response: Response) -> Visit:
        if response.status in (408, 429) or 500 <= response.status < 600:
            self.first_failure = self.first_failure or f"{without_keys(response.url)} answered {response.status}."
        else:
            self.answered = True
        return Visit.from_json(response.meta["visit"])

    async def read(
        self, visit: Visit, fetched: Fetched, parse: Callable[[], Awaitable[ParsedPage]], redirects: dict[str, bool]
    ) -> Requests:
        """`redirects` gives each address that led here, and whether it did so for good."""
        route, memory = self.route(visit.source), self.run.memory
        assert isinstance(fetched.body, bytes)
        digest = hashlib.sha256(fetched.body).hexdigest()[:24]
        known = memory.recall(visit) if self._reuses(visit) else None
        if known and (fetched.status == 304 or (fetched.status, fetched.url, digest) == (200, known.url, known.digest)):
            is_news = visit.stamp or fetched.status == 200 or not known.is_recent(self.run.crawling.recheck_days)
            if fetched.url and is_news:
                memory.confirm(visit, known, fetched)
            async for request in self.act(_then_after(route, known.repeat(visit))):
                yield request
        elif fetched.status == 304 and self._reuses(visit):  # its record was removed while the request was out
            yield self.request(FetchPage(visit.then(notes=visit.notes | {"afresh": True})))
        else:
            candidate = Candidate.of_page(visit, fetched, await _parsed(fetched, parse))
            candidate.redirects, candidate.has_moved = list(redirects), all(redirects.values())
            route.before(candidate)
            if self.run.crawling.archive and not self.run.dry_run:
                candidate.raw = self.run.store.archive(to_warc(fetched, candidate.visit, candidate.redirects))
            async for request in self.act(_then_after(route, candidate)):
                yield request
            # Last, so that a page is skipped next time only if all that it led to is safe.
            if candidate.written:
                memory.learn(candidate, fetched, digest)

    def _reuses(self, visit: Visit) -> bool:
        return not self.run.force and "afresh" not in visit.notes and self.route(visit.source).reuses(visit)

    async def act(self, steps: Steps) -> Requests:
        for step in steps:
            if isinstance(step, Candidate):
                # Sent straight to the pipelines, not yielded: what a page leads to depends on their verdict.
                await self.crawler.engine.scraper.start_itemproc_async(step, response=None)
                if self.run.store.failure:
                    return
                self.route(step.visit.source).count(step)
                self.crawler.signals.send_catch_log(candidate_settled, candidate=step)
            elif isinstance(step, FetchPage | FetchData):
                yield self.request(step)
            else:
                async for request in await self._expand(step):
                    yield request

    async def _expand(self, step: Start | Read | Ask) -> Requests:
        if isinstance(step, Start):
            return self.act(self.route(step.visit.source).start(step.visit))
        if isinstance(step, Read):
            return self.read(step.visit, step.fetched, partial(self.run.workers.read, step.fetched), {})
        assert self.run.chooser
        self.run.store.commit()  # other runs must not wait for a person
        return self.act(step.then(parse_pick(await self.run.chooser(step.title, step.entries))))

    def request(self, step: FetchPage | FetchData) -> Request:
        """Unfiltered, as routes drop repeats before they cost a request."""
        visit = step.visit
        meta: dict[str, Any] = {"visit": visit.to_json(), "source_delay": self.route(visit.source).delay()}
        if not self.run.is_overruled("DOWNLOAD_MAXSIZE"):
            if visit.step == "sitemap":
                meta["download_maxsize"] = self.run.crawling.max_listing_size
            elif PDF_ADDRESS.search(visit.url):
                meta["download_maxsize"] = self.run.crawling.max_pdf_size
        make = partial(Request, errback=self.failed, dont_filter=True)
        if isinstance(step, FetchPage):
            return make(clean(visit.url), self.parse_page, meta=meta | {"is_page": True, "reuse": self._reuses(visit)})
        return make(step.url, self.parse_data, meta=meta, priority=step.priority, headers={"Accept": "*/*"})

    def at_rest(self) -> None:
        self.route(ONE_HOP)
        scheduled = False
        try:
            for route in list(self.routes.values()):
                for step in route.at_rest():
                    self.crawler.engine.crawl(self.request(step))
                    scheduled = True
        except Exception:
            self.crawler.signals.send_catch_log(signals.spider_error, failure=Failure(), response=None, spider=self)
            raise
        if scheduled:
            raise DontCloseSpider

    def closed(self, reason: str) -> None:
        # One worker of a fleet may have met only the pages that failed.
        for route in self.routes.values() if reason == "finished" and not self.run.fleet else ():
            route.conclude()
        if self.first_failure and not self.answered and not self.run.summary.failed_sources:
            self.run.summary.fail(f"no address could be fetched. {self.first_failure}")


def seed(run: Run, kind: str, address: str, arguments: dict[str, Any]) -> Visit:
    try:
        url = run.access.name(address)
    except ValueError as error:
        raise InputError(f"cannot use {without_passwords(address)!r}: {error}") from None
    if kind == "capture":  # kept as given, so that each outcome can be matched to the user's own list
        return Visit(Source(kind, "", arguments), url)
    url = repo_url(slug) if kind == "awesome" and (slug := repo_root(url)) else clean(url)
    if kind == "feed":
        run.access.feeds[without_keys(url)], url = url, without_keys(url)
    return Visit(Source(kind, url, arguments), url)


def _then_after(route: Route, candidate: Candidate) -> Steps:
    yield candidate
    yield from route.after(candidate)


async def _parsed(fetched: Fetched, parse: Callable[[], Awaitable[ParsedPage]]) -> ParsedPage:
    try:
        return await parse()
    except WinnowError:
        raise
    except Exception as error:  # a user's own page object can raise anything
        return ParsedPage.failed(fetched.url, Refusal("unreadable", f"Its page object failed: {error!r}"))
