from spiders.base import WinnowSpider


class SubstackSpider(WinnowSpider):
    """The free posts of a publication or section: url=, with limit=, since=, pick= and follow=."""

    name = "substack"
