"""Judging's thresholds. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass

from crawler.judging.judgement import CONTENT_ARCHETYPES

MIN_DOMINANT_OWNER_REPOS = 3


@dataclass(frozen=True, slots=True)
class JudgingOptions:
    keep_archetypes: tuple[str, ...] = CONTENT_ARCHETYPES

    min_text_chars: int = 50  # beyond headings and links; less is thin
    max_wall_chars: int = 1500  # of prose; a challenge or a sign-in page has less
    max_challenge_blocks: int = 60
    max_teaser_chars: int = 2000  # of prose before an offer to subscribe
    max_media_notes_chars: int = 2500  # of prose round a player

    min_index_chance: float = 0.35
    index_weights: str = ""  # a file that `training.indexes` wrote; empty for the packaged one

    min_digest_stories: int = 3
    min_digest_share: float = 0.35  # of the text, in stories
    min_untitled_digest_stories: int = 5  # where neither title nor address says that it is a round-up
    min_untitled_digest_share: float = 0.7

    min_list_entries: int = 3
    min_list_share: float = 0.5  # of the text, in entries

    min_owners: int = 3
    min_owner_ratio: float = 0.6  # owners / repos
    owner_ratio_waived_from: int = 20  # owners; a real AWS list has 160 of them and a ratio of 0.42
    late_block_start: float = 0.6  # share of the text that comes before a late block
    late_block_repos: int = 3
    dominant_owner_share: float = 0.5  # of a page's repos
    max_siblings: int = 2

    min_pdf_chars_per_page: int = 20  # a scan may carry a stamp or page numbers as text
    max_pdf_pages: int = 5000
