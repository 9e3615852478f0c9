"""Digests: pages that are mostly other people's stories, and the entries that they split into."""

import re
from itertools import islice
from math import inf

from crawler.addresses.canonical import resolve
from crawler.addresses.github import repo_root, repo_slug
from crawler.addresses.identifiers import identify
from crawler.addresses.sites import host_of, is_nameless, site_name
from crawler.addresses.trackers import is_opaque
from crawler.extraction.content import Link
from crawler.judging.genres import is_media_address
from crawler.judging.judgement import Judgement, Place, RepoLink, best_of_each
from crawler.judging.promotion import sorted_stories
from crawler.judging.stories import MAX_BLURB_CHARS, MAX_TITLE_CHARS, Story, count_openings, has_links_away, story_links
from crawler.judging.view import View
from crawler.refusals import Entry

MAX_SHOWN_BLURB_CHARS = 500
MIN_SITES = 3
MAX_UNTITLED_STORIES = 40  # more, and no word of an issue, is a directory or a syllabus
OPENING_BLOCKS = 12  # where an issue whose page has only the site's title gives its number

_PERIODICAL = re.compile(
    r"\b(?:issue|edition|ausgabe|édition|edición|edição|numéro|выпуск|vol\.?|kw)[ /_#№-]*\d|/issues?/\d|"
    r"weekly|\bdaily\b.{0,12}\d|\bmonthly\b|\bdigest\b|newsletters?\b|"
    r"\b(?:this|last)[ -](?:week|month)(?:[ -]in|.?s)\b|week[ -]?(?:notes|in[ -]review)|\bbriefing\b|"
    r"wochenrückblick|hebdo|semanal|boletín|settimanale|nieuwsbrief|дайджест|"
    r"周刊|週刊|周报|週報|日报|月刊|第\s?\d+\s?[期号]|주간|뉴스레터"
)
_ROUND_UP = re.compile(
    r"round-?ups?\b|\blinks\b(?! (?:in|to|are|and|between)\b)|link[ -]?(?:dump|fest|log|list|pack|post)|"
    r"reading[ -]list|\b(?:good|weekend|\w+day|long|top|favou?rite|recent|recommended) read(?:s|ing)\b|\bbookmarks\b|"
    r"(?:what|things) (?:i|we)\S* (?:been |am |are )?read|lesetipps|linktipps|fundstücke|revue de (?:presse|web)|"
    r"\bliens\b|\bveille\b|\benlaces\b|rassegna|подборка|まとめ"
)
# Weaker: a number or a date in the title, or a greeting. Essays and diaries have those too.
_SERIAL_TITLE = re.compile(
    r"(?:^|\s)[#№]\s?\d|\bweek \d|\b20\d\d[-/.年]\d\d?|\b\d\d?(?:th|,|\.| \w+,?) ?20\d\d\b|\bnews\b"
)
_ARCHIVE = re.compile(r"archiv|\bpage \d|\bissues\b|\btag|\bcategor")
_GREETING = re.compile(r"this (?:week|month|issue|edition)|today.s (?:issue|edition)|newsletter|round-?up|diese woche")
_NUMBERED_ISSUE = re.compile(r"\bissue\s*(?:#|no\.?)\s*\d+|^this week in\b")
# A guide to the best tools, books or shops is one author's piece, however many links it has.
_GUIDE = re.compile(
    r"^\W*(?:the |top |die |les |los |las )?\d{1,3}\+? (?!links|reads|stories)[^\W\d]|"
    r"\b(?:best|top \d+|besten|meilleure?s|mejores|alternatives|deals|tools|resources|guide|how to|tutorial)\b"
)
_READING_TIME = re.compile(r"\s*\((?:\d+ min(?:ute)?s? read|github repo|website)\)$", re.IGNORECASE)


def periodical_cue(view: View) -> str | None:
    """The words that show the page to be an issue of something, or a round-up."""
    named = f"{view.title[:MAX_TITLE_CHARS]} | {view.headline[:MAX_TITLE_CHARS]}".lower()
    # Essays are sent from newsletter.example.org too.
    address = "" if view.is_readme else view.host.replace("newsletter", "") + view.path
    said = _ROUND_UP.search(named) or _PERIODICAL.search(named) or _PERIODICAL.search(address)
    said = said or _ROUND_UP.search(address)
    for block in islice((each for each in view.blocks if not each.link_chars), OPENING_BLOCKS):
        said = said or _NUMBERED_ISSUE.search(block.text[:MAX_TITLE_CHARS].lower())
    return said[0].strip(" /") if said else None


def _kind(url: str) -> str:
    if reference := identify(url):
        return reference.kind
    return "repo" if repo_slug(url) else "media" if is_media_address(url) else "page"


def _shortened(text: str, limit: int) -> str:
    text = " ".join(text.split()).lstrip(" -–—:|·.,")
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def _entries(view: View, stories: list[Story]) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for story in stories:
        url = resolve(story.url, view.content.base_url or story.url)
        if url and url not in entries and not story.is_promotion:
            title = _shortened(_READING_TIME.sub("", story.title[: 2 * MAX_TITLE_CHARS]), MAX_TITLE_CHARS)
            blurb = _shortened(" ".join(story.blurb), MAX_SHOWN_BLURB_CHARS)
            entries[url] = Entry(len(entries) + 1, title, url, _kind(url), blurb)
    return list(entries.values())


