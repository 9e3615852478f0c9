from scrapy.core.downloader import Slot
from scrapy.extensions.throttle import AutoThrottle
from scrapy.http import Response


class RerunAwareThrottle(AutoThrottle):
    """Scrapy lets only a 200 shorten the delay, so one slow reply would slow a rerun, all 304s, to its end."""

    def _adjust_delay(self, slot: Slot, latency: float, response: Response) -> None:
        super()._adjust_delay(slot, latency, response.replace(status=200) if response.status == 304 else response)
