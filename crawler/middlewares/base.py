from typing import Self

from scrapy.crawler import Crawler

from crawler.run import run_of


class RunMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
