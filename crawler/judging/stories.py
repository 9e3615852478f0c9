"""Splitting a page into stories: a link to elsewhere, with the words that go with it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from crawler.addresses.github import owner_of, repo_slug
from crawler.addresses.sites import is_named_like
from crawler.addresses.trackers import is_opaque, unwrap
from crawler.extraction.content import Block, Link
from crawler.judging.view import HEADINGS, View

MAX_LEAD_CHARS = 12  # a number, an emoji or a tag before a story's link
MAX_TITLE_CHARS = 200
MAX_BLURB_CHARS = 1500  # what follows a story beyond this is the author's own writing
MIN_ITEM_CHARS = 60
MIN_ANNOUNCED_STORIES = 3
MAX_SECTION_NAME_CHARS = 60
BLOCKS_ROUND_THE_CONTENT = 3  # extraction drops bare links, and a digest may start or end with one

_STANDING = re.compile(
    r"\W*(?:(?:our|upcoming|featured|new|today.s|this week.s|a (?:word|message) from|from our) )*(?:\w+ )?"
    r"(?:sponsor(?:s|ed)?|jobs?|job (?:board|listings|openings)|events|meetups|classifieds|advertise\w*|anzeige|"
    r"werbung|stellen\w*|publicité|patrocin\w+|赞助|招聘)(?: (?:links?|content|posts?|message|by .*|(?:&|and) \w+))?\W*$|"
    r"\W*(?:together with|brought to you by|presented by|in partnership with|about (?:us|me|the)|contribute|subscribe|"
    r"support (?:us|me|this)|follow (?:us|me)|share this|more from|we.re hiring|(?:check out |try )?our (?:open|proj|prod|tools))\b"
)
_SPONSORED = re.compile(
    r"[(\[|·]\s*(?:sponsor(?:ed)?|ad|advertisement|promoted|anzeige)\s*(?:[)\]]|$)|^\W*sponsor(?:ed)?\s*(?:[:|—–-]|by\b|$)|"
    r"\bsponsored\W*$|is sponsored by|brought to you by"
)
_PAID_LINK = re.compile(r"utm_(?:medium|campaign|source)=[\w-]*(?:sponsor|paid|cpc)")
_HOUSEKEEPING = re.compile(
    r"/(?:intent/|sharer?(?:\.php|/|\?)|shareArticle|submit\?|unsubscribe|subscribe\b|profile\?)|substackcdn\.com|"
    r"//(?:www\.)?(?:twitter|x|facebook|instagram|patreon|ko-fi|buymeacoffee)\.com/[^/]*/?$|linkedin\.com/(?:in|company)/|"
    r"//(?:www\.)?github\.com(?:/[^/]*)?/?$|creativecommons\.org/licenses|/authors?/"
)
_CHORE = re.compile(
    r"\W*(?:advertise|(?:un)?subscribe|sign up|sponsor|forward|share|tweet|manage|update your|privacy policy|"
    r"(?:view|read) (?:it |this )?(?:online|in (?:your )?browser|on the web))(?: \w+){0,3}\W*$",
    re.IGNORECASE,
)
_READ_ON = re.compile(r"\W*(?:read|learn|more|link|source|continue|watch|listen|weiter|mehr|lire|leer|http|阅读|原文)")
_FRONT_PAGE = re.compile(r"(?:https?:)?//[^/?#]+/?(?:[?#]|$)")


@dataclass(slots=True)
class Story:
    title: str
    url: str
    # "linked": its title is the link. "headed": a plain heading with a link below. "item": a bullet with a link in it.
    form: Literal["linked", "headed", "item"]
    blocks: list[int]
    blurb: list[str] = field(default_factory=list)
    is_promotion: bool = False

    @property
    def chars(self) -> int:
        return len(self.title) + min(sum(map(len, self.blurb)), MAX_BLURB_CHARS)

    @property
    def is_deep(self) -> bool:
        """News links an article; a guide to tools or shops links front pages."""
        return not _FRONT_PAGE.match(self.url)


def content_span(view: View) -> range:
    if not view.kept:
        return range(len(view.blocks))
    margin = BLOCKS_ROUND_THE_CONTENT
    return range(max(view.kept[0] - margin, 0), min(view.kept[-1] + margin + 1, len(view.blocks)))


def outbound_links(view: View, span: range) -> dict[int, list[Link]]:
    """By block, the links that could be a story's."""
    by_block: dict[int, list[Link]] = {}
    for link in view.content.links:
        if link.block in span and (link.region == "body" or link.block in view.kept_set) and link.text and link.href.startswith("http"):
            is_away = (
                view.is_outbound(link.href)
                or (("/redirect/" in link.href or "/c" in link.href.lower())
                and _is_tracked(link.href))
            )
            if is_away and not _HOUSEKEEPING.search(link.href) and not _CHORE.match(link.text):
                by_block.setdefault(link.block, []).append(link)
    return by_block


