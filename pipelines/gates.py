from crawler.judging.gates import gate_link_position, gate_owner_diversity, gate_self_promotion
from pipelines.stage import StagePipeline


class LinkPositionPipeline(StagePipeline):
    """Rejects repos linked from navigation, footers, badges or one late block."""

    stage = staticmethod(gate_link_position)


class SelfPromotionPipeline(StagePipeline):
    """Rejects the page's own owner's repos, unless they are its subject or ordinary entries."""

    stage = staticmethod(gate_self_promotion)


class OwnerDiversityPipeline(StagePipeline):
    """Refuses a list whose repos have too few owners."""

    stage = staticmethod(gate_owner_diversity)
