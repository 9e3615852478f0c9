"""Whether a page is a curated list, and not a project's README that has a list in it."""

import re

from crawler.judging.judgement import Judgement
from crawler.judging.view import View
from crawler.lists.listing import read_list

MIN_REPOS_UNASKED = 8  # on an HTML page that nobody called a list, fewer are not worth parsing for
MIN_REPO_SHARE_OF_LINKS = 0.2  # likewise
NAMED_LIST_SHARE_FACTOR = 0.5  # one that calls itself a list may have this much less of its text in entries
MANY_REPOS = 100  # as telling as the name
MIN_REPO_SHARE = 0.5  # of the entries, where only they show that an HTML page is a list and no digest

_INTRODUCED_AS_A_LIST = re.compile(
    r"curated|\b(?:list|collection) of (?:\w+ ){0,3}(?:awesome|resources|papers|projects)"
)
_CALLED_A_LIST = re.compile(r"awesome|curated|\b(?:list|collection) of\b|资源|大全|合集|汇总")


def curated_list(view: View, repo_count: int) -> Judgement | None:
    asked = view.fetched.as_list
    if not asked and repo_count < (view.options.min_list_entries if view.is_readme else MIN_REPOS_UNASKED):
        return None
    if not (asked or view.is_readme) and repo_count < MIN_REPO_SHARE_OF_LINKS * len(view.main_links):
        return None
    listing = read_list(view.tree)
    repos = sum(link.place == "entry" for link in listing.repos)
    opening = next((block.text[:200] for block in view.prose), "")
    is_named = bool(
        _CALLED_A_LIST.search(f"{view.title} {view.path}".lower()) or _INTRODUCED_AS_A_LIST.search(opening.lower())
    )
    options, entries = view.options, listing.entry_count
    is_likely = (is_named or repos >= MANY_REPOS) and not listing.opens_with_manual
    needed = options.min_list_share * (NAMED_LIST_SHARE_FACTOR if is_likely else 1)
    figures = f"{listing.entry_share:.0%} of its text is in {entries} linked entries, with {repos} repos"
    if entries < options.min_list_entries or listing.entry_share < needed:
        view.notes.append(f"{figures}; a list has {needed:.0%} in at least {options.min_list_entries}.")
    elif listing.opens_with_manual and not is_named:  # such a README may list hundreds of integrations
        view.notes.append(f"{figures}, but they follow instructions to install or use a project.")
    elif not (is_named or view.is_readme or repos >= MIN_REPO_SHARE * entries):
        view.notes.append(f"{figures}: too few of them for a list of repos.")
    else:
        return Judgement("list", [f"{figures}."], repos=listing.repos)
    return None
