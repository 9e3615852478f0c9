from scrapy import Request

from crawler.middlewares.base import RunMiddleware
from crawler.middlewares.failures import Unfetched
from crawler.visit import Visit


class ScopeMiddleware(RunMiddleware):
    """Asks a page's route once more as the request leaves: it may have been redirected, or found to be a trap."""

    def process_request(self, request: Request) -> None:
        if request.meta.get("is_page"):
            visit = Visit.from_json(request.meta["visit"])
            if refusal := self.crawler.spider.route(visit.source).objection(visit, request.url):  # type: ignore[union-attr]
                raise Unfetched(refusal)
