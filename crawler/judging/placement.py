"""Where on an ordinary page each repo is linked: in its prose, in passing, or in what surrounds it."""

import re
from itertools import accumulate

from crawler.addresses.github import split_repo_link
from crawler.addresses.trackers import unwrap
from crawler.extraction.content import Link
from crawler.judging.judgement import Place, RepoLink, best_of_each
from crawler.judging.view import HEADINGS, View

NEAR_CONTENT_BLOCKS = 3  # a dropped block this close to the content may be content after all
MAX_CREDIT_CHARS = 200
MAX_GAP_IN_A_BUNCH = 3  # blocks
MAX_WORDS_BEFORE_A_LISTED_LINK = 3
MIN_SUBJECT_NAME_CHARS = 3

_FRONT_PAGE = re.compile(r"(?:tree/[^/]+|blob/[^/]+/readme(?:\.\w+)?|releases(?:/latest|/tag/[^/]+)?)?", re.IGNORECASE)
_SITE_SOURCE = re.compile(r"(?:edit|new|delete)/|issues/new|actions|workflows/")
_EDIT_LABEL = re.compile(
    r"\W*(?:edit|history|(?:view |page )?source|markdown|bearbeiten|modifier|editar|编辑)\W*", re.I
)
_CREDIT = re.compile(
    r"powered by|(?:built|made|generated|created|published|hosted) (?:with|using|by|on)\W+\w+\W*(?:$|and\b|&)|"
    r"\btheme(?: by|:| is)|(?:edit|improve|fork|star) (?:this|me|us|on)\b|suggest (?:an edit|changes)|"
    r"(?:page|site|blog|website)(?:'s)? source|(?:source|code) (?:code )?(?:of|for) this (?:page|site|blog|website)|"
    r"(?:found|spot(?:ted)?|see) an? (?:typo|mistake|error)|report an? (?:issue|bug|problem)|©|"
    r"seite bearbeiten|modifier cette page|editar esta página|编辑此页|强力驱动",
    re.IGNORECASE,
)
_SPONSOR = re.compile(
    r"^\W*sponsor(?:ed|s)?\b|[(\[]sponsor(?:ed)?[)\]]|brought to you by|is sponsored by", re.IGNORECASE
)
_OWN_CODE = re.compile(
    r"(?:source|code|weights|implementation|repo(?:sitory)?)\b[^.]{0,40}\b(?:available|is (?:on|at|in|here)|lives)|"
    r"open[- ]sourc(?:ed|ing)|(?:our|the full|the complete) (?:source|code|repo)|^\W*(?:source )?code\W*$",
    re.IGNORECASE,
)
_BIBLIOGRAPHY = re.compile(
    r"referen|resource|reading|source|links?\b|notes|see also|citation|bibliogra|quellen|literatur|enlaces|liens|参考",
    re.IGNORECASE,
)


def _is_named_in(slug: str, title: str) -> bool:
    words = re.findall(r"[^\W_]+", slug.partition("/")[2].lower())
    title_words = re.findall(r"[a-z0-9]+", title.lower())
    names = {"".join(title_words[start : start + size]) for start in range(len(title_words)) for size in (1, 2, 3, 4)}
    # "bolmo-core" is what "Introducing Bolmo" is about, but "python-dotenv" is not what "Python tips" is.
    stem = words[:-1] if words[-1:] and words[-1] in ("core", "js", "py", "rs", "go", "cli", "sdk") else words
    return any(len(name) >= MIN_SUBJECT_NAME_CHARS and name in names for name in ("".join(words), "".join(stem)))