def _repos(stories: list[Story], links: list[tuple[Link, str, str]]) -> list[RepoLink]:
    """A digest cites a repo only in a story. Anywhere else it is the publisher's own matter."""
    story_at = {index: story for story in stories for index in story.blocks}

    def place(link: Link, slug: str, path: str) -> Place:
        story = story_at.get(link.block)
        if story is None or not link.text:
            return "furniture"
        if story.is_promotion:
            return "sponsor"
        return "entry" if repo_slug(story.url) == slug and not path else "passing"

    return best_of_each(RepoLink(slug, place(link, slug, path)) for link, slug, path in links)


def split_digest(view: View, repo_links: list[tuple[Link, str, str]]) -> tuple[list[RepoLink], list[Entry]]:
    """The repos and entries of a page that is known to be a digest."""
    links = story_links(view)
    if len(links) < view.options.min_digest_stories:
        links = story_links(view, at_home=True)
    stories = sorted_stories(view, links, loose=True)
    return _repos(stories, repo_links), _entries(view, stories)


def house_digest(view: View, repo_links: list[tuple[Link, str, str]]) -> Judgement | None:
    """One issue, made of its own site's stories. An archive of issues looks the same, but its titles are issues'."""
    named = f"{view.title[:MAX_TITLE_CHARS]} {view.headline[:MAX_TITLE_CHARS]}".lower()
    cue = _ROUND_UP.search(named) or (re.search(r"\d", named) and _PERIODICAL.search(named))
    if not cue or _ARCHIVE.search(named) or view.is_readme:
        return None
    stories = sorted_stories(view, story_links(view, at_home=True), loose=False)
    told = [story for story in stories if story.form != "headed" and any(story.blurb) and not story.is_promotion]
    issues = [
        story for story in told if _PERIODICAL.search(title := story.title.lower()) or _SERIAL_TITLE.search(title)
    ]
    share = _story_share(view, told, stories)
    if len(told) < view.options.min_digest_stories or 2 * len(issues) >= len(told):
        return None
    if share < view.options.min_untitled_digest_share:
        return None
    evidence = [f'{share:.0%} of its text is in {len(told)} stories of its own site. Its title says "{cue[0]}".']
    return Judgement("digest", evidence, repos=_repos(stories, repo_links), entries=_entries(view, stories))


def _story_share(view: View, told: list[Story], everything: list[Story]) -> float:
    """How much of the text is stories, with promotion left out of the count."""
    in_stories = sum(min(story.chars, MAX_BLURB_CHARS) for story in told)
    counted = {
        index for story in (*told, *(each for each in everything if each.is_promotion)) for index in story.blocks
    }
    rest = (view.blocks[index] for index in view.kept if index not in counted)
    total = sum(story.chars for story in told) + sum(len(block.text) - block.link_chars for block in rest)
    return in_stories / (total or 1)


def _source(story: Story) -> str:
    """Two papers or repos are two sources, though one host has both; so are two links through one tracker."""
    is_own_source = is_opaque(story.url) or is_nameless(host_of(story.url)) or _kind(story.url) != "page"
    return story.url if is_own_source else site_name(story.url)


def _is_serial(view: View) -> bool:
    """Whether the site is a periodical, or the page looks like one of a series."""
    site = f"{view.tab_title[:MAX_TITLE_CHARS]} {view.content.metadata.site_name} {view.host}".lower()
    opening = " ".join(block.text[:MAX_TITLE_CHARS] for block in view.prose[:2]).lower()
    title = view.title[:MAX_TITLE_CHARS].lower()
    return bool(_PERIODICAL.search(site) or _SERIAL_TITLE.search(title) or _GREETING.search(opening))


def _needed_share(view: View, cue: str | None, told: list[Story]) -> float:
    """The less a page says that it is a digest, the more its structure has to show it."""
    options = view.options
    # Any article has headings with links below them.
    is_plain = bool(cue) and 2 * sum(story.form == "headed" for story in told) <= len(told)
    if len(told) < (options.min_digest_stories if is_plain else options.min_untitled_digest_stories):
        return inf
    if is_plain:
        return options.min_digest_share
    halfway = (options.min_digest_share + options.min_untitled_digest_share) / 2
    return halfway if cue or _is_serial(view) else options.min_untitled_digest_share


def digest(view: View, repo_links: list[tuple[Link, str, str]]) -> Judgement | None:
    if not has_links_away(view, view.options.min_digest_stories):
        return None
    links = story_links(view)
    cue = periodical_cue(view)
    if not cue and (
        count_openings(view, links) < view.options.min_untitled_digest_stories
        or view.is_readme
        or view.is_in_docs
        or "citation_doi" in view.meta
        or _GUIDE.search(view.title[:MAX_TITLE_CHARS].lower())
    ):
        return None
    everything = sorted_stories(view, links, loose=bool(cue and _ROUND_UP.search(cue)))
    told = [story for story in everything if not story.is_promotion]
    if not cue:
        told = [story for story in told if story.form != "headed" and story.is_deep]
    share, sources = _story_share(view, told, everything), set(map(_source, told))
    if share < _needed_share(view, cue, told):
        return None
    if len(sources) < MIN_SITES and not (cue and share >= view.options.min_untitled_digest_share):
        return None
    are_projects = 2 * sum(repo_root(story.url) is not None for story in told) > len(told)
    if not cue and (are_projects or len(told) > MAX_UNTITLED_STORIES or 2 * len(sources) < len(told)):
        return None
    evidence = [f"{share:.0%} of its text is in {len(told)} stories from {len(sources)} other sources."]
    if cue:
        evidence.append(f'Its title, address or masthead says "{cue}".')
    return Judgement("digest", evidence, repos=_repos(everything, repo_links), entries=_entries(view, everything))
