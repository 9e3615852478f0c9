from crawler.items import Candidate
from pipelines.stage import RunPipeline


class DeduplicatePipeline(RunPipeline):
    """Finds whether a candidate is new, changed, unchanged, removed or a duplicate."""

    def process_item(self, item: Candidate) -> Candidate:
        self.run.deduplicator.decide(item)
        return item
