"""The repos of a list: which are its entries, and what each is called.

An entry is named by its own line (a bullet, a row, a linked heading) or, where that line only says "Code" or
"GitHub", by what stands over it: the parent bullet, a paper's title, or a heading.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from crawler.addresses.github import split_repo_link
from crawler.addresses.trackers import unwrap
from crawler.judging.judgement import Place, RepoLink
from crawler.lists import naming
from crawler.lists.lines import CELL_BREAK, Anchor, Line
from crawler.lists.sections import Section

MAX_LINKS_READ_PER_LINE = 60  # past this a line is a run of bare links, and their neighbours describe nothing
MAX_LEAD_WORDS = 3  # "Python: " before an entry's link
MAX_REPOS_NAMED_BY_A_HEADING = 2

_NOT_THE_PROJECT = re.compile(r"(?:issues|pulls?|discussions|commit|compare|graphs|stargazers|network|fork)\b")
_BADGE_PATH = re.compile(r"(?:actions|workflows)\b")
_SPONSORED = re.compile(r"[(\[]\s*(?:sponsor|sponsored|ad|advertisement)\s*[)\]]|^\W*sponsored\b", re.IGNORECASE)
_JOINER = re.compile(r"(?:\W|\b(?:and|or|und|et|y)\b)*")


@dataclass(slots=True)
class _Found:
    line: Line
    anchor: Anchor
    slug: str
    path: str


@dataclass(slots=True)
class SectionReader:
    section: Section
    repos: list[RepoLink] = field(default_factory=list)
    entry_lines: set[Line] = field(default_factory=set)
    # Links that only say "Code", each with the paragraphs since the last of them: its title is among those.
    unnamed: list[tuple[_Found, list[Line]]] = field(default_factory=list)
    heading_is_entry: bool = False

    def add(self, found: _Found, place: Place, name: str = "", description: str = "") -> None:
        link = RepoLink(found.slug, place)
        if place == "entry":
            link.name, link.description = name or found.slug.partition("/")[2], description or None
            link.section = self.section.path
            self.entry_lines.add(found.line)
        self.repos.append(link)

    def add_as_heading(self, found: _Found) -> None:
        """The section is one entry: its heading is the name and its first words the description."""
        heading = self.section.heading
        assert heading is not None
        name, description = naming.title_of(heading)
        self.heading_is_entry = bool(self.section.path)
        self.add(found, "entry", name, description or self.section.description)
        self.repos[-1].section = self.section.path[:-1]

    def read(self) -> None:
        paragraphs: list[Line] = []
        undescribed: list[RepoLink] = []
        for above, line in pairwise([None, *self.section.lines]):
            assert line is not None
            known = len(self.repos)
            waiting = self.read_line(line)
            added = [link for link in self.repos[known:] if link.place == "entry"]
            if above and undescribed and not (added or waiting) and _describes(line, above):
                self.entry_lines.add(line)
                for link in undescribed:
                    link.description = naming.tidy(naming.without_labels(line))
            undescribed = [link for link in added if not link.description]
            self.unnamed += [(found, paragraphs) for found in waiting]
            if waiting:
                paragraphs = []
            elif line.kind != "heading" and line.parent is None and not naming.is_label(naming.without_labels(line)):
                paragraphs.append(line)
        self.name_the_unnamed()

    def read_line(self, line: Line) -> list[_Found]:
        """Place the line's repos, and return those that it does not name."""
        candidates = []
        for found in _repos_in(line):
            if place := self.misplaced(found):
                self.add(found, place)
            else:
                candidates.append(found)
        if len(line.anchors) > MAX_LINKS_READ_PER_LINE:
            for found in candidates:
                self.add(found, "entry", naming.tidy_name(naming.anchor_text(line, found.anchor)))
            return []
        if not candidates:
            return []
        name, description = naming.title_of(line)
        if not name or line in self.section.under_labels:
            return candidates
        self.read_named_line(line, candidates, name, description)
        return []

    def misplaced(self, found: _Found) -> Place | None:
        if found.line.furniture:
            return "furniture"
        if self.section.aside:
            return self.section.aside
        if _SPONSORED.search(found.line.text[: naming.MAX_DESCRIPTION_CHARS]):
            return "sponsor"
        if _BADGE_PATH.match(found.path):
            # An entry that links its package may show its repo only by a build badge.
            is_own = found.line.kind != "paragraph" and naming.resembles(found.slug, naming.title_of(found.line)[0])
            return None if is_own else "badge"
        return "passing" if _NOT_THE_PROJECT.match(found.path) or found.line.kind == "code" else None

    def read_named_line(self, line: Line, candidates: list[_Found], name: str, description: str) -> None:
        lead = naming.leading_anchor(line)
        is_bullet = line.kind in ("item", "row")
        named_at: int | None = None  # where the last link that is an entry ended
        # Text links first: a star badge stands for the entry only if nothing else does.
        for found in sorted(candidates, key=lambda each: not naming.anchor_text(line, each.anchor).strip()):
            anchor, text = found.anchor, naming.anchor_text(line, found.anchor).strip()
            before = line.text[named_at or 0 : anchor.start]
            if named_at is not None:
                joined = _JOINER.fullmatch(before) or not naming.has_words(before.rpartition(CELL_BREAK)[2])
                is_entry = bool(text) and (bool(joined) or naming.only_labels(line, anchor))
            elif not text:
                is_entry = is_bullet or (line is not self.section.title and naming.resembles(found.slug, name))
            elif naming.only_labels(line, anchor):
                is_entry = is_bullet or bool(lead or line.bold) or naming.resembles(found.slug, name)
            elif lead is not None:
                is_entry = lead is anchor or line.kind == "row" or naming.resembles(found.slug, name) or "/" in text
            else:
                is_entry = is_bullet or (len(before.split()) <= MAX_LEAD_WORDS and not before.rstrip()[-1:].isalpha())
            if is_entry and line is self.section.heading:
                self.add_as_heading(found)
            elif is_entry:
                self.add(found, "entry", *_own_title(found, name, description, first=named_at is None))
            elif text and self.names_the_heading(found):
                self.add_as_heading(found)
            else:
                self.add(found, "passing" if text else "badge")
            if is_entry:
                named_at = anchor.end

    def names_the_heading(self, found: _Found) -> bool:
        heading = self.section.heading
        if heading is None or heading is self.section.title or found.line.kind != "paragraph":
            return False
        return naming.resembles(found.slug, naming.title_of(heading)[0]) and not self.section.is_category

    def name_the_unnamed(self) -> None:
        heading = self.section.heading if self.section.heading is not self.section.title else None
        slugs = {found.slug.lower() for found, _ in self.unnamed}
        one_entry = bool(self.section.under_labels) or (
            len(slugs) <= MAX_REPOS_NAMED_BY_A_HEADING and not self.entry_lines
        )
        titled = len({id(paragraphs) for _, paragraphs in self.unnamed if paragraphs}) > 1
        title: Line | None = None
        for found, paragraphs in self.unnamed:
            line = found.line
            bold = next((each for each in reversed(paragraphs) if _is_bold_title(each)), None)
            if paragraphs:
                title = bold or (paragraphs[-1] if titled or heading is None else None)
            over = line.parent if line.parent and naming.title_of(line.parent)[0] else title
            is_image = not naming.anchor_text(line, found.anchor).strip()
            if is_image and not any(each and naming.resembles(found.slug, each.text) for each in (over, heading)):
                self.add(found, "badge")
            elif self.section.under_labels and heading is not None:
                self.read_under_label(found)
            elif over is not None:
                self.entry_lines.add(over)
                self.add(found, "entry", *_title_over(over))
            elif heading is not None and one_entry and (_says_code(line) or naming.resembles(found.slug, heading.text)):
                self.add_as_heading(found)
            else:
                self.add(found, "entry")

    def read_under_label(self, found: _Found) -> None:
        """Under "Links" or "Description", a repo is the entry's own unless a sentence only mentions it."""
        line, heading = found.line, self.section.heading
        stands_alone = not naming.has_words(line.text[found.anchor.end :]) and not self.heading_is_entry
        if (
            stands_alone
            or naming.only_labels(line, found.anchor)
            or (heading and naming.resembles(found.slug, heading.text))
        ):
            self.add_as_heading(found)
        else:
            self.add(found, "passing")


