"""A whole document read as a list: its repos, and how much of it is entries."""

from collections import Counter
from dataclasses import dataclass

from crawler.extraction.parsing import Element
from crawler.judging.judgement import RepoLink, best_of_each
from crawler.lists import naming
from crawler.lists.entries import MAX_LEAD_WORDS, MAX_LINKS_READ_PER_LINE, SectionReader
from crawler.lists.lines import Line
from crawler.lists.sections import read_sections


@dataclass(slots=True)
class Listing:
    repos: list[RepoLink]
    entry_share: float  # of the text, in entries of any kind: a list need not be of repos alone
    entry_count: int  # repos or not
    opens_with_manual: bool  # it tells how to install or use something before most entries, as a project's README does


def _leads_outward(line: Line) -> bool:
    if line.kind == "paragraph":
        lead = naming.leading_anchor(line) if len(line.anchors) <= MAX_LINKS_READ_PER_LINE else None
        return bool(lead and lead.href.startswith("http") and line.text[lead.end :].lstrip()[:1] in "-–—:")
    if line.kind not in ("item", "row") or len(line.anchors) > MAX_LINKS_READ_PER_LINE:
        return False
    anchors = line.anchors if line.kind == "row" or naming.is_label(naming.without_labels(line)) else line.anchors[:1]
    return any(
        anchor.href.startswith("http")
        and (line.kind == "row" or len(line.text[: anchor.start].split()) <= MAX_LEAD_WORDS)
        for anchor in anchors
    )


def _is_counted(line: Line) -> bool:
    is_contents = bool(line.anchors) and line.anchors[0].href.startswith("#")
    return not (line.furniture or is_contents or line.kind == "heading")


def read_list(tree: Element) -> Listing:
    repos: list[RepoLink] = []
    chars: Counter[bool] = Counter()  # by whether they are in an entry
    count = 0
    before_manual: int | None = None
    for section in read_sections(tree):
        reader = SectionReader(section)
        reader.read()
        repos += reader.repos
        if before_manual is None and section.is_manual:
            before_manual = count
        is_listing = not (section.aside or section.is_appendix)
        entries = reader.entry_lines | set(filter(_leads_outward, section.lines)) if is_listing else set()
        is_entry = is_listing and (reader.heading_is_entry or bool(section.under_labels and section.links_out))
        count += 1 if is_entry else len(entries)
        if section.aside != "sponsor":
            for line in filter(_is_counted, section.lines):
                chars[is_entry or line in entries or line.parent in entries] += len(line.text.strip())
    opens_with_manual = before_manual is not None and 2 * before_manual <= count
    return Listing(best_of_each(repos), chars[True] / (chars.total() or 1), count, opens_with_manual)
