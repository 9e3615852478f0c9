"""One page as the judges see it: what several of them ask, worked out once."""

import re
from collections import Counter
from functools import cached_property
from urllib.parse import unquote

from crawler.addresses.github import repo_root
from crawler.addresses.sites import host_of, site_name, site_of_host
from crawler.extraction.content import Block, Content, Link
from crawler.extraction.parsing import Element
from crawler.extraction.selection import select
from crawler.fetched import Fetched
from crawler.formats import format_of
from crawler.options import Options

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
MIN_PROSE_CHARS = 60  # a shorter block is a label, a title or a button, unless it ends like a sentence
MIN_NOTE_CHARS = 200  # prose enough to be a short post
SENTENCE_ENDS = tuple(".!?。！？।؟")
MAX_HEADING_CHARS = 200
MIN_MENU_LINKS = 3
SUBSTACK_CDN = "https://substackcdn.com"
ARTICLE_TYPES = re.compile(r"Article$|Posting$|^Report$|^Recipe$|^HowTo$")

_DOCS_GENERATOR = re.compile(r"sphinx|docutils|mkdocs|docusaurus|vitepress|starlight|gitbook|doxygen|rustdoc|antora")
_DOCS_HOST = re.compile(r"(?:docs?|developers?|wiki|man|help)\.|.*\.readthedocs\.")
_DOCS_PATH = re.compile(r"/(?:docs?|documentation|manual|reference|api|wiki|man)(?:/|$)")
_BLOG_PATH = re.compile(r"/(?:blog|news|posts?)(?:/|$)")
_PATH = re.compile(r"(?:[a-z]+://[^/?#]*)?([^?#]*)\??([^#]*)")


def weight(text: str) -> int:
    """A length that is fair between scripts: a Chinese character says as much as about three letters."""
    return len(text) if text.isascii() or max(text[:20]) < "\u2e80" else len(text.encode(errors="replace"))


def is_heading(block: Block) -> bool:
    """A heading that was never closed holds paragraphs."""
    return block.tag in HEADINGS and len(block.text) <= MAX_HEADING_CHARS and not block.text.endswith(".")


def home_sites(content: Content, url: str) -> frozenset[str]:
    """The names of the page's site. A saved file or a mirror is known by the address that it claims."""
    claimed = (url, content.metadata.canonical or "", content.metadata.meta.get("og:url", ""), content.base_url)
    names = {site_name(address) for address in claimed} - {""}
    if not any("." in host and not host[-1].isdigit() for host in map(host_of, claimed)):
        menus = Counter(site_name(link.href) for link in content.links if link.region in ("nav", "header"))
        names |= {name for name, count in menus.items() if name and count >= max(MIN_MENU_LINKS, menus.total() / 2)}
    return frozenset(names)


class View:
    def __init__(self, tree: Element, content: Content, fetched: Fetched, options: Options) -> None:
        self.tree, self.content, self.fetched, self.options = tree, content, fetched, options.judging
        self.blocks = content.blocks
        self.kept = select(content, options.extraction)[0]
        self.kept_set = frozenset(self.kept)
        self.host = host_of(fetched.url)
        self.sites = home_sites(content, fetched.url)
        address = _PATH.match(fetched.url)
        self.path, self.query = (unquote(address[1]).lower(), address[2]) if address else ("", "")
        self.title = content.metadata.title or ""
        self.meta = content.metadata.meta
        self.notes: list[str] = []  # figures from judges that said no

    @cached_property
    def tab_title(self) -> str:
        return " ".join((self.tree.findtext("head/title") or "").split())

    @cached_property
    def headline(self) -> str:
        if self.content.headline is not None:
            return self.blocks[self.content.headline].text
        return next((block.text for block in self.blocks if block.tag == "h1" and not block.hidden), "")

    @cached_property
    def body_regions(self) -> tuple[str, str]:
        """Some pages have all their content inside a form or a header."""
        return "body", self.main[len(self.main) // 2].region if self.main else "body"

    @cached_property
    def main(self) -> list[Block]:
        return [self.blocks[index] for index in self.kept]

    @cached_property
    def main_chars(self) -> int:
        return sum([len(block.text) for block in self.main])

    @cached_property
    def prose(self) -> list[Block]:
        """The main content's sentences and code."""
        return [
            block
            for block in self.main
            if 2 * block.link_chars < len(block.text)
            and not block.hidden
            and not is_heading(block)
            and (len(block.text) >= MIN_PROSE_CHARS or block.text.endswith(SENTENCE_ENDS) or block.tag == "pre")
        ]

    @cached_property
    def prose_chars(self) -> int:
        return sum([weight(block.text) for block in self.prose])

    @cached_property
    def main_links(self) -> list[Link]:
        kept = self.kept_set
        return [link for link in self.content.links if link.block in kept and link.text]

    @cached_property
    def schema_types(self) -> frozenset[str]:
        types: list[object] = []
        for each in self.content.metadata.json_ld:
            declared = each.get("@type")
            types += declared if isinstance(declared, list) else [declared]
        return frozenset(name for name in types if isinstance(name, str))

    @cached_property
    def declares_article(self) -> bool:
        return any(map(ARTICLE_TYPES.search, self.schema_types))

    @property
    def is_given(self) -> bool:
        """Whether it is a README, a PDF or a post's body: content with no page round it."""
        return self.content.engine == "given"

    @cached_property
    def is_readme(self) -> bool:
        """A Markdown or reStructuredText file, or a repo's front page on GitHub."""
        return format_of(self.fetched) in ("markdown", "rst") if self.is_given else bool(repo_root(self.fetched.url))

    @cached_property
    def is_in_docs(self) -> bool:
        is_generated = _DOCS_GENERATOR.search(self.meta.get("generator", "").lower())
        is_placed = _DOCS_HOST.match(self.host) or _DOCS_PATH.search(self.path)
        return bool(is_generated or is_placed or "TechArticle" in self.schema_types) and not _BLOG_PATH.search(self.path)

    @cached_property
    def is_substack(self) -> bool:
        if self.fetched.headers.get("x-served-by", "").lower() == "substack" or self.host.endswith(".substack.com"):
            return True
        # Posts copied to other sites keep their images on Substack's servers, but not this hint to connect there.
        return any(link.get("href", "").rstrip("/") == SUBSTACK_CDN for link in self.tree.iterfind("head/link"))

    def is_outbound(self, href: str) -> bool:
        host = host_of(href)
        return bool(host) and site_of_host(host) not in self.sites

    def has(self, *tags: str) -> bool:
        return next(self.tree.iter(*tags), None) is not None
