"""The settings of fetching and storing. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    dir: str = "winnow-data"
    archive: bool = True
    subscriptions: str = "subscriptions.toml"

    workers: int = 0  # 0: one for each core, up to eight
    page_timeout: float = 60.0

    # Of three-word shingles. Changing one word in twenty leaves about 0.75.
    duplicate_similarity: float = 0.7
    # A passage this long that the other page lacks is content of its own, not an edit.
    duplicate_own_words: int = 25
    # How long a sitemap's or listing's word that a page is unchanged is believed.
    recheck_days: float = 30.0

    max_wait: float = 300.0
    private_hosts: tuple[str, ...] = ()
    host_headers: dict[str, dict[str, str]] = field(default_factory=dict, repr=False)

    github_raw_url: str = "https://raw.githubusercontent.com"
    github_api_url: str = "https://api.github.com"
    github_token: str = field(default="", repr=False)

    substack_url: str = "https://substack.com"
    substack_mirrors: dict[str, str] = field(default_factory=lambda: {"alphasignal.ai": "alphasignalai.substack.com"})
    # Substack publishes no limit, but 25 posts in quick succession have drawn a 429.
    substack_delay: float = 2.0

    # The sitemap protocol allows 50 MB.
    max_listing_size: int = 64 * 1024 * 1024
    # Papers with figures often pass the 10 MB that is ample for HTML.
    max_pdf_size: int = 64 * 1024 * 1024
    site_patience: int = 50
    site_max_chain: int = 300
    site_max_barren: int = 2000
