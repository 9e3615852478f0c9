import json
import random

import pytest

from crawler.crawl_options import CrawlOptions
from crawler.dedup.changes import content_hash
from crawler.dedup.similarity import Text, likeness
from crawler.records import to_line
from tests.support.pages import paragraphs


def prose(seed, count=8):
    return " ".join(paragraphs(seed, count))


def is_caught(copy, original):
    return bool(set(copy.bands) & set(original.bands) and likeness(copy, original, CrawlOptions()))


@pytest.mark.parametrize("seed", range(20))
def test_light_edits_are_caught_and_other_texts_are_not(seed):
    chance, original = random.Random(seed), Text(prose(seed), "Tides")
    edited = " ".join("changed" if chance.random() < 0.02 else word for word in prose(seed).split())
    assert is_caught(Text(edited, "Something else"), original)
    assert not is_caught(Text(prose(-seed - 1), "Tides"), original)


def test_scripts_without_spaces():
    text = "".join(random.Random(1).choices("港の灯台は夜ごと船を導き霧が深い日には鐘を鳴らす", k=600))
    assert is_caught(Text(text[:300] + "変更" + text[303:], None), Text(text, None))


def test_a_template_with_its_subject_filled_in_is_no_copy():
    one, other = (
        Text(f"This is release {number}. {prose('notes')}", f"Release {number}") for number in ("1.2.3", "1.2.4")
    )
    assert not is_caught(one, other)


def test_a_short_notice_under_two_titles_is_no_copy():
    notice = prose("notice", 1)
    assert not likeness(Text(notice, "A lamp"), Text(notice, "A rope"), CrawlOptions())
    assert likeness(Text(notice, "A lamp"), Text(notice, "A Lamp"), CrawlOptions())


def test_signatures_stay_the_same_as_stored_ones():
    assert Text(" ".join(map(str, range(100))), None).bands[0] == 3492865331446623281


def hashed(markdown):
    return content_hash({"title": "T", "markdown": markdown, "fields": {}, "extraction": None})


@pytest.mark.parametrize(
    ("before", "after", "is_change"),
    [
        ("Updated 5 minutes ago", "Updated 2 hours ago", False),
        ("Page generated on May 3, 2025 at 10:15:02", "Page generated on June 14, 2025 at 9:00:41", False),
        ("2025-05-03T10:15:02Z", "2025-05-04T11:15:02Z", False),
        ("![a](https://x.example/a.png?sig=1)", "![a](https://x.example/a.png?sig=2)", False),
        ("Last updated: Sat, 02 Jan 2027 17:00:01 GMT", "Last updated: Sun, 03 Jan 2027 09:10:00 GMT", False),
        (
            "By Harbour Desk · Posted an hour ago · 12 comments",
            "By Harbour Desk · Posted 2 days ago · 1 comment",
            False,
        ),
        ("Page generated in 0.0123 seconds with 14 queries", "Page generated in 0.2 seconds with 9 queries", False),
        ("Views: 1234", "Views: 1.3k", False),
        ("Zuletzt aktualisiert am 3. März 2025", "Zuletzt aktualisiert am 14. Juni 2025", False),
        ("[Mail](/cdn-cgi/l/email-protection#a1)", "[Mail](/cdn-cgi/l/email-protection#b2)", False),
        ("[a](https://x.example/?_wpnonce=1)", "[a](https://x.example/?_wpnonce=2)", False),
        ("The token is refreshed every 30 seconds.", "The token is refreshed every 900 seconds.", True),
        ("Dinner is served at 18:00.", "Dinner is served at 20:30.", True),
        ("12 March 2027 18:00", "19 April 2027 20:30", True),
        ("```\nhits = 1\n```", "```\nhits = 2\n```", True),
        ("The meeting is on May 3, 2025.", "The meeting is on May 4, 2025.", True),
        ("Updated to version 2.", "Updated to version 3.", True),
        ("[a](https://x.example/?id=1)", "[a](https://x.example/?id=2)", True),
    ],
)
def test_what_counts_as_a_change(before, after, is_change):
    assert (hashed(before) != hashed(after)) == is_change


def test_a_line_is_one_line_for_every_reader():
    (line,) = to_line({"text": "a\u2028b\x85c\nd", "half": ["\ud83d"]}).decode().splitlines()
    assert json.loads(line) == {"text": "a\u2028b\x85c\nd", "half": ["\ufffd"]}
