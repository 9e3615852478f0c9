"""Digests: pages that are mostly other people's stories, and the entries that they split into."""

import re
from itertools import islice

from crawler.addresses.canonical import resolve
from crawler.addresses.github import repo_slug
from crawler.addresses.identifiers import identify
from crawler.addresses.sites import site_name
from crawler.addresses.trackers import is_opaque
from crawler.extraction.content import Link
from crawler.judging.genres import is_media_address
from crawler.judging.judgement import Judgement, Place, RepoLink, best_of_each
from crawler.judging.promotion import sorted_stories
from crawler.judging.stories import MAX_BLURB_CHARS, MAX_TITLE_CHARS, Story, outbound_links
from crawler.judging.view import View
from crawler.refusals import Entry

MAX_SHOWN_BLURB_CHARS = 500
MIN_SITES = 3
MAX_UNTITLED_STORIES = 40  # more, and no word of an issue, is a directory or a syllabus
OPENING_BLOCKS = 12  # where an issue whose page has only the site's title gives its number

_PERIODICAL = re.compile(
    r"\b(?:issue|edition|ausgabe|édition|edición|edição|numéro|выпуск|vol\.?|kw)[ /_#№-]*\d|/issues?/\d|"
    r"(?:^|\s)[#№]\s?\d{1,4}\s*(?:$|[-–—:|(,])|weekly|\bdaily\b.{0,12}\d|\bmonthly\b|\bdigest\b|newsletters?\b|"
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
_NUMBERED_ISSUE = re.compile(r"\bissue\s*(?:#|no\.?)\s*\d+|^this week in\b")
# A guide to the best tools, books or shops is one author's piece, however many links it has.
_GUIDE = re.compile(
    r"^\W*(?:the |top |die |les |los |las )?\d{1,3}\+? (?!links|reads|stories)[^\W\d]|"
    r"\b(?:best|top \d+|besten|meilleure?s|mejores|alternatives|tools|resources|guide|how to|tutorial)\b"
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
    stories = sorted_stories(view, outbound_links(view), loose=True)
    return _repos(stories, repo_links), _entries(view, stories)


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
    return story.url if is_opaque(story.url) or _kind(story.url) != "page" else site_name(story.url)


def digest(view: View, repo_links: list[tuple[Link, str, str]]) -> Judgement | None:
    options, links = view.options, outbound_links(view)
    if len(links) < options.min_digest_stories:
        return None
    cue = periodical_cue(view)
    if not cue and (
        view.is_readme or "citation_doi" in view.meta or _GUIDE.search(view.title[:MAX_TITLE_CHARS].lower())
    ):
        return None
    everything = sorted_stories(view, links, loose=bool(cue and _ROUND_UP.search(cue)))
    told = [story for story in everything if not story.is_promotion]
    # Any article has headings with links below them: that takes a cue, and more of them.
    is_headed = 2 * sum(story.form == "headed" for story in told) > len(told)
    if not cue:
        told = [story for story in told if story.form != "headed" and story.is_deep]
        if view.is_in_docs or len(told) > MAX_UNTITLED_STORIES:
            return None
    is_plain = bool(cue) and not is_headed
    if len(told) < (options.min_digest_stories if is_plain else options.min_untitled_digest_stories):
        return None
    share, sources = _story_share(view, told, everything), set(map(_source, told))
    if len(sources) < max(MIN_SITES, 0 if cue else len(told) / 2) or share < (
        options.min_digest_share if is_plain else options.min_untitled_digest_share
    ):
        return None
    evidence = [f"{share:.0%} of its text is in {len(told)} stories from {len(sources)} other sources."]
    if cue:
        evidence.append(f'Its title, address or masthead says "{cue}".')
    return Judgement("digest", evidence, repos=_repos(everything, repo_links), entries=_entries(view, everything))
