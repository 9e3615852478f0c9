from typing import Self

from scrapy.crawler import Crawler

from crawler.extraction.assembly import assemble
from crawler.extraction.content import Extraction
from crawler.items import Candidate
from crawler.run import run_of
from crawler.stages import Stage


class RunPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class StagePipeline(RunPipeline):
    """Runs one of `crawler.stages`, the same functions that `crawler.extract` runs."""

    stage: Stage

    def process_item(self, item: Candidate) -> Candidate:
        item.apply(self.stage, self.run.options)
        document = item.document
        if item.page and not document.extraction:  # the strip pipeline is off, so the text is the whole page's
            document.text, document.markdown = assemble(item.page.content, document.kept)
            document.extraction = Extraction("none", 0.0, 1.0)
        return item
