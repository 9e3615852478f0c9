import re
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote

from crawler.addresses.github import parse_slug, split_repo_link
from crawler.document import Repo
from crawler.items import Candidate
from crawler.records import repo_id, repo_url, source_name
from crawler.refusals import Refusal
from crawler.visit import Visit
from spiders.routes.readmes import ReadmeRoute, refused_reply
from spiders.routes.route import UNREACHED
from spiders.routes.steps import FetchPage, Reply, Steps

BRANCH = re.compile(r"tree/([^/]+)")
TEXT_FILE = re.compile(r"(?:blob|raw)/([^/]+)/(.+\.(?:md|markdown|rst))", re.IGNORECASE)


class AwesomeRoute(ReadmeRoute):
    """A list, whose entries become `repo` records."""

    def start(self, visit: Visit) -> Steps:
        visit = visit.then(notes={"as_list": True})
        slug, path = split_repo_link(visit.url) or ("", "")
        if slug and not path:
            yield self.readme(visit, slug)
        elif branch := BRANCH.fullmatch(path):
            yield self.readme(visit, slug, branch[1])
        elif file := TEXT_FILE.fullmatch(path):
            yield self.file(
                visit.then(step="file", notes=visit.notes | {"slug": slug, "ref": file[1]}), unquote(file[2])
            )
        else:
            yield FetchPage(visit)

    def on_file(self, visit: Visit, reply: Reply) -> Steps:
        if reply.refusal:
            yield from self.without_readme(visit, reply)
        else:
            yield self.read(visit, visit.notes["file"], reply.body)

    def without_readme(self, visit: Visit, reply: Reply) -> Steps:
        candidate = refused_reply(visit, reply)
        yield candidate
        yield from self.after(candidate)

    def reuses(self, visit: Visit) -> bool:
        return not self.arguments.get("enrich")

    def after(self, candidate: Candidate) -> Steps:
        # Two files of one repo are two lists, so a list is known by the address that was asked for.
        via, document = self.source.url, candidate.document
        if refusal := document.refusal:
            if refusal.reason in (*UNREACHED, "js_wall", "paywall") or self.run.summary.spider == "subscriptions":
                self.fail(refusal)
        elif candidate.page is None:
            yield from self._unchanged_entries(via)
        else:
            for repo in document.repos:
                yield from self._entry(Visit(self.source, repo_url(repo.slug), via=via), repo, candidate.raw)
            yield from self._withdraw_all_but(document.repos, via)

    def _unchanged_entries(self, via: str) -> Steps:
        index = self.run.store.index
        for entry in filter(None, map(index.find, index.members(source_name(via)))):
            yield Candidate.settled(Visit(self.source, entry.url, via=via), "unchanged")

    def _entry(self, visit: Visit, repo: Repo, raw: dict[str, Any] | None) -> Steps:
        if repo.verdict != "accepted":
            candidate = Candidate.refused(visit, Refusal(repo.reason or "link_position", repo.detail))
        elif self.arguments.get("enrich"):
            entry = self.run.store.index.find(repo_id(repo.slug))
            # Without a token the quota is 60 an hour, so it goes first to repos that have had none of it.
            is_enriched = bool(entry and self.run.store.load(entry)["github"])
            notes = {"slug": repo.slug, "repo": asdict(repo), "raw": raw}
            yield self.api(visit.then(notes=notes), "facts", priority=-is_enriched)
            return
        else:
            candidate = Candidate.of_repo(visit, repo)
        candidate.raw = raw
        yield candidate

    def on_facts(self, visit: Visit, reply: Reply) -> Steps:
        repo = Repo(**visit.notes["repo"])
        candidate = Candidate.of_repo(visit, repo)
        candidate.raw = visit.notes["raw"]
        if isinstance(facts := reply.json(), dict):
            listed, repo.slug = repo.slug, parse_slug(str(facts.get("full_name"))) or repo.slug
            candidate.github = {
                "stars": facts.get("stargazers_count"),
                "license": (facts.get("license") or {}).get("spdx_id"),
                "archived": facts.get("archived"),
                "renamed_from": listed if listed.lower() != repo.slug.lower() else None,
            }
        elif reply.status == 404:
            self.run.summary.note(f"GitHub has no repo {repo.slug}; its entry is kept as the list gives it.")
        elif reply.status == 401:
            self.fail(Refusal("http_error", "GitHub refused the token in WINNOW_GITHUB_TOKEN."))
        else:
            self.run.summary.note(
                "GitHub's API did not answer for every repo. Run again later, or set WINNOW_GITHUB_TOKEN."
            )
        yield candidate

    def _withdraw_all_but(self, repos: list[Repo], via: str) -> Steps:
        index, source = self.run.store.index, source_name(via)
        present = {entry.id for repo in repos if (entry := index.find(repo_id(repo.slug)))}
        for entry in filter(None, map(index.find, sorted(set(index.members(source)) - present))):
            candidate = Candidate.settled(Visit(self.source, entry.url, via=via), "unchanged")
            self.run.deduplicator.withdraw(candidate, entry.id, source)
            yield candidate
