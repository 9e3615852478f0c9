"""Splitting a page into stories: a link to elsewhere, with the words that go with it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from crawler.addresses.trackers import is_opaque, unwrap
from crawler.extraction.content import Block, Link
from crawler.judging.view import HEADINGS, SENTENCE_ENDS, View

MAX_LEAD_CHARS = 12  # a number, an emoji or a tag before a story's link
MAX_TITLE_CHARS = 200
MAX_PLAIN_TITLE_CHARS = 100  # of a line that only its place shows to be a title
MAX_BLURB_CHARS = 1500  # what follows a story beyond this is the author's own writing
MAX_LINKS_OF_A_STORY = 3  # bullets under a linked heading
MAX_BLOCKS_BETWEEN_STORIES = 6

_HOUSEKEEPING = re.compile(
    r"/(?:intent/|sharer?(?:\.php|/|\?)|shareArticle|submit\?|unsubscribe|subscribe\b|profile\?|authors?/)|"
    r"//(?:www\.)?(?:twitter|x|facebook|instagram|patreon|ko-fi|buymeacoffee|github)\.com(?:/[^/]*)?/?$|"
    r"linkedin\.com/(?:in|company)/|creativecommons\.org/licenses|substackcdn\.com|\.(?:jpe?g|png|gif|webp)$"
)
_CHORE = re.compile(
    r"\W*(?:advertise|(?:un)?subscribe|sign up|sponsor|forward|share|tweet|manage|update your|privacy policy|"
    r"(?:view|read) (?:it |this )?(?:online|in (?:your )?browser|on the web))(?: \w+){0,3}\W*$",
    re.IGNORECASE,
)
_READ_ON = re.compile(
    r"\W*(?:https?://\S+|(?:read|learn|more|link|source|continue|watch|listen|full|weiter\w*|mehr|quelle|lire|lien|"
    r"leer|fuente|leia|leggi|читать|阅读\w*|原文|链接)(?: \w+){0,3})\W*$",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\d{1,3}[.):] |[•▪►→*–-] |[\U0001f300-\U0001faff]")
_TITLE_END = re.compile(r"(?<=[^A-Z][.!?])\s|[。\n]|: | [—–-] ")
_BIBLIOGRAPHY = re.compile(
    r"\W*(?:references?|sources|bibliogra\w+|(?:foot|end)notes|citations|works cited|see also|external links|"
    r"literatur\w*|quellen|einzelnachweise|weblinks|références|referencias|参考\w*)\W*$",
    re.IGNORECASE,
)
_FRONT_PAGE = re.compile(r"(?:https?:)?//[^/?#]+/?(?:[?#]|$)")
_TRACKER_PATH = re.compile(r"/(?:redirect|link|CL0|ss/c|click|ls/click)\b")


@dataclass(slots=True)
class Story:
    title: str
    url: str
    # "linked": its title is the link. "sourced": a "Read more" or a bare address follows it.
    # "item": a bullet with a link in it. "headed": a plain heading, with some link below.
    form: Literal["linked", "sourced", "item", "headed"]
    blocks: list[int]
    blurb: list[str] = field(default_factory=list)
    is_promotion: bool = False

    @property
    def chars(self) -> int:
        return len(self.title) + sum(map(len, self.blurb))

    @property
    def is_deep(self) -> bool:
        """News links an article; a guide to tools or shops links front pages."""
        return not _FRONT_PAGE.match(self.url)


def _leads_away(view: View, href: str) -> bool:
    """A tracker on the publisher's own domain leads elsewhere all the same."""
    if view.is_outbound(href):
        return True
    return _TRACKER_PATH.search(href) is not None and (is_opaque(href) or view.is_outbound(unwrap(href)))


def has_links_away(view: View, count: int) -> bool:
    """Whether that many blocks in and round the content link another site. Most pages are spared the rest."""
    reach = count * MAX_BLOCKS_BETWEEN_STORIES // 2
    start, end = (view.kept[0] - reach, view.kept[-1] + reach) if view.kept else (0, len(view.blocks))
    found: set[int] = set()
    for link in view.content.links:
        if link.block > end or len(found) >= count:
            break
        if link.block >= start and link.href[:4] == "http" and link.text and _leads_away(view, link.href):
            found.add(link.block)
    return len(found) >= count


