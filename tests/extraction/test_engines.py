# ruff: noqa: E501
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import crawler
from crawler import extract
from crawler.extraction.analysis import analyse
from crawler.extraction.assembly import assemble
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html
from crawler.options import Options

CASES = Path(__file__).parent / "cases"
ARTICLE = (CASES / "table-rowspan.html").read_text(encoding="utf-8")


def by(engine, html, **options):
    return extract(html, "https://example.org/a", Options(extraction=ExtractionOptions(engine, **options)))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>out</p><article>in</article>", "in"),
        ("<p>out</p><main>in</main>", "in"),
        ("<main><p>out</p><article>the one piece</article></main>", "the one piece"),
        ("<main><p>lead</p><article>one</article><article>two</article></main>", "lead\n\none\n\ntwo"),
        ('<p>out</p><div role="main">in</div>', "in"),
        ('<div role="main"><p>out</p><article>in</article></div>', "in"),
        ("<form><main>in</main></form>", "in"),
        ('<article><div class="sidebar ad">in</div></article>', "in"),
        ("<nav>out</nav><p>in</p>", "in"),
        ("<footer>only</footer>", "only"),
        ("<article><nav>out</nav></article><p>in</p>", "in"),
    ],
)
def test_the_semantic_root(html, text):
    assert by("semantic", html).text == text


@pytest.mark.parametrize(
    "dropped",
    [
        f"<{tag}>out</{tag}>"
        for tag in ("nav", "header", "footer", "aside", "form", "button", "script", "style", "noscript", "template")
    ]
    + [
        "<p hidden>out</p>",
        '<p aria-hidden="true">out</p>',
        "<span hidden>out</span>",
        '<span aria-hidden="true">out</span>',
    ],
)
def test_what_the_semantic_engine_drops(dropped):
    assert by("semantic", f"<article><p>in</p>{dropped}</article>").text == "in"


def test_trafilatura_chooses_and_the_markdown_is_ours():
    found = by("trafilatura", ARTICLE)
    assert found.extraction.engine == "trafilatura"
    assert "| Town Quay | Weekends | 07:30 | 21:15 |" in found.markdown
    assert "All rights reserved" not in found.text


def test_trafilatura_is_asked_only_when_the_model_is_unsure():
    assert by("auto", ARTICLE).extraction.engine == "auto"
    unsure = by("auto", ARTICLE, second_opinion_below=1.1)
    assert unsure.extraction.engine == "auto+trafilatura"
    assert unsure.text == by("auto", ARTICLE).text


def test_under_given_roots_all_is_content_but_widgets():
    tree = parse_html(
        '<nav><a href="#a">Contents</a></nav><div class="subscription-widget-wrap">Subscribe</div><aside>Note</aside>',
        ExtractionOptions(),
    )
    content = analyse(tree, "", ExtractionOptions(), [tree])
    assert [(block.text, block.score) for block in content.blocks] == [("Contents", 1.0), ("Note", 1.0)]


def test_every_link_is_listed_with_its_region():
    html = '<nav><a href="/1">a</a></nav><p><a href="/2"><img src="b.png"></a><span hidden><a href="/3">c</a></span></p><pre><a href="/4">d</a></pre><footer><a href="/5">e</a></footer>'
    links = analyse(parse_html(html, ExtractionOptions()), "", ExtractionOptions()).links
    assert [(link.href, link.region) for link in links] == [
        ("/1", "nav"),
        ("/2", "body"),
        ("/3", "body"),
        ("/4", "body"),
        ("/5", "footer"),
    ]
    assert [link.wraps_image for link in links] == [False, True, False, False, False]


def test_content_survives_pickling_and_any_subset_assembles():
    content = analyse(parse_html(ARTICLE, ExtractionOptions()), "https://example.org/a", ExtractionOptions())
    assert pickle.loads(pickle.dumps(content)) == content
    for step in (1, 2, 3):
        kept = list(range(0, len(content.blocks), step))
        assert assemble(content, kept)[0].split() == " ".join(content.blocks[index].text for index in kept).split()
    assert assemble(content, []) == ("", "")


def test_the_model_loads_from_a_zip_and_trafilatura_stays_unimported(tmp_path):
    package = Path(crawler.__file__).parent
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for path in package.rglob("*"):
            if path.suffix in (".py", ".npz", ".json"):
                egg.write(path, path.relative_to(package.parent))
    script = (
        "import sys; sys.path.insert(0, 'project.egg'); import crawler; "
        f"print(crawler.extract({ARTICLE!a}).extraction.engine, 'project.egg' in crawler.__file__, 'trafilatura' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["auto", "True", "False"]
