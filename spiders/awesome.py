from spiders.base import WinnowSpider


class AwesomeSpider(WinnowSpider):
    """A `repo` record for each entry of a list: url=, with enrich=1 for facts from GitHub's API."""

    name = "awesome"