def story_links(view: View, at_home: bool = False) -> dict[int, list[Link]]:
    """By block, the links that could be a story's: those to other sites and, with `at_home`, its own too."""
    by_block: dict[int, list[Link]] = {}
    kept, blocks = view.kept_set, view.blocks
    for link in view.content.links:
        if (
            (link.href[:1] != "#" if at_home else link.href[:4] == "http")
            and link.text
            and (link.block in kept or (link.region in view.body_regions and link.block < len(blocks)))
            and (at_home or _leads_away(view, link.href))
            and blocks[link.block].tag != "menu"
            and not (_HOUSEKEEPING.search(link.href) or _CHORE.match(link.text))
        ):
            by_block.setdefault(link.block, []).append(link)
    return by_block


def story_span(view: View, links: dict[int, list[Link]]) -> range:
    """The main content, and the stories that run on from it: extraction drops much of a page that is mostly links."""
    if not view.kept:
        return range(len(view.blocks))
    start, end = view.kept[0], view.kept[-1]
    deep = [index for index, found in links.items() if not _FRONT_PAGE.match(found[0].href)]
    for index in deep:
        if end < index <= end + MAX_BLOCKS_BETWEEN_STORIES:
            end = index
    for index in reversed(deep):
        if start - MAX_BLOCKS_BETWEEN_STORIES <= index < start:
            start = index
    return range(max(start - 2, 0), min(end + 3, len(view.blocks)))


def sections_of(view: View, span: range) -> list[list[int]]:
    """The body's blocks, cut before each heading."""
    sections: list[list[int]] = [[]]
    for index in span:
        block = view.blocks[index]
        is_body = block.region in view.body_regions or index in view.kept_set
        if is_body and block.tag != "menu" and not block.hidden and len(block.text) > 1:
            if block.tag in HEADINGS:
                sections.append([])
            sections[-1].append(index)
    return [section for section in sections if section]


def _likeliest(links: list[Link]) -> Link:
    return next((link for link in links if not _FRONT_PAGE.match(link.href)), links[0])


def _is_plain_title(block: Block) -> bool:
    is_short = len(block.text) <= MAX_PLAIN_TITLE_CHARS and not block.link_chars
    return is_short and block.tag != "li" and not block.text.endswith((*SENTENCE_ENDS, ":", ",", '"', "”"))


def _in_list(view: View, block: Block) -> bool:
    return block.frame >= 0 and view.content.frames[block.frame][0] == "li"


def _linked_story(index: int, block: Block, link: Link) -> Story | None:
    if block.tag in HEADINGS:
        return Story(block.text, link.href, "linked", [index])
    at = block.text.find(link.text, 0, MAX_LEAD_CHARS + len(link.text))
    if at < 0 or block.text[:at].rstrip()[-1:].isalpha():
        return None
    rest = block.text[at + len(link.text) :]
    goes_on = rest.lstrip(" ,'’")[:1].islower() and not rest.lstrip().startswith(("by ", "from ", "via "))
    if goes_on and block.tag != "li":
        return None
    return Story(link.text, link.href, "linked", [index], [block.text if goes_on else rest])


def _source_of(block: Block, links: list[Link]) -> Link | None:
    """A link that only says where the story is: at the end of a line, or after such words at the start."""
    label, colon, _ = block.text[: MAX_LEAD_CHARS * 2].replace("：", ":").partition(":")
    if colon and not label.endswith(("http", "https")) and _READ_ON.match(label) and label not in links[0].text:
        return links[0]
    lines = [line.rstrip(" .)]→»") for line in block.text.split("\n")]
    return next(
        (
            link
            for link in links[-2:]
            if _READ_ON.match(link.text) and any(line.endswith(link.text.rstrip(" .)]→»")) for line in lines)
        ),
        None,
    )


def _told_story(view: View, blocks: list[int], link: Link, form: Literal["sourced", "item", "headed"]) -> Story:
    """A story whose title is its first line or sentence."""
    texts = [view.blocks[index].text for index in blocks]
    if form == "sourced":
        before, _, after = texts[-1].rpartition(link.text)
        texts[-1] = "" if _READ_ON.match(before) else f"{before.rstrip(' ([')}{after.lstrip(' .)]')}"
    title = texts[0] if len(texts) > 1 or form == "headed" else _TITLE_END.split(texts[0].lstrip("0123456789.): "))[0]
    blurb = [texts[0].partition(title)[2] if title else "", *texts[1:]]
    return Story(title or link.text, link.href, form, blocks, [text for text in blurb if text])


def _untitled_start(view: View, waiting: list[int]) -> list[int]:
    """Of the blocks that no story has, those that go with a source link: from the last title on."""
    for at in range(len(waiting) - 1, -1, -1):
        block = view.blocks[waiting[at]]
        if (block.tag in HEADINGS or _is_plain_title(block)) and block.text != view.headline:
            return waiting[at:]
    return []