def _repos_in(line: Line) -> list[_Found]:
    links = ((anchor, split_repo_link(unwrap(anchor.href))) for anchor in line.anchors)
    return [_Found(line, anchor, *link) for anchor, link in links if link]


def _own_title(found: _Found, name: str, description: str, first: bool) -> tuple[str, str]:
    line, anchor = found.line, found.anchor
    text = naming.tidy_name(naming.anchor_text(line, anchor))
    if naming.only_labels(line, anchor) or text == name:
        return name, description
    if first and (line.kind == "row" or (naming.resembles(found.slug, name) and text not in name)):
        return name, description
    if line.kind == "row":
        return text, description
    after = naming.without_labels(line, anchor.end)
    mid_sentence = line.text[: anchor.start].rstrip()[-1:].isalpha() or not naming.has_words(after)
    return text, naming.tidy(naming.without_labels(line) if first and mid_sentence else after)


def _title_over(line: Line) -> tuple[str, str]:
    """A plain line over a "Code" link is a paper's title, colon and all."""
    if line.bold or line.kind == "row" or naming.leading_anchor(line):
        return naming.title_of(line)
    return naming.tidy_name(naming.without_labels(line)), ""


def _describes(line: Line, entry: Line) -> bool:
    """Whether a line under an entry that has only a name is its description."""
    is_under = line.parent is entry or line.kind == entry.kind == "paragraph"
    return is_under and not (naming.leading_anchor(line) or naming.is_label(naming.without_labels(line)))


def _is_bold_title(line: Line) -> bool:
    if line.bold is None or naming.has_words(line.text[: line.bold[0]]):
        return False
    return ":" not in line.text[line.bold[1] - 1 : line.bold[1] + 1]  # "Stars: 12" is a field


def _says_code(line: Line) -> bool:
    """Whether there is a label, and not just a bare address."""
    return naming.has_words(re.sub(r"\S+://\S+", "", line.text))
