"""Whether a page is a curated list, and not a project's README that has a list in it."""

import re

from crawler.judging.judgement import Judgement
from crawler.judging.view import View
from crawler.lists.entries import read_list

MIN_REPOS_UNASKED = 8  # on an HTML page that nobody called a list, fewer are not worth parsing for
NAMED_LIST_SHARE_FACTOR = 0.5  # one that calls itself a list may have this much less of its text in entries
MIN_SHARE_WITH_A_MANUAL = 0.9  # a project's README may list hundreds of integrations under its instructions
MIN_REPO_SHARE = 0.5  # of the entries, where only they show that an HTML page is a list and no digest

_CALLED_A_LIST = re.compile(r"awesome|curated|\b(?:list|collection) of\b|资源|大全|合集|汇总")


def curated_list(view: View, repo_count: int) -> Judgement | None:
    asked = view.fetched.as_list
    if not asked and repo_count < (view.options.min_list_entries if view.is_readme else MIN_REPOS_UNASKED):
        return None
    listing = read_list(view.tree)
    repos = sum(link.place == "entry" for link in listing.repos)
    opening = next((block.text[:200] for block in view.prose), "")
    is_named = bool(_CALLED_A_LIST.search(f"{view.title} {view.path}".lower()) or "curated" in opening.lower())
    needed = view.options.min_list_share
    if is_named:
        needed *= NAMED_LIST_SHARE_FACTOR
    elif listing.has_manual:
        needed = max(needed, MIN_SHARE_WITH_A_MANUAL)
    entries = max(listing.entry_count, repos)
    figures = f"{listing.entry_share:.0%} of its text is in {entries} linked entries, {repos} of them repos"
    is_of_repos = is_named or view.is_readme or repos >= MIN_REPO_SHARE * entries
    if entries >= view.options.min_list_entries and listing.entry_share >= needed and is_of_repos:
        return Judgement("list", [f"{figures}."], repos=listing.repos)
    view.notes.append(f"{figures}; a list has {needed:.0%} in at least {view.options.min_list_entries}.")
    return None
