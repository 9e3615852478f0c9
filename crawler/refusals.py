"""Why an address gave no record. Logs, stats, files and reports all use these codes."""

from dataclasses import dataclass, field

HINTS = {
    "digest": "Capture the entries you want with -a pick=1,3 or pick=all (--pick for winnow capture).",
    "index": "The site spider captures the pages that it lists.",
    "media": "Capture a transcript or an article about it instead.",
    "js_wall": "Save the page from a browser and run winnow extract on the file.",
    "login_wall": "Give your own cookies in WINNOW_HOST_HEADERS, or save the page and run winnow extract on it.",
    "paywall": "If you subscribe, save the page from a browser and run winnow extract on the file.",
    "bot_wall": "The site refuses crawlers. Save the page from a browser and run winnow extract on the file.",
    "consent_wall": "Give your consent cookie in WINNOW_HOST_HEADERS, or save the page and run winnow extract on it.",
    "not_found": "Check the address.",
    "thin": "If the page has content, select it with a recipe.",
    "http_error": "Run again later: failed addresses are tried on every run.",
    "robots": "The site's robots.txt bars it. Save the page from a browser and run winnow extract on the file.",
    "private_address": "Name the host yourself, or allow it in WINNOW_PRIVATE_HOSTS.",
    "bad_address": "Give an http or https address, or owner/repo.",
    "too_large": "Raise the limit that the detail names.",
    "unsupported_type": "Winnow reads HTML, PDF, Markdown, reStructuredText and plain text.",
    "scanned_pdf": "Run OCR on the file, then winnow extract.",
    "encrypted_pdf": "Save a copy without the password, then run winnow extract on it.",
    "unreadable": "If it fails again, please report it with the address.",
    "excluded_archetype": "Add the archetype to WINNOW_KEEP_ARCHETYPES.",
    "duplicate": "Use the record that it repeats.",
    "off_scope": "It redirects out of the section. Capture its target by itself.",
    "trap": "If such pages are wanted, raise the setting that the detail names.",
    "dropped": "A pipeline of your own dropped it; see the detail.",
    "not_a_list": "Use the capture spider to keep it as one record.",
    "not_a_substack": "Use the site spider, or map the host in WINNOW_SUBSTACK_MIRRORS.",
    "not_a_feed": "Give the address of an RSS or Atom feed.",
    "owner_diversity": "To take it anyway, lower WINNOW_MIN_OWNERS and WINNOW_MIN_OWNER_RATIO.",
    "link_position": "Capture the repo by itself if you want it.",
    "self_promotion": "Capture the repo by itself if you want it.",
    "incidental": "Capture the repo by itself if you want it.",
}


@dataclass(slots=True)
class Entry:
    """One story of a digest."""

    number: int
    title: str
    url: str
    kind: str
    blurb: str


@dataclass(slots=True)
class Refusal:
    reason: str
    detail: str  # a sentence with the measured figures
    hint: str = ""
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.hint = self.hint or HINTS[self.reason]


class Refused(Exception):
    """Raised while reading a page that can give no content at all."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.refusal = Refusal(reason, detail)
