"""What kind of page this is. The judges are asked in turn, and the first that knows decides."""

from crawler.extraction.content import Content, Link
from crawler.extraction.parsing import Element
from crawler.fetched import Fetched
from crawler.judging import genres
from crawler.judging.blog_archives import blog_archive
from crawler.judging.digests import digest, house_digest, periodical_cue, split_digest
from crawler.judging.indexes import index
from crawler.judging.judgement import Judgement
from crawler.judging.listings import curated_list
from crawler.judging.placement import place_repos, repo_links
from crawler.judging.view import View
from crawler.judging.walls import emptiness, script_notice, wall
from crawler.lists.listing import read_list
from crawler.options import Options


def _collection(view: View, links: list[tuple[Link, str, str]]) -> Judgement | None:
    """A list or a digest. Both are runs of links; a digest is the one that appears in issues."""
    repo_count = len({slug.lower() for _, slug, _ in links})
    if repo_count and not view.is_readme and "awesome" not in view.title.lower() and periodical_cue(view):
        return digest(view, links) or curated_list(view, repo_count)
    return curated_list(view, repo_count) or digest(view, links)


def _index(view: View) -> Judgement | None:
    """An index, or the few teasers that a scripted one shows without its scripts."""
    found = index(view) or blog_archive(view)
    if found is None:
        return None
    is_sparse = sum(len(block.text) for block in view.blocks) < 2 * view.options.max_wall_chars
    if is_sparse and (said := script_notice(view)):
        return Judgement("js_wall", [f'It says "{said}", and shows only teasers.', *found.evidence])
    return found


def _judge(view: View, links: list[tuple[Link, str, str]]) -> Judgement:
    if found := wall(view) or genres.media(view):
        return found
    labelled = genres.release(view) or genres.card(view) or genres.thread(view)
    found = (
        None
        if labelled
        else _collection(view, links) or house_digest(view, links) or _index(view) or genres.bare_player(view)
    )
    return found or emptiness(view) or labelled or genres.writing(view)


def _forced(view: View, links: list[tuple[Link, str, str]], archetype: str) -> Judgement:
    """The archetype that a recipe set, with the entries or target that go with it."""
    judgement = Judgement(archetype, ["A recipe set it."])
    if archetype == "list":
        judgement.repos = read_list(view.tree).repos
    elif archetype == "digest":
        judgement.repos, judgement.entries = split_digest(view, links)
    elif archetype == "pointer":
        judgement.target = (genres.card(view) or genres.writing(view)).target
    return judgement


def classify(
    tree: Element, content: Content, fetched: Fetched, options: Options, forced: str | None = None
) -> Judgement:
    """`forced` overrules the judges, but not a failed fetch."""
    view = View(tree, content, fetched, options)
    links = repo_links(view)
    judgement = _forced(view, links, forced) if forced and 200 <= fetched.status < 300 else _judge(view, links)
    judgement.evidence += view.notes if fetched.as_list else []
    judgement.substack = view.is_substack
    judgement.repos = judgement.repos or place_repos(view, links, judgement.archetype)
    return judgement
