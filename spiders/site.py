from spiders.base import WinnowSpider


class SiteSpider(WinnowSpider):
    """Everything under an address: url=, with include=, exclude=, depth=, limit= and follow=."""

    name = "site"