def _is_tracked(href: str) -> bool:
    """A tracker on the publisher's own domain leads elsewhere all the same."""
    return is_opaque(href) or unwrap(href).partition("?")[0] != href.partition("?")[0]


def _linked_story(index: int, block: Block, links: list[Link]) -> Story | None:
    link = links[0]
    at = block.text.find(link.text, 0, MAX_LEAD_CHARS + len(link.text))
    lead = block.text[: max(at, 0)].strip()
    if block.tag in HEADINGS:
        return Story(block.text, link.href, "linked", [index])
    if at >= 0 and not lead[-1:].isalpha():
        rest = block.text[at + len(link.text) :]
        goes_on = rest.lstrip(" ,'’")[:1].islower() and not rest.lstrip().startswith(("by ", "from ", "via "))
        if not goes_on or block.tag == "li":
            return Story(link.text, link.href, "linked", [index], [block.text if goes_on else rest])
    return None


def _likeliest(links: list[Link]) -> Link:
    return next((link for link in links if not _FRONT_PAGE.match(link.href)), links[0])


def _item_story(index: int, block: Block, links: list[Link]) -> Story:
    title = re.split(r"(?<=[^A-Z][.!?。])\s|\n|: | [—–] ", block.text, maxsplit=1)[0]
    return Story(title, _likeliest(links).href, "item", [index], [block.text[len(title) :]])


def _is_item(view: View, block: Block) -> bool:
    in_list = block.frame >= 0 and view.content.frames[block.frame][0] == "li"
    return in_list or re.match(r"\d{1,3}[.):] |[•▪►→*–-] |[\U0001f300-\U0001faff]", block.text) is not None


def _is_section_name(block: Block) -> bool:
    return block.tag in HEADINGS or (
        len(block.text) <= MAX_SECTION_NAME_CHARS and not block.link_chars and bool(_STANDING.match(block.text.lower()))
    )


def _sections(view: View, span: range) -> list[list[int]]:
    sections: list[list[int]] = [[]]
    for index in span:
        block = view.blocks[index]
        if (block.region == "body" or index in view.kept_set) and block.tag != "menu" and not block.hidden and len(block.text) > 1:
            if _is_section_name(block):
                sections.append([])
            sections[-1].append(index)
    return [section for section in sections if section]


def _ends_story(story: Story, block: Block, view: View) -> bool:
    """Whether the block is past the story's blurb: after its bullet, or a new title in plain text."""
    start = view.blocks[story.blocks[0]]
    if start.tag in HEADINGS:
        return False
    if start.frame > block.frame and view.content.frames[start.frame][0] == "li":
        return story.chars > len(story.title) + MAX_LEAD_CHARS or block.text[-1].isalnum()
    is_title = len(block.text) <= MAX_SECTION_NAME_CHARS and block.text[-1].isalnum() and block.tag != "li"
    return is_title and story.chars > len(story.title) + MAX_SECTION_NAME_CHARS


def _run_of_stories(view: View, section: list[int], links: dict[int, list[Link]]) -> list[Story]:
    stories: list[Story] = []
    current: Story | None = None
    is_one_story = section[0] in links and view.blocks[section[0]].tag in HEADINGS
    for index in section:
        block, story = view.blocks[index], None
        if index in links and block.tag != "pre" and not (is_one_story and current):
            story = _linked_story(index, block, links[index])
            if story is None and _is_item(view, block):
                story = _item_story(index, block, links[index])
        if story and not (current and current.url == story.url and current.blocks[-1] >= index - 2):
            stories.append(current := story)
        elif current and not _ends_story(current, block, view):
            current.blocks.append(index)
            current.blurb.append(block.text)
        else:
            current = None
    return stories


