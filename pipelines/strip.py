from crawler.stages import strip
from pipelines.stage import StagePipeline


class StripPipeline(StagePipeline):
    """Selects the main content's blocks, applies the coverage guard, and assembles text and Markdown."""

    stage = staticmethod(strip)
