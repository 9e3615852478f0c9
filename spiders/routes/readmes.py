"""Finding a repo's README. The raw host has no hourly quota, so the API is asked last."""

import base64
import posixpath
import re
from urllib.parse import quote

from crawler.fetched import Fetched
from crawler.items import Candidate
from crawler.records import repo_url
from crawler.refusals import Refusal
from crawler.visit import Visit
from spiders.routes.route import Route
from spiders.routes.steps import FetchData, Read, Reply, Steps

# The raw host tells letter case apart.
NAMES = (
    "README.md", "readme.md", "README.rst", "Readme.md", "README.MD", "README.markdown", "README", "README.txt",
    ".github/README.md", "docs/README.md",
)  # fmt: skip
MEDIA_TYPES = {".rst": "text/x-rst", ".txt": "text/plain", ".org": "text/plain", ".adoc": "text/plain"}
# The raw host serves a symbolic link as its target's path.
LINK_TARGET = re.compile(rb"[\w./-]+/readme[\w.]*", re.IGNORECASE)


class ReadmeRoute(Route):
    def readme(self, visit: Visit, slug: str, ref: str = "HEAD") -> FetchData:
        return self.file(
            visit.then(step="readme", notes=visit.notes | {"slug": slug, "ref": ref, "tried": 0}), NAMES[0]
        )

    def api(self, visit: Visit, step: str, path: str = "", priority: int = 1) -> FetchData:
        url = f"{self.run.crawling.github_api_url.rstrip('/')}/repos/{visit.notes['slug']}{path}"
        return FetchData(visit.then(step=step), url, priority)

    def without_readme(self, visit: Visit, reply: Reply) -> Steps:
        raise NotImplementedError

    def on_readme(self, visit: Visit, reply: Reply) -> Steps:
        tried = visit.notes["tried"] + 1
        following = visit.then(notes=visit.notes | {"tried": tried})
        if not reply.refusal and LINK_TARGET.fullmatch(reply.body) and tried <= len(NAMES):
            folder = posixpath.dirname(visit.notes["file"])
            yield self.file(following, posixpath.normpath(posixpath.join(folder, reply.body.decode())))
        elif not reply.refusal:
            yield self.read(visit, visit.notes["file"], reply.body)
        elif reply.status == 404 and tried < len(NAMES):
            yield self.file(following, NAMES[tried])
        else:
            yield self.api(visit.then(notes=visit.notes | {"raw_status": reply.status}), "api_readme", "/readme")

    def on_api_readme(self, visit: Visit, reply: Reply) -> Steps:
        found = reply.json()
        if isinstance(found, dict) and found.get("encoding") == "base64":
            yield self.read(visit, found.get("name", NAMES[0]), base64.b64decode(found["content"]))
            return
        if not reply.refusal:
            reply.refusal = Refusal("http_error", f"{reply.url} gave no README.")
        elif reply.status != 404 and visit.notes["raw_status"] == 404:
            detail = f"It has no README under a usual name, and GitHub's API failed: {reply.refusal.detail}"
            reply.refusal = Refusal("not_found", detail)
        yield from self.without_readme(visit, reply)

    def file(self, visit: Visit, file: str) -> FetchData:
        base, notes = self.run.crawling.github_raw_url.rstrip("/"), visit.notes
        return FetchData(
            visit.then(notes=notes | {"file": file}), f"{base}/{notes['slug']}/{notes['ref']}/{quote(file)}"
        )

    def read(self, visit: Visit, file: str, body: bytes) -> Read:
        media_type = MEDIA_TYPES.get(posixpath.splitext(file)[1].lower(), "text/markdown")
        headers = {"content-type": f"{media_type}; charset=utf-8"}
        return Read(
            visit, Fetched(repo_url(visit.notes["slug"]), body, headers=headers, as_list="as_list" in visit.notes)
        )


def refused_reply(visit: Visit, reply: Reply) -> Candidate:
    assert reply.refusal
    candidate = Candidate.refused(visit, reply.refusal)
    candidate.status = reply.status
    return candidate
