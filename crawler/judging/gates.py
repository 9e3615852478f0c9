"""The verdicts on a page's repos. A gate only ever lowers one, so each works with the others off."""

from collections import Counter
from typing import TYPE_CHECKING

from crawler.addresses.github import home_repo, owner_of
from crawler.addresses.sites import is_named_like
from crawler.document import Document, Repo, Verdict
from crawler.judging.options import MIN_DOMINANT_OWNER_REPOS, JudgingOptions
from crawler.judging.view import home_sites
from crawler.options import Options
from crawler.refusals import Refusal

if TYPE_CHECKING:
    from crawler.reading import ParsedPage


_MISPLACED = {
    "late_block": "It is one of several bunched in a block at the end of the page.",
    "sponsor": "It is linked in a sponsor's slot or standing promotion.",
    "badge": "It is linked only by a badge or an icon.",
    "furniture": "It is linked only outside the content: in navigation, a sidebar, a footer or credits.",
}
_SEVERITY = {"accepted": 0, "review": 1, "rejected": 2}


def _lower(repo: Repo, verdict: Verdict, reason: str, detail: str) -> None:
    if _SEVERITY[verdict] > _SEVERITY[repo.verdict]:
        repo.verdict, repo.reason, repo.detail = verdict, reason, detail


def gate_link_position(document: Document, page: "ParsedPage", options: Options) -> None:
    for repo in document.repos:
        if repo.place in _MISPLACED:
            _lower(repo, "rejected", "link_position", _MISPLACED[repo.place])


def _home_owners(document: Document, page: "ParsedPage", options: JudgingOptions) -> dict[str, str]:
    """The owners whose page this is, each with how that shows."""
    owners = Counter(owner_of(repo.slug) for repo in document.repos)
    dominant = max(MIN_DOMINANT_OWNER_REPOS, options.dominant_owner_share * len(document.repos))
    homes = {
        owner: f"has {count} of the page's {owners.total()} repos"
        for owner, count in owners.items()
        if count >= dominant
    }
    if own_repo := home_repo(page.url):
        homes[owner_of(own_repo)] = "owns the page's repo"
    else:
        for site in home_sites(page.content, page.url):
            homes |= {owner: "is named like the site" for owner in owners if is_named_like(owner, site)}
    return homes


def gate_self_promotion(document: Document, page: "ParsedPage", options: Options) -> None:
    if not document.repos:
        return
    homes = _home_owners(document, page, options.judging)
    itself = (home_repo(page.url) or "").lower()
    archetype = page.judgement.archetype
    for repo in document.repos:
        how = homes.get(owner_of(repo.slug))
        if repo.slug.lower() == itself:
            _lower(repo, "rejected", "self_promotion", "It is the page's own repo.")
        elif how and repo.place != "subject" and not (repo.place == "entry" and archetype == "list"):
            is_cited = repo.place == "entry" or (
                repo.place in ("prose", "passing") and archetype not in ("list", "digest")
            )
            _lower(repo, "review" if is_cited else "rejected", "self_promotion", f"Its owner {how}.")


def _lack_of_diversity(repos: list[Repo], options: JudgingOptions) -> Refusal | None:
    owners = len({owner_of(repo.slug) for repo in repos})
    ratio = owners / len(repos)
    if owners >= options.min_owners and (ratio >= options.min_owner_ratio or owners >= options.owner_ratio_waived_from):
        return None
    return Refusal(
        "owner_diversity",
        f"{len(repos)} repos from {owners} owner(s), a ratio of {ratio:.2f}; "
        f"the gate asks for {options.min_owners} owners and {options.min_owner_ratio:g}.",
        f"To take it anyway, lower the gate: -s WINNOW_MIN_OWNERS={min(owners, options.min_owners)} "
        f"-s WINNOW_MIN_OWNER_RATIO={min(int(ratio * 100) / 100, options.min_owner_ratio):g}",
    )


def gate_owner_diversity(document: Document, page: "ParsedPage", options: Options) -> None:
    """Bulk needs variety. The one or two repos of a post are not bulk."""
    accepted = [repo for repo in document.repos if repo.verdict == "accepted"]
    is_list = page.as_list or page.judgement.archetype == "list"
    if not accepted or (not is_list and len(accepted) <= options.judging.max_siblings):
        return
    refusal = _lack_of_diversity(accepted, options.judging)
    if refusal is None:
        return
    for repo in accepted:
        if repo.place != "subject":
            _lower(repo, "rejected" if is_list else "review", refusal.reason, refusal.detail)
    if page.as_list and document.refusal is None:
        document.refusal = refusal
