"""The scrapy-poet page object that reads every page, and the provider of its inputs."""

from collections.abc import Callable, Set
from typing import Any, ClassVar

from scrapy import Spider
from scrapy.http import Response
from scrapy_poet.page_input_providers import PageObjectInputProvider
from web_poet import ItemPage

from crawler.addresses.canonical import without_passwords
from crawler.fetched import Fetched
from crawler.reading import ParsedPage
from crawler.refusals import Refusal
from crawler.workers import Workers


class AnyPage(ItemPage[ParsedPage]):
    """Replace it for your own addresses with a subclass under `@handle_urls(..., instead_of=AnyPage)`."""

    def __init__(self, fetched: Fetched, workers: Workers) -> None:
        self.fetched = fetched
        self.workers = workers

    async def to_item(self) -> ParsedPage:
        if (status := self.fetched.status) in (404, 410):  # whatever its body says, so no worker need start for it
            return ParsedPage.failed(
                self.fetched.url, Refusal("not_found", f"The server answered with status {status}.")
            )
        return await self.workers.read(self.fetched)


class ReadingProvider(PageObjectInputProvider):
    """Gives the bytes as they came: web-poet's own response would decode and parse them a second time."""

    provided_classes: ClassVar[set[Callable[..., Any]]] = {Fetched, Workers}  # type: ignore[misc]

    def __call__(self, to_provide: Set[Callable[..., Any]], response: Response, spider: Spider) -> list[Any]:
        inputs = [fetched_from(response), spider.run.workers]  # type: ignore[attr-defined]
        return [each for each in inputs if type(each) in to_provide]


def fetched_from(response: Response) -> Fetched:
    headers = {
        name.decode("latin-1").lower(): values[-1].decode("latin-1")
        for name, values in response.headers.items()
        if values
    }
    return Fetched(without_passwords(response.url), response.body, response.status, headers)
