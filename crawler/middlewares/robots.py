from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached

from crawler.addresses.canonical import without_keys
from crawler.middlewares.failures import Unfetched, refusal_for
from crawler.refusals import Refusal
from crawler.run import run_of


class RobotsMiddleware(RobotsTxtMiddleware):
    """Adds Crawl-delay, and RFC 9309's rule that a robots.txt which cannot be reached bars everything."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self.delays: dict[str, float] = {}
        self.unreachable: dict[str, Refusal] = {}
        crawler.signals.connect(self.robots_parsed, signals.robots_parsed)

    def robots_parsed(self, robotparser: RobotParser, request: Request, response: Response) -> None:
        host = urlparse_cached(request).netloc
        self.delays[host] = robotparser.crawl_delay(self.agent) or 0
        with suppress(NotConfigured):
            run_of(self.crawler).sitemaps[host] = list(robotparser.sitemaps())
        if 500 <= response.status < 600:
            detail = f"Its robots.txt answered {response.status}, which bars the whole site for now."
            self.unreachable[host] = Refusal("robots", detail, "Run again later.")

    async def process_request(self, request: Request, spider: Any = None) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        try:
            await super().process_request(request)
        except IgnoreRequest:
            raise Unfetched(Refusal("robots", f"robots.txt bars {without_keys(request.url)}")) from None
        host = urlparse_cached(request).netloc
        if refusal := self.unreachable.get(host):
            raise Unfetched(refusal)
        request.meta["crawl_delay"] = self.delays.get(host, 0)

    async def process_exception(self, request: Request, exception: Exception, spider: Any = None) -> None:
        await super().process_exception(request, exception)
        if request.meta.get("is_robotstxt_request"):
            if not isinstance(exception, IgnoreRequest | DownloadCancelledError):
                first_url = request.meta.get("redirect_urls", [request.url])[0]
                self.unreachable[urlsplit(first_url).netloc] = refusal_for(exception)
            raise IgnoreRequest  # so that Scrapy logs no traceback: each page's refusal names the cause
