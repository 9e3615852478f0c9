from collections.abc import Iterator

from crawler.addresses.canonical import clean
from crawler.addresses.github import repo_root
from crawler.addresses.substack import is_landing, is_plainly_substack, parse_substack
from crawler.document import Repo
from crawler.items import Candidate
from crawler.refusals import Refusal
from crawler.visit import Source, Visit
from spiders.routes.readmes import ReadmeRoute, refused_reply
from spiders.routes.route import ONE_HOP
from spiders.routes.steps import FetchPage, Reply, Start, Steps


class CaptureRoute(ReadmeRoute):
    """Single addresses, each treated as what it turns out to be."""

    def start(self, visit: Visit) -> Steps:
        if visit.step == "bad_address":
            yield Candidate.refused(visit, Refusal("bad_address", visit.notes["cause"]))
        elif not self.first_meeting(visit.url):
            return
        elif slug := repo_root(visit.url):
            yield self.readme(visit, slug)
        elif is_plainly_substack(visit.url, self.run.crawling) and self._may_expand(visit):
            yield self._as_substack(visit, clean(visit.url))
        else:
            yield FetchPage(visit)

    def _may_expand(self, visit: Visit) -> bool:
        """A whole archive comes only from the user's own address, never from a page's link."""
        return visit.via is None or parse_substack(visit.url, self.run.crawling).kind in ("post", "post_id")

    def _as_substack(self, visit: Visit, url: str) -> Start:
        return Start(visit.then(source=Source("substack", url, self.arguments), url=url))

    def reuses(self, visit: Visit) -> bool:
        return not is_landing(visit.url)  # only the page itself shows whether it is a Substack

    def before(self, candidate: Candidate) -> None:
        super().before(candidate)
        if self._is_substack_landing(candidate):
            hint = "Its posts are captured in its place." if candidate.visit.via is None else ""
            candidate.document.refusal = Refusal("index", "It is the front of a Substack.", hint)

    def _is_substack_landing(self, candidate: Candidate) -> bool:
        page = candidate.page
        return bool(page and page.judgement.substack and candidate.status == 200 and is_landing(page.url))

    def after(self, candidate: Candidate) -> Steps:
        yield from super().after(candidate)
        visit, document = candidate.visit, candidate.document
        if self._is_substack_landing(candidate) and visit.via is None:
            yield self._as_substack(visit, document.url)
        elif document.refusal and visit.via is None:
            yield from self.offer_entries(candidate)
        elif document.archetype == "list" and document.kind == "repo":
            self.run.summary.note(f"{visit.url} is a list. For its entries: winnow crawl awesome -a url={visit.url}")

    def without_readme(self, visit: Visit, reply: Reply) -> Steps:
        yield self.api(visit, "bare_repo") if reply.status == 404 else refused_reply(visit, reply)

    def on_bare_repo(self, visit: Visit, reply: Reply) -> Steps:
        """Only the API can tell a repo with no README from one that has gone."""
        repo = Repo(visit.notes["slug"])
        if isinstance(facts := reply.json(), dict):
            repo.description = facts.get("description")
            yield Candidate.of_repo(visit, repo)
            return
        reply.refusal = reply.refusal or Refusal("http_error", f"{reply.url} gave no JSON.")
        candidate = refused_reply(visit, reply)
        candidate.repo = repo
        yield candidate

    def at_rest(self) -> Iterator[FetchPage]:
        """A duplicate takes the place of an original that has been removed."""
        if self.source == ONE_HOP:
            for url, via in self.run.store.take_orphans():
                yield FetchPage(Visit(ONE_HOP, url, via=via, notes={"orphan": True}))
