from crawler.stages import post_process
from pipelines.stage import StagePipeline


class PostProcessPipeline(StagePipeline):
    """Puts a recipe's named fields, as its processors left them, on the record."""

    stage = staticmethod(post_process)
