from collections.abc import Iterable
from typing import Any

from crawler.errors import InputError
from crawler.inputs.subscriptions import read_subscriptions
from crawler.run import Run
from crawler.visit import Visit
from spiders.base import WinnowSpider, seed


class SubscriptionsSpider(WinnowSpider):
    """What is new in each source of a TOML file: file=, by default WINNOW_SUBSCRIPTIONS."""

    name = "subscriptions"
    inputs = ("file",)

    @classmethod
    def seeds(cls, run: Run, inputs: dict[str, Any], arguments: dict[str, Any]) -> Iterable[Visit]:
        path = inputs.get("file") or run.crawling.subscriptions
        try:
            visits = [seed(run, *source) for source in read_subscriptions(path)]
        except InputError as error:
            raise InputError(str(error) if path in str(error) else f"{path}: {error}") from None
        return {visit.source.key: visit for visit in visits}.values()
