from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.retry import RetryMiddleware, get_retry_request
from scrapy.http import Response

from crawler.middlewares.pacing import requested_wait

FIRST_WAIT = 0.5


class BackOffMiddleware(RetryMiddleware):
    """Waits twice as long before each new try."""

    def process_response(self, request: Request, response: Response, spider: Any = None) -> Request | Response:
        # GitHub answers 403 when a rate limit is spent.
        if response.status == 403 and requested_wait(response) is not None and self.crawler.spider:
            return get_retry_request(request, spider=self.crawler.spider, reason="rate limit") or response
        return self._later(super().process_response(request, response))  # type: ignore[no-any-return]

    def process_exception(self, request: Request, exception: Exception, spider: Any = None) -> Any:
        return self._later(super().process_exception(request, exception))

    def _later(self, result: Any) -> Any:
        if isinstance(result, Request):
            result.meta["delay"] = FIRST_WAIT * 2 ** (result.meta["retry_times"] - 1)
        return result