def _place(view: View, link: Link, slug: str, path: str, archetype: str) -> Place:
    if not link.text:
        return "badge" if link.region == "body" else "furniture"
    text = view.blocks[link.block].text if link.block < len(view.blocks) else ""
    is_kept = link.block in view.kept_set
    is_credit = (
        _SITE_SOURCE.match(path)
        or (path and _EDIT_LABEL.fullmatch(link.text))
        or _CREDIT.search(text[:MAX_CREDIT_CHARS])
    )
    if is_credit and (len(text) <= MAX_CREDIT_CHARS or path.startswith("edit/")):
        return "furniture"
    if not is_kept:
        near = range(link.block - NEAR_CONTENT_BLOCKS, link.block + NEAR_CONTENT_BLOCKS + 1)
        in_sentence = len(text) > 2 * len(link.text)
        inside = bool(view.kept) and view.kept[0] < link.block < view.kept[-1]
        could_be_content = link.region == "body" and (inside or (in_sentence and not view.kept_set.isdisjoint(near)))
        if not could_be_content:
            return "furniture"
    elif link.region in ("nav", "footer") and len(text) < 2 * len(link.text):
        return "furniture"
    if _SPONSOR.search(text[:MAX_CREDIT_CHARS]):
        return "sponsor"
    is_front_page = _FRONT_PAGE.fullmatch(path) is not None
    if is_front_page and (_is_named_in(slug, view.title[:MAX_CREDIT_CHARS]) or _OWN_CODE.search(_sentence(text, link))):
        return "subject"
    # An announcement is about one thing; whatever else it links is a partner, a dependency or an example.
    return "prose" if is_kept and is_front_page and archetype != "announcement" else "passing"


def _sentence(text: str, link: Link) -> str:
    at = max(text.find(link.text), 0)
    return (
        text[max(at - MAX_CREDIT_CHARS, 0) : at].rpartition(". ")[2]
        + text[at : at + MAX_CREDIT_CHARS].partition(". ")[0]
    )


def _mark_late_blocks(view: View, placed: list[tuple[Link, RepoLink]]) -> None:
    """Repos listed one after another at the end are promotion or, under a heading that says so, a bibliography."""
    before = dict(zip(view.kept, accumulate((len(block.text) for block in view.main), initial=0), strict=False))
    bunches: list[list[tuple[Link, RepoLink]]] = []
    for link, repo in placed:
        if before.get(link.block, -1) < view.options.late_block_start * view.main_chars or repo.place != "prose":
            continue
        block = view.blocks[link.block]
        lead = block.text[: max(block.text.find(link.text), 0)]
        if len(lead.split()) <= MAX_WORDS_BEFORE_A_LISTED_LINK or 3 * block.link_chars > len(block.text):
            if not bunches or link.block - bunches[-1][-1][0].block > MAX_GAP_IN_A_BUNCH:
                bunches.append([])
            bunches[-1].append((link, repo))
    for bunch in bunches:
        if len({repo.slug.lower() for _, repo in bunch}) >= view.options.late_block_repos:
            above = (view.blocks[index] for index in range(bunch[0][0].block - 1, -1, -1))
            heading = next((block.text for block in above if block.tag in HEADINGS), "")
            for _, repo in bunch:
                repo.place = "passing" if _BIBLIOGRAPHY.search(heading) else "late_block"


def repo_links(view: View) -> list[tuple[Link, str, str]]:
    """Each link into a repo, with the slug and the path below it."""
    on_github = view.host == "github.com"
    found = []
    for link in view.content.links:
        href = link.href
        if on_github and href.startswith("/") and link.block in view.kept_set:
            href = f"https://github.com{href}"
        elif "ithub.com" not in href and "itHub.com" not in href and "/aHR0" not in href and "/redirect/2/" not in href:
            continue
        if target := split_repo_link(unwrap(href)):
            found.append((link, *target))
    return found


def place_repos(view: View, links: list[tuple[Link, str, str]], archetype: str) -> list[RepoLink]:
    placed = [(link, RepoLink(slug, _place(view, link, slug, path, archetype))) for link, slug, path in links]
    if len(placed) >= view.options.late_block_repos and archetype != "docs":
        _mark_late_blocks(view, placed)
    return best_of_each(repo for _, repo in placed)
