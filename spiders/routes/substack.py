import re
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from crawler.addresses.canonical import resolve
from crawler.addresses.substack import parse_substack
from crawler.inputs.arguments import first_day, is_picked, last_picked
from crawler.items import Candidate
from crawler.refusals import Entry, Refusal
from crawler.visit import Visit
from spiders.routes.feed import PostsRoute
from spiders.routes.listings import version_stamp
from spiders.routes.steps import Ask, FetchData, FetchPage, Reply, Steps
from spiders.routes.substack_feed import feed_rows

Row = dict[str, Any]

PAGE_SIZE = 50  # the most that the API accepts
# The listing has no date of the last edit, but an edit nearly always shows in one of these.
VERSION_FIELDS = ("title", "subtitle", "post_date", "updated_at", "wordcount", "audience")
SECTION_FEED = re.compile(rb"/feed\?sectionId=(\d+)")


class SubstackRoute(PostsRoute):
    """A publication, section or post. The archive API lists the posts, and their own pages give the content."""

    listed_all = False

    def delay(self) -> float:
        return 0.0 if self.run.is_overruled("DOWNLOAD_DELAY") else self.run.crawling.substack_delay

    def start(self, visit: Visit) -> Steps:
        address = parse_substack(visit.url, self.run.crawling)
        if address.kind == "post":
            yield FetchPage(
                visit.then(
                    url=f"{address.base}/p/{address.name}",
                    step="page",
                    via=visit.via or address.base + "/",
                    notes={"asked": visit.via is None},
                )
            )
        elif address.kind == "post_id":
            yield FetchData(visit.then(step="post_id"), f"{address.base}/api/v1/posts/by-id/{address.name}")
        elif address.kind == "profile":
            yield FetchData(visit.then(step="profile"), f"{address.base}/api/v1/user/{address.name}/public_profile")
        else:
            progress: dict[str, Any] = {
                "offset": 0,
                "seen": [],
                "numbered": 0,
                "taken": 0,
                "pick": self.arguments.get("pick"),
            }
            yield self._archive(visit, visit.notes | progress | {"base": address.base, "section": address.name})

    def on_post_id(self, visit: Visit, reply: Reply) -> Steps:
        post = _field(reply.json(), "post")
        url = resolve(_field(post, "canonical_url") or "none:", reply.url)
        if url is None or parse_substack(url, self.run.crawling).kind != "post":
            yield Candidate.refused(
                visit, reply.refusal or Refusal("not_found", "Substack names no address for this post.")
            )
        else:
            yield from self.start(visit.then(url=url))

    def on_profile(self, visit: Visit, reply: Reply) -> Steps:
        if subdomain := _field(_field(reply.json(), "primaryPublication"), "subdomain"):
            yield from self.start(visit.then(url=f"https://{quote(subdomain, safe='')}.substack.com/"))
        else:
            yield from self.give_up(
                visit, reply.refusal or Refusal("not_a_substack", "This person has no publication.")
            )

    def _archive(self, visit: Visit, notes: dict[str, Any]) -> FetchData:
        url = f"{notes['base']}/api/v1/archive?sort=new&offset={notes['offset']}&limit={PAGE_SIZE}"
        return FetchData(visit.then(step="archive", notes=notes), url)

    def on_archive(self, visit: Visit, reply: Reply) -> Steps:
        rows, notes = reply.json(), dict(visit.notes)
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            if notes["offset"]:
                yield from self.give_up(visit, reply.refusal or Refusal("http_error", f"{reply.url} gave no list."))
            else:
                yield FetchData(visit.then(step="landing"), _publication(notes))
            return
        # A subdomain redirects to the publication's own domain.
        notes["base"] = reply.url.partition("/api/v1/")[0] if "/api/v1/" in reply.url else notes["base"]
        seen = set(notes["seen"])
        fresh = list({_key(row): row for row in rows if _key(row) not in seen}.values())
        # The first page is short even when more follow, so only a page with nothing new is the end.
        if not fresh:
            self.listed_all = True
            yield from self._check_found(visit, notes)
            return
        notes |= {"offset": notes["offset"] + len(rows), "seen": notes["seen"] + [_key(row) for row in fresh]}
        since = first_day(self.arguments.get("since"))
        recent = [row for row in fresh if (row.get("post_date") or since) >= since]
        wanted = [row for row in recent if not notes["section"] or _in_section(row, notes["section"])]
        yield from self._offer(visit, notes, wanted, has_more=bool(recent))

    def _offer(self, visit: Visit, notes: dict[str, Any], rows: list[Row], has_more: bool) -> Steps:
        take = partial(self._take, visit, notes, rows, has_more)
        if self.run.chooser and notes["pick"] is None and rows:
            yield Ask(_publication(notes), [_entry(number, row) for number, row in enumerate(rows, 1)], take)
        else:
            yield from take(notes["pick"])

    def _take(
        self, visit: Visit, notes: dict[str, Any], rows: list[Row], has_more: bool, pick: list[str] | None
    ) -> Steps:
        limit = self.arguments.get("limit", float("inf"))
        notes["pick"] = pick
        for row in rows:
            if notes["taken"] >= limit:
                break
            notes["numbered"] += 1
            if pick is None or is_picked(pick, notes["numbered"]):
                yield from self._post(row, notes)
        if notes["taken"] >= limit:
            self.run.summary.note(f"{_publication(notes)}: took only the newest {limit} free posts (limit).")
        elif has_more and (pick is None or notes["numbered"] < last_picked(pick)):
            yield self._archive(visit, notes)

    def _post(self, row: Row, notes: dict[str, Any]) -> Steps:
        own = row.get("slug") and not row.get("restacked_post_id")
        url = resolve(f"/p/{row['slug']}" if own else row.get("canonical_url") or "none:", notes["base"])
        via = _publication(notes)
        if url is None:
            yield Candidate.refused(
                Visit(self.source, via), Refusal("not_found", f"Its post {_key(row)} has no address.")
            )
            return
        authors = [name for byline in row.get("publishedBylines") or [] if (name := _field(byline, "name"))]
        metadata = {"title": row.get("title"), "authors": authors, "published": row.get("post_date")}
        stamp = version_stamp([row.get(name) for name in VERSION_FIELDS])
        visit = Visit(self.source, url, via=via, stamp=stamp, notes={"metadata": metadata})
        # A preview carries no marker in the API, so the audience decides. A subscriber's cookie may open it.
        if (audience := row.get("audience") or "everyone") != "everyone" and not self.run.access.headers_for(url):
            self.met.add(url)
            candidate = Candidate.refused(
                visit, Refusal("paywall", f"Its audience is {audience}, so only a preview is public.")
            )
            candidate.document.title = row.get("title")
            yield candidate
            return
        notes["taken"] += 1
        yield from self.post(visit)

    def _check_found(self, visit: Visit, notes: dict[str, Any]) -> Steps:
        if notes["section"] and not notes["numbered"] and "since" not in self.arguments:
            yield from self.give_up(
                visit, Refusal("not_found", f"None of its {notes['offset']} posts is in this section.")
            )
        elif notes["pick"] and notes["numbered"] < last_picked(notes["pick"]) < float("inf"):
            self.run.summary.note(f"{_publication(notes)} has only {notes['numbered']} posts to pick from.")

    def on_landing(self, visit: Visit, reply: Reply) -> Steps:
        """The API failed. The page may lead to the real host, and it names a section's feed."""
        notes, landed = visit.notes, urlsplit(reply.url)
        section_id = SECTION_FEED.search(reply.body)
        if not reply.refusal and landed.netloc != urlsplit(notes["base"]).netloc and "moved" not in notes:
            yield self._archive(visit, notes | {"base": f"{landed.scheme}://{landed.netloc}", "moved": True})
        elif not notes["section"]:
            yield FetchData(visit.then(step="feed"), f"{notes['base']}/feed")
        elif section_id:
            yield FetchData(visit.then(step="feed"), f"{notes['base']}/feed?sectionId={section_id[1].decode()}")
        else:
            detail = "The archive API failed, and the section's page names no feed."
            yield from self.give_up(visit, reply.refusal or Refusal("not_a_substack", detail))

    def on_feed(self, visit: Visit, reply: Reply) -> Steps:
        rows, notes = feed_rows(reply), dict(visit.notes)
        if rows is None:
            absent = Refusal("not_a_substack", "It has neither Substack's archive API nor its feed.")
            yield from self.give_up(visit, reply.refusal if reply.refusal and reply.status != 404 else absent)
            return
        self.run.summary.note(
            f"{_publication(notes)}: the archive API failed, and the feed lists only {len(rows)} posts."
        )
        since = first_day(self.arguments.get("since"))
        yield from self._offer(
            visit, notes, [row for row in rows if (row["post_date"] or since) >= since], has_more=False
        )

    def after(self, candidate: Candidate) -> Steps:
        yield from super().after(candidate)
        if candidate.visit.notes.get("asked"):
            yield from self.offer_entries(candidate)

    def is_due(self, visit: Visit) -> bool:
        """A post that a whole listing lacks may have been deleted."""
        return self.listed_all or super().is_due(visit)


def _publication(notes: dict[str, Any]) -> str:
    return f"{notes['base']}/s/{notes['section']}" if notes["section"] else f"{notes['base']}/"


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _key(row: Row) -> Any:
    return row.get("id") or row.get("slug")


def _in_section(row: Row, section: str) -> bool:
    return str(row.get("section_slug")).lower() == section.lower()


def _entry(number: int, row: Row) -> Entry:
    paid = "" if row.get("audience", "everyone") == "everyone" else "(paid)"
    blurb = " ".join(filter(None, ((row.get("post_date") or "")[:10], paid, row.get("subtitle"))))
    return Entry(number, row.get("title") or "", row.get("canonical_url") or "", "post", blurb)
