# ruff: noqa: E501
import json

import pytest

from crawler import extract
from crawler.extraction.metadata.dates import parse_day

BODY = (
    "<p>The weir was mended over three weekends in May, with stone from the old barn and lime from the next valley.</p>"
    * 2
)


def read(head="", top="<h1>Mending the weir</h1>", after="", url="https://valleynotes.example/weir"):
    return extract(f"<html><head>{head}</head><body><article>{top}{BODY}</article>{after}</body></html>", url)


def json_ld(*items):
    return f'<script type="application/ld+json">{json.dumps({"@graph": items})}</script>'


@pytest.mark.parametrize(
    ("head", "top", "title"),
    [
        ("<title>Mending the weir | Valley Notes</title>", "", "Mending the weir"),
        ("<title>Valley Notes - Mending the weir</title>", "", "Mending the weir"),
        ("<title>Valley Notes</title>", "<h1>Mending the weir</h1>", "Mending the weir"),
        ("<title>The Fell Post</title>", "<h1>Mending the weir</h1>", "Mending the weir"),
        ("<title>Weirs - a guide - The Fell Post</title>", "<h1>Weirs - a guide</h1>", "Weirs - a guide"),
        ("<title>Weirs | The Fell Post</title>", '<h1><a href="/">The Fell Post</a></h1><h2>Weirs</h2>', "Weirs"),
        ("<title>The Fell Post » Weirs</title>", '<h1><a href="/">The Fell Post</a></h1><h2>Weirs</h2>', "Weirs"),
        (
            "<title>The Fell Post</title>",
            '<h1><a href="/">The Fell Post</a></h1><h2>Mending the weir</h2>',
            "Mending the weir",
        ),
        (
            '<meta property="og:title" content="Mending the weir">',
            "<h1><span>Rivers</span> Mending the weir</h1>",
            "Mending the weir",
        ),
        ('<meta property="og:title" content="Stone &amp;amp; lime">', "", "Stone & lime"),
        ("", '<svg><title>Logo</title></svg><h1>Weirs<a href="#w">¶</a></h1>', "Weirs"),
        ("", "", None),
    ],
)
def test_title(head, top, title):
    assert read(head, top).title == title


@pytest.mark.parametrize(
    ("head", "byline", "authors"),
    [
        (json_ld({"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ida Voss"}), "", ["Ida Voss"]),
        (
            json_ld({"@type": ["NewsArticle"], "author": [{"name": "Ida Voss"}, "Tom Reed"]}),
            "",
            ["Ida Voss", "Tom Reed"],
        ),
        (json_ld({"@type": "Article", "author": {"name": "Valley Notes"}}), "<p>By Ida Voss</p>", ["Ida Voss"]),
        (json_ld({"@type": "Article", "author": {"name": "Valley Notes"}}), "", ["Valley Notes"]),
        (json_ld({"@type": "Article", "author": [None, 3, {"name": {}}]}), "", []),
        ('<meta name="author" content="Ida Voss; Tom Reed">', "", ["Ida Voss", "Tom Reed"]),
        (
            '<meta name="citation_author" content="Voss, Ida"><meta name="citation_author" content="Reed, Tom">',
            "",
            ["Ida Voss", "Tom Reed"],
        ),
        ('<meta property="article:author" content="https://example.com/ida">', "", []),
        ("", "<p>By Ida Voss and Tom Reed, Rivers Editor | 3 May 2021</p>", ["Ida Voss", "Tom Reed"]),
        ("", "<p>Posted on 3 May 2021 by Ida Voss in Rivers</p>", ["Ida Voss"]),
        ("", '<div><a rel="author" href="/ida">Ida Voss</a></div>', ["Ida Voss"]),
        ("", '<div class="byline">Ida Voss</div>', ["Ida Voss"]),
        ("", "<div>Von Ida Voss, 03.05.2021</div>", ["Ida Voss"]),
        ("", "<p>By the end of May it was done</p>", []),
        ("", "<figure><figcaption>Photo by Tom Reed</figcaption></figure>", []),
    ],
)
def test_authors(head, byline, authors):
    assert read(head, f"<h1>Mending the weir</h1>{byline}").authors == authors


@pytest.mark.parametrize(
    ("head", "byline", "published"),
    [
        (
            json_ld(
                {"@type": "WebPage", "datePublished": "2019-01-01"},
                {"@type": "Article", "datePublished": "2021-05-03T23:30:00-07:00"},
            ),
            "",
            "2021-05-03",
        ),
        (
            '<meta property="article:modified_time" content="2023-01-01"><meta property="article:published_time" content="2021-05-03">',
            "<p>1 January 2023</p>",
            "2021-05-03",
        ),
        ("", "<p>Updated 1 January 2023. First published 3 May 2021</p>", "2021-05-03"),
        ("", "<p>Updated 1 January 2023</p><p>3 May 2021</p>", "2021-05-03"),
        (
            "",
            '<p><time class="updated" datetime="2023-01-01">new</time> <time datetime="2021-05-03">May</time></p>',
            "2021-05-03",
        ),
        (
            "",
            '<p>Updated <time datetime="2023-01-01">1 January 2023</time>, posted <time datetime="2021-05-03">in May</time></p>',
            "2021-05-03",
        ),
        ("", '<time datetime="2021-05-03">Monday</time>', "2021-05-03"),
        ('<meta name="date" content="0001-01-01T00:00:00Z">', "", None),
        ("", "<p>The flood of 12 March 1947 carried half of the old weir away in a night.</p>", None),
        ("", "", None),
    ],
)
def test_date(head, byline, published):
    assert read(head, f"<h1>Mending the weir</h1>{byline}").published == published


def test_comments_teasers_and_the_copyright_give_no_author_or_date():
    found = read(
        after='<div id="comments"><div class="comment"><span class="author">Tom Reed</span> <time datetime="2022-01-02">2 January 2022</time></div></div>'
        '<aside><a href="/b">Owls</a><p>By Ann Lee</p><p>4 June 2020</p></aside><footer>© 2024</footer>'
    )
    assert (found.authors, found.published) == ([], None)


def test_the_address_dates_a_page_that_does_not():
    assert read(url="https://example.org/2021/05/03/weir/").published == "2021-05-03"


@pytest.mark.parametrize(
    "written",
    [
        "2021-05-03T10:00:00Z",
        "20210503",
        "Mon, 03 May 2021 10:00",
        "May 3rd, 2021",
        "3. Mai 2021",
        "3 de mayo de 2021",
        "03.05.2021",
        "3/5/2021",
        "2021年5月3日",
        "3 мая 2021",
    ],
)
def test_ways_to_write_a_day(written):
    assert parse_day(written) == "2021-05-03"


@pytest.mark.parametrize("written", ["May 2021", "2021-02-30", "version 4.1.2.2021", "3 boats 2021", ""])
def test_what_is_no_day(written):
    assert parse_day(written) is None


def test_language_is_what_the_page_declares():
    assert extract('<html lang="pt_br"><p>Olá</p>').language == "pt-BR"
    assert extract("<p>Olá</p>").language is None
