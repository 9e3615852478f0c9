from crawler.judging.policy import refuse
from pipelines.stage import StagePipeline


class RefusePipeline(StagePipeline):
    """Refuses walls, digests, indexes, media and error pages."""

    stage = staticmethod(refuse)
