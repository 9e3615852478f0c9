"""A list's lines grouped under their headings, with the parts that hold no entries marked."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from crawler.addresses.github import repo_slug
from crawler.extraction.parsing import Element
from crawler.judging.judgement import Place
from crawler.lists import naming
from crawler.lists.lines import SUMMARY_LEVEL, Line, read_lines

MIN_LABEL_REPEATS = 3
MIN_ITEMS_OF_A_CATEGORY = 3  # a "License" section with this many linked bullets lists licence tools
MAX_PREAMBLE_LINKED_LINES = 12  # more paragraphs with links than this, under no heading, are the list itself
MAX_SPONSORS = 10
MAX_PREAMBLE_SHARE = 0.3  # of the lines; a table of contents further down ends no preamble

# Headings that name a part of one entry, when every entry has them.
_FIELD = re.compile(
    r"links?|description|category|categories|features?|key features|details|overview|about|summary|pros|cons|"
    r"pricing|tags|abstract|code|source|简介|链接|介绍",
    re.IGNORECASE,
)
_TOGGLE = re.compile(r"(?:click|show|expand|see|view|read|more|details|展开|点击)\b|展开|点击", re.IGNORECASE)
_CONTENTS = re.compile(
    r"(?:table of )?contents?|toc|index|inhalt\w*|sommaire|[íi]ndice|содержание|目[录錄次]|목차", re.I
)
_SPONSORS = re.compile(
    r"(?:(?:our|gold|silver|bronze|platinum|premium|featured|special|thanks? (?:you )?to(?: our)?) )*"
    r"(?:sponsor(?:s|ed|ship|en)?|backers|supporters|supported by|patrocinadores|赞助商?|贊助商?|спонсоры)(?: by)?"
    r"(?: (?:&|and) \w+)?",
    re.IGNORECASE,
)
_TIER = re.compile(r"gold|silver|bronze|platinum|diamond|premium|individual|corporate|past|partner|tier", re.IGNORECASE)
_THANKS = re.compile(
    r"(?:special )?(?:acknowledge?ments?|thanks|thank you|credits?|contributors|maintainers|star history|"
    r"stargazers.*|inspired by|footnotes|致谢|鸣谢)",
    re.IGNORECASE,
)
_SMALL_PRINT = re.compile(
    r"(?:how to )?contribut\w+(?: guidelines?)?|licen[sc]e|citation|inspirations?|贡献|许可证?", re.I
)
_APPENDIX = re.compile(
    r"(?:related|similar)(?: \w+){0,2}|alternatives|see also|(?:built|made) with|powered by|(?:used|adopted) by|"
    r"who.{0,4} us(?:es|ing) .*|dependencies|requirements|prior art|references|tech stack|相关项目",
    re.IGNORECASE,
)
_MANUAL = re.compile(
    r"(?:\w+ )?(?:install\w*|usage|quick ?start|get(?:ting)? started|how to (?:use|run)|build(?:ing)?|setup)\b.{0,20}|"
    r".{0,4}(?:安装|使用|用法|快速开始).{0,6}",
    re.IGNORECASE,
)


@dataclass
class Section:
    heading: Line | None
    title: Line | None  # of the whole document
    path: list[str]
    lines: list[Line] = field(default_factory=list)  # the heading first
    under_labels: set[Line] = field(default_factory=set)  # lines under a subheading such as "Links"
    aside: Place | None = None
    is_labelled_sponsors: bool = False  # by a plain line, not a heading

    @property
    def is_manual(self) -> bool:
        return any(line.kind == "code" for line in self.lines) and any(map(_MANUAL.fullmatch, self.path))

    @property
    def is_appendix(self) -> bool:
        """Whether it is a section of links that any README may have, and so is no sign of a list."""
        return any(map(_APPENDIX.fullmatch, self.path))

    @cached_property
    def is_category(self) -> bool:
        """Whether it has bullets that are entries, so that its heading cannot be one."""
        bullets = (line for line in self.lines if line.kind in ("item", "row") and line not in self.under_labels)
        return any((lead := naming.leading_anchor(line)) and repo_slug(lead.href) for line in bullets)

    @cached_property
    def links_out(self) -> bool:
        return any(anchor.href.startswith("http") for line in self.lines for anchor in line.anchors)

    @cached_property
    def description(self) -> str:
        """Its first words, for a section that is one entry."""
        texts = (naming.tidy(naming.without_labels(line)) for line in self.lines if line.kind in ("paragraph", "item"))
        return next((text for text in texts if not naming.is_label(text)), "")


def _list_root(tree: Element) -> Element:
    """On GitHub's own page, the rendered README."""
    return next((each for each in tree.iter("article") if "markdown-body" in each.get("class", "")), tree)


