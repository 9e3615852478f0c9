from scrapy.exceptions import DropItem

from crawler.items import Candidate, Record
from pipelines.stage import RunPipeline


class ExportPipeline(RunPipeline):
    """Writes to `records/` and `refused/`. Only records go on to Scrapy's feeds."""

    def process_item(self, item: Candidate) -> Record:
        self.run.store.keep(item)
        if item.record is None:
            raise DropItem(str(item.outcome))
        return item.record
