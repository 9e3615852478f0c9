from collections.abc import Iterator

from crawler.inputs.arguments import first_day
from crawler.items import Candidate
from crawler.refusals import Refusal
from crawler.visit import Visit
from spiders.routes.listings import read_feed
from spiders.routes.route import PASSING, Route
from spiders.routes.steps import FetchData, FetchPage, Reply, Steps


class PostsRoute(Route):
    """A source that lists posts. Those that have left the listing are still retried, and now and then rechecked."""

    def post(self, visit: Visit) -> Iterator[FetchPage]:
        if self.first_meeting(visit.url):
            self.run.memory.enlist(visit)
            yield FetchPage(visit)

    def after(self, candidate: Candidate) -> Steps:
        yield from super().after(candidate)
        refusal = candidate.document.refusal
        if candidate.written and refusal and refusal.reason not in PASSING:
            self.run.memory.unlist(candidate.visit)

    def at_rest(self) -> Iterator[FetchPage]:
        if self.first_meeting("the earlier posts"):
            for visit in self.run.memory.listed(self.source):
                if self.is_due(visit) and self.first_meeting(visit.url):
                    yield FetchPage(visit)

    def is_due(self, visit: Visit) -> bool:
        """Whether to look at a post that this run's listing did not have."""
        known = self.run.memory.recall(visit)
        return not (known and known.is_recent(self.run.crawling.recheck_days))


class FeedRoute(PostsRoute):
    """An RSS or Atom feed. The pages that it links are captured, as its own copies are often cut short."""

    def start(self, visit: Visit) -> Steps:
        yield FetchData(visit.then(step="feed"), self.run.access.feeds[visit.url])

    def on_feed(self, visit: Visit, reply: Reply) -> Steps:
        feed = None if reply.refusal else read_feed(reply.body, reply.url)
        if feed is None:
            yield from self.give_up(visit, reply.refusal or Refusal("not_a_feed", "It is neither RSS nor Atom."))
            return
        if feed.unlinked:
            detail = f"{feed.unlinked} of its items link no web page."
            yield Candidate.refused(visit, Refusal("bad_address", detail, "Only items with a link can be captured."))
        since = first_day(self.arguments.get("since"))
        items = sorted(feed.items, key=lambda item: item.published or "", reverse=True)
        for item in [item for item in items if (item.published or since) >= since][: self.arguments.get("limit")]:
            notes = {"metadata": item.metadata()}
            yield from self.post(Visit(self.source, item.url, via=self.source.url, stamp=item.stamp, notes=notes))