def _title(headings: list[Line]) -> Line | None:
    """The first heading, if it stands over all the rest or is an h1."""
    if headings and (headings[0].level == 1 or all(other.level > headings[0].level for other in headings[1:])):
        return headings[0]
    return None


def _aside(section: Section) -> Place | None:
    last = section.path[-1] if section.path else ""
    linked_items = sum(line.kind in ("item", "row") and bool(line.anchors) for line in section.lines)
    if _SPONSORS.fullmatch(last):
        return "sponsor"
    # A careless heading level or a bare label must not turn the whole list into sponsors.
    if (section.is_labelled_sponsors or any(map(_SPONSORS.fullmatch, section.path))) and linked_items <= MAX_SPONSORS:
        return "sponsor" if section.is_labelled_sponsors or _TIER.search(last) else None
    if _THANKS.fullmatch(last) or (_SMALL_PRINT.fullmatch(last) and linked_items < MIN_ITEMS_OF_A_CATEGORY):
        return "furniture"
    return None


def _mark_preamble(sections: list[Section]) -> None:
    """Paragraphs before the table of contents or the first section are badges, promotion and introduction."""
    budget = MAX_PREAMBLE_SHARE * sum(len(section.lines) for section in sections)
    end = next((index for index, section in enumerate(sections) if section.path), 0)
    for index, section in enumerate(sections):
        if section.path and _CONTENTS.fullmatch(section.path[-1]):
            end = index
            break
        budget -= len(section.lines)
        if budget < 0:
            break
    for section in sections[:end]:
        linking = [line.kind for line in section.lines if line.anchors]
        is_list_itself = not section.path and len(linking) > MAX_PREAMBLE_LINKED_LINES
        if "item" not in linking and "row" not in linking and not is_list_itself:
            section.aside = section.aside or "furniture"


def read_sections(tree: Element) -> list[Section]:
    lines = read_lines(_list_root(tree))
    names = {line: naming.tidy(line.text) for line in lines if line.kind == "heading" and not line.furniture}
    repeats = Counter(names.values())
    title = _title([line for line in names if line.level < SUMMARY_LEVEL])
    sections = [Section(None, title, [])]
    stack: list[Line] = []
    under_label = False

    def begin(heading: Line | None) -> None:
        path = [names[each] for each in stack if each is not title and not _CONTENTS.fullmatch(names[each])]
        if heading is not None and _CONTENTS.fullmatch(names[heading]):
            path.append(names[heading])
        sections.append(Section(heading, title, path))

    for line in lines:
        name = names.get(line)
        if stack and stack[-1].level == SUMMARY_LEVEL and name is None and line.summary is not stack[-1]:
            stack.pop()  # its <details> has closed
            begin(None)
        if name and stack and repeats[name] >= MIN_LABEL_REPEATS and _FIELD.fullmatch(name):
            under_label = True
        elif name and not (line.level == SUMMARY_LEVEL and _TOGGLE.match(name)):
            nested = line.level == SUMMARY_LEVEL and bool(stack) and line.summary is stack[-1]
            while stack and stack[-1].level >= line.level and not nested:
                stack.pop()
            stack.append(line)
            under_label = False
            begin(line)
        elif (
            line.kind == "paragraph"
            and len(line.text) <= naming.MAX_LABEL_CHARS
            and _SPONSORS.fullmatch(naming.tidy(line.text))
        ):
            begin(None)
            sections[-1].is_labelled_sponsors = True
        sections[-1].lines.append(line)
        if under_label:
            sections[-1].under_labels.add(line)
    for section in sections:
        section.aside = _aside(section)
    _mark_preamble(sections)
    return sections
