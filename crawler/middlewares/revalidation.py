from scrapy import Request
from scrapy.http import Response

from crawler.middlewares.base import RunMiddleware
from crawler.pages import fetched_from
from crawler.storage.memory import VALIDATORS
from crawler.visit import Visit


class RevalidationMiddleware(RunMiddleware):
    """Asks for a known address only if it has changed.

    An unchanged page reaches the spider as a 304. An unchanged feed, sitemap or API reply arrives whole, from memory.
    """

    def process_request(self, request: Request) -> Response | None:
        if "visit" not in request.meta:
            return None
        for name in VALIDATORS.values():  # a redirect copies them, but they speak of one address
            request.headers.pop(name, None)
        if not request.meta.get("is_page"):
            if saved := self.run.memory.reply(request.url):
                request.headers.update(saved[0])
        elif request.meta.get("reuse") and (
            known := self.run.memory.recall(visit := Visit.from_json(request.meta["visit"]))
        ):
            if visit.stamp and visit.stamp == known.stamp and known.is_recent(self.run.crawling.recheck_days):
                return Response(request.url, status=304, request=request, flags=["remembered"])
            if known.url == request.url:
                request.headers.update(known.conditions)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if "visit" not in request.meta or request.meta.get("is_page"):
            return response
        if response.status == 304 and (saved := self.run.memory.reply(request.url)):
            return response.replace(status=200, body=saved[1])
        if response.status == 200:
            self.run.memory.save_reply(request.url, fetched_from(response).headers, response.body)
        return response