def _story_at(view: View, index: int, links: list[Link], waiting: list[int], loose: bool) -> Story | None:
    block = view.blocks[index]
    source = _source_of(block, links)
    if source is not links[0] and (story := _linked_story(index, block, links[0])):
        return story
    is_item = _in_list(view, block) or _BULLET.match(block.text) is not None
    if source:
        is_only_link = len(block.text) < len(source.text) + 2 * MAX_LEAD_CHARS
        start = [] if is_item and not is_only_link else _untitled_start(view, waiting)
        return _told_story(view, [*(start or (waiting[-1:] if is_only_link else [])), index], source, "sourced")
    return _told_story(view, [index], _likeliest(links), "item") if is_item or loose else None


def count_openings(view: View, links: dict[int, list[Link]]) -> int:
    """At most how many stories the page has, unless it is read loosely. This is quick, and most articles stop here."""
    return sum(
        _in_list(view, block := view.blocks[index])
        or block.tag in HEADINGS
        or found[0].text in block.text[: MAX_LEAD_CHARS + len(found[0].text)]
        or found[0].text.startswith(block.text)
        or bool(_BULLET.match(block.text) or _READ_ON.match(found[-1].text))
        for index, found in links.items()
        if not all(_FRONT_PAGE.match(link.href) for link in found)
    )


def _ends_story(view: View, story: Story, block: Block) -> bool:
    """Whether the block is past the story's blurb: after its source or its bullet, or a new title in plain text."""
    start = view.blocks[story.blocks[0]]
    has_blurb = story.chars > len(story.title) + MAX_LEAD_CHARS
    if story.form == "sourced" and has_blurb:
        return True
    if start.tag in HEADINGS:
        return False
    if start.frame > block.frame and _in_list(view, start):
        return has_blurb or _is_plain_title(block)
    return has_blurb and _is_plain_title(block)


def _run_of_stories(view: View, section: list[int], links: dict[int, list[Link]], loose: bool) -> list[Story]:
    stories: list[Story] = []
    current: Story | None = None
    waiting: list[int] = []
    is_one_story = section[0] in links and view.blocks[section[0]].tag in HEADINGS
    if (
        is_one_story
        and count_openings(view, {at: links[at] for at in section[1:] if at in links}) > MAX_LINKS_OF_A_STORY
    ):
        is_one_story, section = False, section[1:]  # the heading links the issue, or a whole list
    for index in section:
        block, story = view.blocks[index], None
        if index in links and block.tag != "pre" and not (is_one_story and current):
            is_blurb = current is not None and current.form == "linked" and len(current.blocks) == 1
            story = _story_at(view, index, links[index], waiting, loose and not is_blurb)
            if story and current and story.form == "sourced" and is_blurb and not any(current.blurb):
                story = None
        if story and not (current and current.url == story.url):
            stories.append(current := story)
            waiting = []
        elif current and not _ends_story(view, current, block):
            current.blocks.append(index)
            current.blurb.append(block.text)
        else:
            current = None
            waiting.append(index)
    return stories


def _section_stories(view: View, section: list[int], links: dict[int, list[Link]], loose: bool) -> list[Story]:
    """Several stories or, failing those, one that its heading names."""
    cited = [link for index in section for link in links.get(index, ())]
    heading = view.blocks[section[0]]
    if not cited or _BIBLIOGRAPHY.match(heading.text):
        return []
    if stories := _run_of_stories(view, section, links, loose=False):
        return _run_of_stories(view, section, links, loose=True) if loose and len(stories) > 1 else stories
    is_titled = heading.tag in HEADINGS and heading.text != view.headline
    if loose and not (is_titled and sum(index in links for index in section) < 3):
        return _run_of_stories(view, section, links, loose=True)
    return [_told_story(view, section, _likeliest(cited), "headed")] if is_titled else []


def find_stories(view: View, sections: list[list[int]], links: dict[int, list[Link]], loose: bool) -> list[Story]:
    """`loose` is for a page that calls itself a round-up: there any paragraph with a link is a story."""
    stories = [story for section in sections for story in _section_stories(view, section, links, loose)]
    for story in stories:
        story.url = unwrap(story.url)
    if 3 * sum(story.form == "headed" for story in stories) < len(stories):
        # Among linked stories, a plain heading over several paragraphs is the editor's letter.
        return [story for story in stories if story.form != "headed" or len(story.blurb) <= 1]
    return stories
