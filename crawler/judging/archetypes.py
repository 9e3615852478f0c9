"""What kind of page this is. The judges are asked in turn, and the first that knows decides."""

import re

from crawler.extraction.content import Content
from crawler.extraction.parsing import Element
from crawler.fetched import Fetched
from crawler.judging.judgement import Judgement
from crawler.judging.placement import place_repos, repo_links
from crawler.judging.view import View
from crawler.lists.entries import read_list
from crawler.options import Options


def _is_substack(view: View) -> bool:
    if view.fetched.headers.get("x-served-by", "").lower() == "substack" or view.host.endswith(".substack.com"):
        return True
    return any(link.get("href", "").startswith("https://substackcdn.com") for link in view.tree.iterfind("head/link"))


def _judge(view: View) -> Judgement:
    status = view.fetched.status
    if not 200 <= status < 300:
        return Judgement("not_found" if status in (404, 410) else "http_error", [f"The status is {status}."])
    if view.fetched.as_list:
        listing = read_list(view.tree)
        if listing.entry_share >= view.options.min_list_share:
            return Judgement("list", repos=listing.repos)
    if any(field.get("type") == "password" for field in view.tree.iter("input")) and view.prose_chars < 500:
        return Judgement("login_wall", ["It has a password field."])
    return Judgement("announcement" if re.match("Introducing|Announcing", view.title) else "post")


def classify(tree: Element, content: Content, fetched: Fetched, options: Options) -> Judgement:
    view = View(tree, content, fetched, options)
    judgement = _judge(view)
    judgement.substack = _is_substack(view)
    judgement.repos = judgement.repos or place_repos(view, repo_links(view), judgement.archetype)
    return judgement
