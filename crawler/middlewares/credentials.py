from scrapy import Request
from scrapy.http import Response

from crawler.middlewares.base import RunMiddleware


class CredentialsMiddleware(RunMiddleware):
    """Adds the user's headers for the download alone, so that no redirect, queue or cache carries them on."""

    def process_request(self, request: Request) -> None:
        if not (headers := self.run.access.headers_for(request.url)):
            return
        request.meta["own_headers"] = request.headers.copy()
        for name, value in headers.items():
            from_jar = request.headers.get(name) if name.lower() == "cookie" else None
            request.headers[name] = value.encode() + b"; " + from_jar if from_jar else value

    def process_response(self, request: Request, response: Response) -> Response:
        self._take_back(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._take_back(request)

    def _take_back(self, request: Request) -> None:
        if (own := request.meta.pop("own_headers", None)) is not None:
            request.headers = own
