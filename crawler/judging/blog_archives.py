"""A blog's front page or archive that shows its posts in full. It reads like a post, but each has its own address."""

import re
from urllib.parse import unquote, urlsplit

from crawler.extraction.parsing import Element
from crawler.judging.judgement import Judgement
from crawler.judging.view import View

ARCHIVE_PATH = re.compile(
    r"(?:/(?:blog|news|posts)|.*/(?:category|tag|author)/.+|.*/(?:19|20)\d\d(?:/\d\d){0,2}|)(?:/page/\d+)?/?|.*/page/\d+/?"
)
ARCHIVE_QUERY = re.compile(r"(?:(?:paged|page|cat|tag|m|author)=[^&]*&?)*")
MIN_POSTS_SHARE = 0.8  # of the page's prose


def blog_archive(view: View) -> Judgement | None:
    if view.is_given or not (view.host and ARCHIVE_PATH.fullmatch(view.path) and ARCHIVE_QUERY.fullmatch(view.query)):
        return None
    posts = [article for article in view.tree.iter("article") if _has_own_address(view, article)]
    if not posts:
        return None
    text = "".join("".join(part for post in posts for part in post.itertext()).split())
    in_posts = sum(len(block.text) for block in view.prose if "".join(block.text[:60].split()) in text)
    if not in_posts or in_posts < MIN_POSTS_SHARE * sum(len(block.text) for block in view.prose):
        return None
    return Judgement("index", [f"Its text is that of posts with addresses of their own, {len(posts)} in all."])


def _has_own_address(view: View, article: Element) -> bool:
    heading = next(article.iter("h1", "h2", "h3"), None)
    link = None if heading is None else heading.find(".//a[@href]")
    if heading is None or link is None or "".join(link.itertext()).split() != "".join(heading.itertext()).split():
        return False
    href = link.get("href", "")
    try:
        target = urlsplit(href)
    except ValueError:
        return False
    is_here = unquote(target.path).lower().rstrip("/") in ("", view.path.rstrip("/")) and "p=" not in target.query
    return not (is_here or view.is_outbound(href) or href == view.content.metadata.canonical)
