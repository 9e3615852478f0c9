import pytest

from crawler import extract
from crawler.errors import InputError
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html
from crawler.refusals import Refused


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("", ""),
        ("  \n", ""),
        ("<!-- only a comment -->", ""),
        ("plain", "plain"),
        ('<?xml version="1.0" encoding="latin-1"?><p>é</p>', "é"),
        ('<meta charset="shift_jis"><p>é</p>', "é"),
        ("\ufeff<p>a</p>", "a"),
        ("<p>a\ud800</p>", "a?"),
        ("<title></title><main>a</main>b", "ab"),
        ("<body>a</body>b</html>c<html><body>d", "abcd"),
        ("<body><div>a</body></html><p>b</p></div>", "ab"),
    ],
)
def test_the_body_holds_all_the_text(html, text):
    assert "".join(parse_html(html, ExtractionOptions()).find("body").itertext()).strip() == text


@pytest.mark.parametrize(
    ("unit", "limit", "setting"),
    [
        ("<div>", "max_nesting", "WINNOW_MAX_NESTING"),
        ("<br>", "max_elements", "WINNOW_MAX_ELEMENTS"),
        ('<a href="/">a</a>', "max_links", "WINNOW_MAX_LINKS"),
    ],
)
def test_limits_name_their_setting(unit, limit, setting):
    options = ExtractionOptions(**{limit: 100})
    parse_html(unit * 90, options)
    with pytest.raises(Refused, match=setting) as refused:
        parse_html(unit * 110, options)
    assert refused.value.refusal.reason == "too_large"


def test_nesting_that_the_parser_would_cut_is_refused():
    assert extract("<div>" * 3000 + "lost").refusal.reason == "too_large"


@pytest.mark.parametrize(
    "unit",
    ["<div>", "<b>", "<blockquote>", "<ul><li>", "<x-y>", "<sup>", "<pre><span>", "<math><mrow>", "<table><tr><td>"],
)
def test_the_deepest_allowed_nesting_loses_nothing(unit):
    assert "word" in extract(unit * (2000 // unit.count("<")) + "word").markdown


@pytest.mark.parametrize(("field", "value"), [("max_nesting", 5000), ("model", "missing.npz")])
def test_a_setting_that_cannot_work_is_an_error(field, value):
    with pytest.raises(InputError, match=f"WINNOW_{field.upper()}"):
        ExtractionOptions(**{field: value})


def test_spans_cannot_inflate_a_table():
    row = '<tr><td colspan="99999" rowspan="99999">a</td><td colspan="99999">b</td></tr>'
    html = f"<table>{row * 500}</table>"
    assert len(extract(html).markdown) < 10 * len(html)
