from dataclasses import fields
from pathlib import Path

from crawler.judging.judgement import ARCHETYPES
from crawler.judging.options import JudgingOptions
from crawler.refusals import HINTS

DOCS = Path(__file__).parents[2] / "docs"


def missing(page, names):
    text = (DOCS / page).read_text(encoding="utf-8")
    return [name for name in names if f"`{name}`" not in text]


def test_every_reason_is_documented():
    assert missing("refusals.md", HINTS) == []


def test_every_archetype_and_setting_is_documented():
    settings = [f"WINNOW_{each.name.upper()}" for each in fields(JudgingOptions)]
    assert missing("judging.md", [*ARCHETYPES, *settings]) == []
