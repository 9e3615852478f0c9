from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy_poet.downloadermiddlewares import InjectionMiddleware

from crawler.pages import AnyPage, fetched_from
from crawler.run import run_of


class LeanInjectionMiddleware(InjectionMiddleware):
    """scrapy-poet plans a callback's inputs anew for every request, which an unchanged page has no use for."""

    def process_request(self, request: Request, spider: Any = None) -> None:
        """Every callback needs its response, so there is never a download to skip."""

    async def process_response(self, request: Request, response: Response, spider: Any = None) -> Response | Request:
        if response.status == 304 and request.meta.get("is_page"):
            request.cb_kwargs["page"] = AnyPage(fetched_from(response), run_of(self.crawler).workers)
            return response
        return await super().process_response(request, response)
