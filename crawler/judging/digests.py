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
from crawler.judging.stories import MAX_TITLE_CHARS, Story, content_span, find_stories, outbound_links
from crawler.judging.view import View
from crawler.refusals import Entry

MAX_SHOWN_BLURB_CHARS = 500
MIN_SITES = 3
OPENING_BLOCKS = 12  # where an issue whose page has only the site's title gives its number

_PERIODICAL = re.compile(
    r"\b(?:issue|edition|ausgabe|édition|edición|edição|numéro|выпуск|vol\.?|kw)[ /_#№-]*\d|"
    r"(?:^|\s)[#№]\s?\d{1,4}\s*(?:$|[-–—:|(,])|/issues?/\d|weekly|\bdaily\b.{0,12}\d|\bmonthly\b|round-?ups?\b|"
    r"\bdigest\b|newsletters?\b|\b(?:this|last)[ -](?:week|month)(?:[ -]in|.?s)\b|week[ -]?(?:notes|in[ -]review)|"
    r"\blinks\b(?! (?:in|to|are|and)\b)|link[ -]?(?:dump|fest|log|list|pack|post)|reading[ -]list|\breads\b|"
    r"\bbriefing\b|\bbookmarks\b|(?:what|things) (?:i|we)\S* (?:been |am |are )?read|"
    r"wochenrückblick|lesetipps|linktipps|fundstücke|revue de (?:presse|web)|hebdo|\bliens\b|\bveille\b|"
    r"semanal|boletín|\benlaces\b|settimanale|rassegna|nieuwsbrief|дайджест|подборка|"
    r"周刊|週刊|周报|週報|日报|月刊|第\s?\d+\s?[期号]|まとめ|주간|뉴스레터"
)
_NUMBERED_ISSUE = re.compile(r"\bissue\s*(?:#|no\.?)\s*\d|^this week in\b")
# A guide to the best tools, books or shops is one author's piece, however many links it has.
_GUIDE = re.compile(
    r"^\W*(?:the |top |die |les |los |las )?\d{1,3}\+? (?!links|reads|stories)[^\W\d]|"
    r"\b(?:best|top \d+|besten|meilleure?s|mejores|alternatives|tools|resources|guide|how to|tutorial)\b"
)
_READING_TIME = re.compile(r"\s*\((?:\d+ min(?:ute)?s? read|github repo|website)\)$", re.IGNORECASE)


def periodical_cue(view: View) -> str | None:
    """The words that show the page to be an issue of something, or a round-up."""
    said = _PERIODICAL.search(f"{view.title[:MAX_TITLE_CHARS]} | {view.headline[:MAX_TITLE_CHARS]}".lower())
    said = said or _PERIODICAL.search("" if view.is_readme else view.host.replace("newsletter", "") + view.path)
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
    span = content_span(view)
    stories = find_stories(view, span, outbound_links(view, span))
    return _repos(stories, repo_links), _entries(view, stories)


def digest(view: View, repo_links: list[tuple[Link, str, str]]) -> Judgement | None:
    options, span = view.options, content_span(view)
    links = outbound_links(view, span)
    if len(links) < options.min_digest_stories:
        return None
    cue = periodical_cue(view)
    if not cue and (view.is_readme or _GUIDE.search(view.title[:MAX_TITLE_CHARS].lower())):
        return None
    everything = find_stories(view, span, links)
    stories = [story for story in everything if not story.is_promotion]
    # With nothing to say that it is a round-up, any article has headings with links below them.
    telling = stories if cue else [story for story in stories if story.form != "headed" and story.is_deep]
    sites = {
        story.url if is_opaque(story.url) or _kind(story.url) != "page" else site_name(story.url) for story in telling
    }
    told = {index for story in telling for index in story.blocks}
    promoted = {index for story in everything if story.is_promotion for index in story.blocks}
    in_stories = sum(story.chars for story in telling)
    cut = sum(len(story.title) + sum(map(len, story.blurb)) - story.chars for story in telling)
    own = cut + sum(
        len(view.blocks[index].text) - view.blocks[index].link_chars
        for index in view.kept
        if index not in told and index not in promoted
    )
    share = in_stories / (in_stories + own or 1)
    enough = options.min_digest_stories if cue else options.min_untitled_digest_stories
    needed = options.min_digest_share if cue else options.min_untitled_digest_share
    if len(telling) < enough or len(sites) < MIN_SITES or share < needed:
        return None
    evidence = [f"{share:.0%} of its text is in {len(telling)} stories that link to {len(sites)} other places."]
    if cue:
        evidence.append(f'Its title, address or masthead says "{cue}".')
    return Judgement("digest", evidence, repos=_repos(everything, repo_links), entries=_entries(view, everything))
