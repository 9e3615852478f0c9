# ruff: noqa: E501
"""The coverage guard. Each near twin differs from the page that fires it in one condition alone."""

from dataclasses import replace

import pytest

from crawler import extract
from crawler.extraction.analysis import analyse
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html
from crawler.extraction.selection import select

DEFAULTS = ExtractionOptions()
SENTENCE = "The river was surveyed again that spring, and the figures were written up for the parish council. "
LEAD = f"<article><h1>Survey</h1><p>Lead. {SENTENCE * 4}</p></article>"


def sections(count=60, sentences=4, sentence=SENTENCE):
    return "".join(f'<div class="module"><p>Part {number}. {sentence * sentences}</p></div>' for number in range(count))


def built(inner):
    return f'<body><p>Parish pages</p><div id="page"><div class="builder {"x" * 80}">{inner}</div><p>{SENTENCE * 5}</p></div>'


def chosen(html, options=DEFAULTS, page_type="article", keeps=("Lead",), roots=False):
    """The selection when the model has kept only the lead."""
    tree = parse_html(html, options)
    content = analyse(tree, "https://example.org/survey", options, [tree] if roots else None)
    for block in content.blocks:
        block.score = float(block.text.startswith(keeps))
    content.page_types = {page_type: 1.0}
    kept, extraction = select(content, options)
    return [content.blocks[index].text for index in kept], extraction.guard


def test_it_grows_a_sliver_and_records_its_figures():
    texts, guard = chosen(built(LEAD + sections()))
    assert sum(text.startswith("Part") for text in texts) == 60
    assert guard["container"] == "div.builder." + "x" * 48
    assert guard["container_share"] == pytest.approx(guard["container_chars"] / guard["body_chars"], abs=0.001)
    assert guard["container_share"] < 0.99
    assert guard["paragraphs"] == 61


def test_a_page_builder_page_comes_out_whole():
    parts = sections().replace('class="module"', 'class="comment sidebar-widget related"')
    found = extract(
        built(f'{LEAD}<div id="comments"><h3>Comments</h3>{parts}</div>'), "https://example.org/2024/05/survey"
    )
    assert found.text.count("Part ") == 60


def test_it_never_drops_what_was_kept():
    texts, guard = chosen(built(LEAD + sections()), keeps=("Lead", "Parish"))
    assert guard
    assert texts[0] == "Parish pages"


def test_paragraphs_of_any_script_count():
    assert chosen(built(LEAD + sections(700, 1, "那年春天人们再次测量了河流，并把数据整理出来交给了村委会。")))[1]


@pytest.mark.parametrize(
    ("html", "without_threshold"),
    [
        (built(LEAD + sections(40)), {"guard_min_body_chars": 0}),
        (built(LEAD * 8 + sections()), {"guard_max_kept_share": 1.0}),
        (f"<body><div>{LEAD}{sections(45)}</div><div>{sections(15)}</div>", {"guard_dominant_share": 0.7}),
        (
            built(f"{LEAD}{sections(6, 1)}<aside>{sections(30)}</aside><aside>{sections(30)}</aside>"),
            {"guard_min_gain": 0.0},
        ),
        (built(LEAD + sections(3, 80)), {"guard_min_paragraphs": 0}),
        (built(LEAD + sections()), {"guard": True}),
    ],
    ids=["size floor", "kept share", "dominance", "gain", "paragraphs", "opt-out"],
)
def test_each_threshold_alone_holds_it_back(html, without_threshold):
    options = replace(DEFAULTS, guard="guard" not in without_threshold)
    assert chosen(html, options)[1] is None
    assert chosen(html, replace(options, **without_threshold))[1]


def test_the_flat_twin_does_not_fire_it():
    assert chosen(f"<body>{LEAD}{sections()}")[1] is None


@pytest.mark.parametrize("page_type", ["listing", "collection", "forum", "product"])
def test_pages_of_many_pieces_do_not_fire_it(page_type):
    assert chosen(built(LEAD + sections()), page_type=page_type)[1] is None


def test_a_listing_and_a_thread_do_not_fire_it_under_the_real_model():
    cards = "".join(
        f'<article class="card"><h2><a href="/{n}">Survey {n}</a></h2><p>{n} {SENTENCE}</p></article>'
        for n in range(250)
    )
    posts = "".join(
        f'<div class="post"><a href="/u/{n}">user{n}</a><div class="message">{n} {SENTENCE * 4}</div></div>'
        for n in range(60)
    )
    for inner, url in ((cards, "https://example.org/news/"), (posts, "https://forum.example.org/threads/1")):
        assert extract(built(inner), url).extraction.guard is None


@pytest.mark.parametrize("engine", ["semantic", "trafilatura"])
def test_a_forced_engine_does_not_fire_it(engine):
    assert chosen(built(LEAD + sections()), replace(DEFAULTS, engine=engine))[1] is None


def test_content_that_a_recipe_chose_does_not_fire_it():
    assert chosen(built(LEAD + sections()), roots=True)[1] is None
