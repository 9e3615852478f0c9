import re
from dataclasses import fields

import pytest

from crawler.crawl_options import CrawlOptions
from crawler.extraction.options import ExtractionOptions
from crawler.fleet.addon import FleetOptions
from crawler.judging.judgement import ARCHETYPES
from crawler.judging.options import JudgingOptions
from crawler.options import setting_name
from crawler.refusals import HINTS
from tests.support.runner import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
GROUPS = (CrawlOptions, ExtractionOptions, JudgingOptions, FleetOptions)
SETTINGS = {"WINNOW_RECIPES"} | {setting_name(each.name) for group in GROUPS for each in fields(group)}


@pytest.mark.parametrize(("page", "names"), [("refusals.md", HINTS), ("judging.md", ARCHETYPES)])
def test_every_reason_and_archetype_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[ROOT / "docs" / page]] == []


def test_the_docs_name_every_setting_and_no_other():
    assert set(re.findall(r"WINNOW_[A-Z_]*[A-Z]", " ".join(PAGES.values()))) == SETTINGS


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
