"""What a digest carries besides its stories: its own table of contents, sponsors, job boards and standing promotion."""

import re
from collections import Counter

from crawler.addresses.github import owner_of, repo_slug
from crawler.addresses.sites import is_named_like, site_name
from crawler.extraction.content import Link
from crawler.judging.options import MIN_DOMINANT_OWNER_REPOS
from crawler.judging.stories import MAX_TITLE_CHARS, Story, find_stories, sections_of, story_span
from crawler.judging.view import HEADINGS, View

MIN_ANNOUNCED_STORIES = 3
MAX_LABEL_CHARS = 60

_QUALIFIERS = r"\W*(?:(?:our|upcoming|featured|new|today.s|this week.s|a (?:word|message) from|from our) )*(?:\w+ )?"
# Marks the next story, and others that lead to the same site.
_SPONSOR_LABEL = re.compile(
    rf"{_QUALIFIERS}(?:sponsor(?:s|ed)?|advertise\w*|anzeige|werbung|publicité|patrocin\w+|赞助商?)"
    r"(?: (?:links?|content|posts?|message|by .*))?\W*$|"
    r"\W*(?:together with|brought to you by|presented by|in partnership with)\b"
)
# Marks its whole section.
_BOARD_HEADING = re.compile(
    rf"{_QUALIFIERS}(?:jobs?|job (?:board|listings|openings)|events|meetups|classifieds|stellen\w*|招聘)"
    r"(?: (?:&|and) \w+)?\W*$"
)
# Marks its whole section, once the stories have begun: at the top it only heads a form.
_CLOSING_HEADING = re.compile(
    r"\W*(?:about (?:us|me|the)|contribute|subscribe|support (?:us|me|this)|follow (?:us|me)|share this|more from|"
    r"we.re hiring|(?:check out |try )?our (?:open.source|projects|products|tools|repos\w*))\b"
)
_SPONSORED = re.compile(
    r"[(\[|·]\s*(?:sponsor(?:ed)?|ad|advertisement|promoted|anzeige)\s*(?:[)\]]|$)|"
    r"^\W*sponsor(?:ed)?\s*(?:[:|—–-]|by\b)|is sponsored by|brought to you by"
)
_PAID_LINK = re.compile(r"utm_(?:medium|campaign|source)=[\w-]*(?:sponsor|paid|cpc)")


def _is_sponsored(story: Story, links: dict[int, list[Link]]) -> bool:
    said = (story.title, *story.blurb[:2])
    return (
        any(_SPONSORED.search(text[:MAX_TITLE_CHARS].lower()) or text.endswith(" Sponsored") for text in said)
        or any("sponsored" in link.rel for link in links.get(story.blocks[0], ()))
        or _PAID_LINK.search(story.url) is not None
    )


def _mark_labelled(view: View, sections: list[list[int]], stories: list[Story], links: dict[int, list[Link]]) -> None:
    starts = {story.blocks[0]: story for story in stories}
    board = ""  # the tag of the heading whose section is all promotion
    sponsor: str | None = None  # the sponsor's site; empty until its first story
    begun = False
    for index in (index for section in sections for index in section):
        block = view.blocks[index]
        if block.tag in HEADINGS and block.tag <= board and not (index in links and block.tag != board):
            board = ""
        if len(block.text) <= MAX_LABEL_CHARS and index not in links:
            label = block.text.lower()
            if _SPONSOR_LABEL.match(label):
                sponsor = ""
            elif block.tag in HEADINGS and (_BOARD_HEADING.match(label) or (begun and _CLOSING_HEADING.match(label))):
                board = board or block.tag
            elif block.tag in HEADINGS and index not in starts:
                sponsor = None
        if story := starts.get(index):
            site = site_name(story.url)
            sponsor = site if sponsor == "" or (sponsor == site and site != "github") else None
            story.is_promotion = bool(board or sponsor) or _is_sponsored(story, links)
            begun = True


def _publishers(view: View, links: dict[int, list[Link]]) -> set[str]:
    """The GitHub owners who are the publisher: named like the site, or linked more than all others together."""
    slugs = (repo_slug(link.href) for found in links.values() for link in found)
    owners = Counter(owner_of(slug) for slug in slugs if slug)
    dominant = max(MIN_DOMINANT_OWNER_REPOS, view.options.dominant_owner_share * owners.total())
    return {
        owner
        for owner, count in owners.items()
        if count >= dominant or any(is_named_like(owner, site) for site in view.sites)
    }


def _without_contents(view: View, stories: list[Story], links: dict[int, list[Link]]) -> list[Story]:
    """Drop an issue's own table of contents. If promotion follows the last story it announces, no story does."""
    targets = [story.url.lower().split("://")[-1].rstrip("/") for story in stories]
    told_at = {target: number for number, target in enumerate(targets)}
    announced = {
        number: told_at[target]
        for number, (story, target) in enumerate(zip(stories, targets, strict=True))
        if told_at[target] > number and len(view.blocks[story.blocks[0]].text) <= MAX_TITLE_CHARS
    }
    if len(announced) < MIN_ANNOUNCED_STORIES:
        return stories
    publishers = _publishers(view, links)

    def is_publishers(url: str) -> bool:
        return owner_of(repo_slug(url) or "") in publishers

    news = [told for told in announced.values() if not is_publishers(stories[told].url)]
    if len(news) < MIN_ANNOUNCED_STORIES:
        return stories
    first, last = min(announced.values()), max(news)
    if last + 1 < len(stories) and last - first < 2 * len(announced):
        between = range(stories[last].blocks[-1] + 1, stories[last + 1].blocks[0] + 1)
        turns_to_itself = any(is_publishers(link.href) for at in between for link in links.get(at, ()))
        if turns_to_itself or stories[last + 1].is_promotion:
            for story in stories[last + 1 :]:
                story.is_promotion = True
    for story in stories[:first]:
        story.is_promotion = story.is_promotion or is_publishers(story.url)
    return [story for number, story in enumerate(stories) if number not in announced]


def sorted_stories(view: View, links: dict[int, list[Link]], loose: bool) -> list[Story]:
    """The page's stories, each told once, with those that are promotion marked."""
    sections = sections_of(view, story_span(view, links))
    stories = find_stories(view, sections, links, loose)
    _mark_labelled(view, sections, stories, links)
    return _without_contents(view, stories, links)
