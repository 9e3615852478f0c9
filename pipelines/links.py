from crawler.judging.links import collect_links
from pipelines.stage import StagePipeline


class LinksPipeline(StagePipeline):
    """Lists the page's repos, for the gates to judge, and its references."""

    stage = staticmethod(collect_links)
