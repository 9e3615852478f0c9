"""A list's lines grouped under their headings, with the parts that hold no entries marked."""

import re
from collections import Counter
from dataclasses import dataclass, field

from crawler.extraction.parsing import Element
from crawler.judging.judgement import Place
from crawler.lists import naming
from crawler.lists.lines import SUMMARY_LEVEL, Line, read_lines

MIN_LABEL_REPEATS = 3
MIN_ITEMS_OF_A_CATEGORY = 3  # a "License" section with this many linked bullets lists licence tools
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
    r"(?:sponsor(?:s|ed|ship|en)?|backers|supporters|supported|patrocinadores|赞助商?|贊助商?|спонсоры)(?: by)?"
    r"(?: (?:&|and) \w+)?",
    re.IGNORECASE,
)
_THANKS = re.compile(
    r"(?:special )?(?:acknowledge?ments?|thanks|thank you|credits?|contributors|maintainers|star history|"
    r"stargazers.*|inspirations?|inspired by|footnotes|致谢|鸣谢)",
    re.IGNORECASE,
)
_SMALL_PRINT = re.compile(r"(?:how to )?contribut\w+(?: guidelines?)?|licen[sc]e|citation|contact|贡献|许可证?", re.I)
_MANUAL = re.compile(
    r"\b(?:install\w*|usage|quick ?start|getting started|get started|how to use|building|setup|running)\b|"
    r"安装|使用|用法",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Section:
    heading: Line | None
    title: Line | None  # of the whole document
    path: list[str]
    lines: list[Line] = field(default_factory=list)  # the heading first
    under_labels: set[Line] = field(default_factory=set)  # lines under a subheading such as "Links"
    aside: Place | None = None

    @property
    def is_manual(self) -> bool:
        return any(line.kind == "code" for line in self.lines) and any(map(_MANUAL.search, self.path))

    @property
    def links_out(self) -> bool:
        return any(anchor.href.startswith("http") for line in self.lines for anchor in line.anchors)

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
    if any(map(_SPONSORS.fullmatch, section.path)):
        return "sponsor"
    last = section.path[-1] if section.path else ""
    linked_items = sum(line.kind in ("item", "row") and bool(line.anchors) for line in section.lines)
    if _THANKS.fullmatch(last) or (_SMALL_PRINT.fullmatch(last) and linked_items < MIN_ITEMS_OF_A_CATEGORY):
        return "furniture"
    return None


def _mark_preamble(sections: list[Section]) -> None:
    """What comes before the table of contents is badges, promotion and introduction."""
    budget = MAX_PREAMBLE_SHARE * sum(len(section.lines) for section in sections)
    for index, section in enumerate(sections):
        if section.path and _CONTENTS.fullmatch(section.path[-1]):
            for earlier in sections[:index]:
                if not any(line.kind in ("item", "row") for line in earlier.lines):
                    earlier.aside = earlier.aside or "furniture"
            return
        budget -= len(section.lines)
        if budget < 0:
            return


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
        if (
            name
            and stack
            and repeats[name] >= MIN_LABEL_REPEATS
            and _FIELD.fullmatch(name)
            and line.level > stack[-1].level
        ):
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
            sections[-1].aside = "sponsor"
        sections[-1].lines.append(line)
        if under_label:
            sections[-1].under_labels.add(line)
    for section in sections:
        section.aside = section.aside or _aside(section)
    _mark_preamble(sections)
    return sections