def _section_stories(view: View, section: list[int], links: dict[int, list[Link]]) -> list[Story]:
    """Several linked stories or, failing those, one that its heading names."""
    cited = [link for index in section for link in links.get(index, ())]
    if not cited:
        return []
    stories, heading = _run_of_stories(view, section, links), view.blocks[section[0]]
    only_reads_on = len(stories) == 1 and not any(stories[0].blurb) and _READ_ON.match(stories[0].title.lower())
    if heading.tag in HEADINGS and heading.text != view.headline and (not stories or only_reads_on):
        link = cited[-1] if only_reads_on else _likeliest(cited)
        blurb = [view.blocks[index].text for index in section[1:] if not (only_reads_on and index == link.block)]
        return [Story(heading.text, link.href, "headed", section, blurb)]
    return stories


def _is_sponsored(story: Story, links: dict[int, list[Link]]) -> bool:
    said = (story.title, *story.blurb[:2])
    return (
        any(_SPONSORED.search(text[:MAX_TITLE_CHARS].lower()) or text.endswith("Sponsored") for text in said)
        or any("sponsored" in link.rel for link in links.get(story.blocks[0], ()))
        or _PAID_LINK.search(story.url) is not None
    )


def _is_publishers_repo(view: View, url: str) -> bool:
    slug = repo_slug(url)
    return slug is not None and any(is_named_like(owner_of(slug), site) for site in view.sites)


def _without_contents(view: View, stories: list[Story], links: dict[int, list[Link]]) -> list[Story]:
    """Drop an issue's own table of contents. If promotion follows the last story it announces, so does no story."""
    told_at = {story.url.lower().rstrip("/"): number for number, story in enumerate(stories)}
    announced = {}
    for number, story in enumerate(stories):
        told = told_at[story.url.lower().rstrip("/")]
        if told > number and len(view.blocks[story.blocks[0]].text) <= MAX_TITLE_CHARS:
            announced[number] = told
    news = [told for told in announced.values() if not _is_publishers_repo(view, stories[told].url)]
    if len(news) < MIN_ANNOUNCED_STORIES:
        return stories
    first, last = min(announced.values()), max(news)
    if last + 1 < len(stories) and last - first < 2 * len(announced):
        between = range(stories[last].blocks[-1] + 1, stories[last + 1].blocks[0] + 1)
        turns_to_itself = any(_is_publishers_repo(view, link.href) for at in between for link in links.get(at, ()))
        if turns_to_itself or stories[last + 1].is_promotion:
            for story in stories[last + 1 :]:
                story.is_promotion = True
    for story in stories[:first]:
        story.is_promotion = story.is_promotion or _is_publishers_repo(view, story.url)
    return [story for number, story in enumerate(stories) if number not in announced]


def find_stories(view: View, span: range, links: dict[int, list[Link]]) -> list[Story]:
    stories: list[Story] = []
    standing_level = ""  # the tag of the heading whose section is promotion
    for section in _sections(view, span):
        heading = view.blocks[section[0]]
        if _is_section_name(heading) and section[0] not in links and _STANDING.match(heading.text.lower()):
            standing_level = heading.tag
        elif standing_level and not (
            standing_level in HEADINGS
            and (heading.tag > standing_level or (section[0] in links and heading.tag != standing_level))
        ):
            standing_level = ""
        found = _section_stories(view, section, links)
        for number, story in enumerate(found):
            # A plain "Sponsor" label marks the next story only; a heading marks its whole section.
            is_marked = standing_level in HEADINGS or (bool(standing_level) and number == 0)
            story.is_promotion = is_marked or _is_sponsored(story, links)
            story.url = unwrap(story.url)
        stories += found
    if 3 * sum(story.form == "headed" for story in stories) < len(stories):
        # Among linked stories, a plain heading over several paragraphs is the editor's letter.
        stories = [story for story in stories if story.form != "headed" or len(story.blurb) <= 1]
    return _without_contents(view, stories, links)
