"""The crawl benchmark's peer: the usual way to join Scrapy and trafilatura."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

import trafilatura
from scrapy import Request, Spider
from scrapy.http import Response, TextResponse
from scrapy.linkextractors import LinkExtractor


class PlainSpider(Spider):
    name = "plain"
    allowed_domains = ("127.0.0.1",)
    links = LinkExtractor(allow=r"^http://127\.0\.0\.1:\d+/harbour/")
    url: str

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        assert isinstance(response, TextResponse)
        if found := trafilatura.extract(response.text, url=response.url, output_format="json", with_metadata=True):
            yield {"url": response.url, "found": found}
        yield from response.follow_all(self.links.extract_links(response))
