# ruff: noqa: E501
"""Small pages in the two usual shapes: with landmarks, and with only `div` elements."""

import pytest

from benchmarks.measures import rendered
from crawler import extract

URL = "https://example.org/notes/orchard/"
PROSE = (
    "The orchard behind the school was planted after the war, and for thirty years nobody pruned it. Most of the "
    "trees still fruit, though the apples are small and hang far out of reach.",
    "We began in January with the dead wood, which took three weekends. A tree that has been left so long should "
    "lose no more than a quarter of its crown in one winter, or it answers with a thicket of shoots.",
    "By the second autumn the difference was plain. Light reached the lower branches again, the fruit had doubled "
    "in size, and the children could pick most of it from the ground.",
    "Two of the oldest trees turned out to be a variety that the county had thought lost. Cuttings from both are "
    "now growing in a corner of the playing field, behind a fence.",
)
MENU = '<ul><li><a href="/">Home</a></li><li><a href="/news/">News</a></li><li><a href="/about/">About us</a></li></ul>'
TEASERS = (
    '<h3>Most read</h3><ul><li><a href="/a">Mending the weir</a></li><li><a href="/b">Owls at the mill</a></li></ul>'
)
SHAPES = {
    "landmarks": f"<header><nav>{MENU}</nav></header><main><article><h1>The school orchard</h1>{{}}</article></main>"
    f"<aside>{TEASERS}</aside><footer><p>© Valley Notes. All rights reserved.</p></footer>",
    "divs": f'<div id="top">{MENU}</div><div id="content"><h1>The school orchard</h1><div class="story-text">{{}}</div></div>'
    f'<div id="sidebar">{TEASERS}</div><div id="footer">© Valley Notes. All rights reserved.</div>',
}


class Page:
    """Builds a page around some markup, extracts it, and checks that its prose is whole and its furniture gone."""

    def __init__(self, shape):
        self.shape = SHAPES[shape]
        self.paragraphs = [f"<p>{text}</p>" for text in PROSE]

    def holding(self, markup, last=False):
        place = len(self.paragraphs) if last else 2
        return self.of("".join([*self.paragraphs[:place], markup, *self.paragraphs[place:]]))

    def of(self, body, around="{}", prose=PROSE):
        html = f"<!DOCTYPE html><html><head><title>The school orchard | Valley Notes</title></head><body>{around}"
        found = extract(html.replace("{}", self.shape.replace("{}", body)), URL)
        self.text, self.markdown, self.tree = " ".join(found.text.split()), found.markdown, rendered(found.markdown)
        assert [self.text.count(text) for text in prose] == [1] * len(prose)
        assert "Owls at the mill" not in self.text
        assert "All rights reserved" not in self.text
        return self


@pytest.fixture(params=SHAPES)
def page(request):
    return Page(request.param)
