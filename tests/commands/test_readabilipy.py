import hashlib

import pytest
from lxml import html

from crawler import simple_json_from_html_string, simple_tree_from_html_string

FIRST = "The river rose in March, and the mill stood still for a week."
SECOND = "When it fell again, the wheel needed two new paddles."


def page(body):
    return f"<html><head><title>The mill</title></head><body><nav><a href='/'>Home</a></nav><article>{body}</article>"


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def texts(body):
    return [block["text"] for block in simple_json_from_html_string(page(f"<p>{FIRST}</p>{body}"))["plain_text"]][1:]


def test_every_key_is_present_for_an_empty_page():
    assert simple_json_from_html_string("") == {
        "title": None,
        "byline": None,
        "date": None,
        "content": "<div></div>",
        "plain_content": "<div></div>",
        "plain_text": [],
    }


def test_plain_content_flattens_inline_markup_and_normalizes():
    article = simple_json_from_html_string(page(f"<p>{FIRST} It was <b>ﬁne</b>&nbsp;work.</p>"))
    assert article["content"].startswith(f"<div><p>{FIRST} It was <strong>ﬁne</strong>")
    assert article["plain_content"] == f"<div><p>{FIRST} It was fine work.</p></div>"
    assert article["title"] == "The mill"


def test_indexes_and_digests():
    body = f"<p>{FIRST}</p><blockquote>{SECOND}</blockquote><ul><li>oak boards</li><li>iron nails</li></ul>"
    article = simple_json_from_html_string(page(body), content_digests=True, node_indexes=True)
    assert article["plain_text"] == [
        {"node_index": "0.1", "text": FIRST},
        {"node_index": "0.2.1", "text": SECOND},
        {"node_index": "0.3", "text": "* oak boards, * iron nails,"},
    ]
    root = html.fromstring(article["plain_content"])
    digests = {each.get("data-node-index"): each.get("data-content-digest") for each in root.iter()}
    assert digests["0.2"] == digests["0.2.1"] == sha(SECOND)
    assert digests["0.3"] == sha(sha("oak boards") + sha("iron nails"))
    assert digests["0"] == sha(sha(FIRST) + digests["0.2"] + digests["0.3"])
    assert "data-" not in article["content"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<ul><li>oak<ul><li>green</li><li>dry</li></ul></li><li>ash</li></ul>", ["* oak, * green, * dry, * ash,"]),
        ("<p>It takes H<sub>2</sub>O,<br>and <b>time</b> as well.</p>", ["It takes H_2O, and time as well."]),
        (
            "<p>Write &lt;script&gt;x&lt;/script&gt; and *stars* here.</p>",
            ["Write <script>x</script> and *stars* here."],
        ),
        (r"<p>The set is $\{x_1\} \cup B$ in all cases.</p>", [r"The set is $\{x_1\} \cup B$ in all cases."]),
    ],
)
def test_text_comes_through_once_and_unchanged(body, expected):
    assert texts(f"{body}<p>{SECOND}</p>") == [*expected, SECOND]


def test_all_text_is_inside_leaf_blocks():
    tree = simple_tree_from_html_string(
        page(f"{FIRST}<ul><li><b>oak</b> boards<ul><li>dry</li></ul></li></ul>{SECOND}")
    )
    items = "<ul><li><p><strong>oak</strong> boards</p><ul><li>dry</li></ul></li></ul>"
    assert str(tree) == f"<div><p>{FIRST}</p>{items}<p>{SECOND}</p></div>"
