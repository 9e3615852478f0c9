"""One page as the judges see it: what several of them ask, worked out once."""

import re
from collections import Counter
from functools import cached_property
from urllib.parse import unquote

from lxml import etree

from crawler.addresses.github import repo_root
from crawler.addresses.sites import host_of, is_nameless, site_name
from crawler.extraction.content import Block, Content, Link
from crawler.extraction.parsing import Element
from crawler.extraction.selection import kept_blocks
from crawler.fetched import Fetched
from crawler.formats import format_of
from crawler.options import Options

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
MIN_PROSE_CHARS = 60  # a shorter block is a label, a title or a button, unless it ends like a sentence
MIN_NOTE_CHARS = 200  # prose enough to be a short post
SENTENCE_ENDS = tuple(".!?。！？।؟")
MAX_HEADING_CHARS = 200
MIN_HOME_LINKS = 3
ARTICLE_TYPES = re.compile(r"Article$|Posting$|^Report$|^Recipe$|^HowTo$")

_DENSE_SCRIPT = re.compile("[\u2e80-\ud7af]")  # Chinese, Japanese and Korean
_DOCS_GENERATOR = re.compile(r"sphinx|docutils|mkdocs|docusaurus|vitepress|starlight|gitbook|doxygen|rustdoc|antora")
_DOCS_HOST = re.compile(r"(?:docs?|developers?|wiki|man|help)\.|.*\.readthedocs\.")
_DOCS_PATH = re.compile(r"/(?:docs?|documentation|manual|reference|api|wiki|man)(?:/|$)")
_BLOG_PATH = re.compile(r"/(?:blog|news|posts?)(?:/|$)")
_CONNECTS_TO_SUBSTACK = etree.XPath(
    "boolean(head/link[@href = 'https://substackcdn.com' or @href = 'https://substackcdn.com/'])"
)
_PATH = re.compile(r"(?:[a-z]+://[^/?#]*)?([^?#]*)\??([^#]*)")


def weight(text: str) -> int:
    """A length that is fair between scripts: a Chinese character says as much as about three letters."""
    is_dense = not text.isascii() and _DENSE_SCRIPT.search(text, 0, 40)
    return len(text.encode(errors="replace")) if is_dense else len(text)


def is_heading(block: Block) -> bool:
    """A heading that was never closed holds paragraphs."""
    return block.tag in HEADINGS and len(block.text) <= MAX_HEADING_CHARS and not block.text.endswith(".")


def home_sites(content: Content, url: str) -> frozenset[str]:
    """The names of the page's site. A saved file or a mirror is known by the address it claims, or by its links."""
    metadata = content.metadata
    claimed = (url, metadata.canonical or "", metadata.meta.get("og:url", ""), content.base_url)
    names = {site_name(address) for address in claimed}
    if all(is_nameless(host_of(address)) for address in claimed):
        linked = Counter(site_name(link.href) for link in content.links)
        menus = Counter(site_name(link.href) for link in content.links if link.region in ("nav", "header"))
        titled = re.findall(r"\w+", f"{metadata.title} {metadata.site_name}".lower())
        names |= {name for name, count in menus.items() if count >= max(MIN_HOME_LINKS, menus.total() / 2)}
        names |= {name for name in titled if linked[name] >= MIN_HOME_LINKS and name != "github"}
    return frozenset(names - {""})


class View:
    def __init__(self, tree: Element, content: Content, fetched: Fetched, options: Options) -> None:
        self.tree, self.content, self.fetched, self.options = tree, content, fetched, options.judging
        self.blocks = content.blocks
        self.kept = kept_blocks(content, options.extraction)
        self.kept_set = frozenset(self.kept)
        claimed = content.metadata.canonical or ""
        is_copy = is_nameless(host_of(fetched.url)) and not is_nameless(host_of(claimed))
        self.url = claimed if is_copy else fetched.url  # a saved or mirrored page is judged by its own address
        self.host = host_of(self.url)
        self.sites = home_sites(content, fetched.url)
        address = _PATH.match(self.url)
        self.path, self.query = (unquote(address[1]).lower(), address[2]) if address else ("", "")
        self.title = content.metadata.title or ""
        self.meta = content.metadata.meta
        self._outbound: dict[str, bool] = {}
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
            if ((size := len(block.text)) >= MIN_PROSE_CHARS or block.text[-1:] in SENTENCE_ENDS or block.tag == "pre")
            and 2 * block.link_chars < size
            and not (block.hidden or (block.tag in HEADINGS and is_heading(block)))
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
        """Whether the content was handed over whole: a README, a PDF, a post's body, or what a recipe selects."""
        return self.content.engine == "given"

    @cached_property
    def has_furniture(self) -> bool:
        """Whether it is a whole web page, even if a recipe has named its content."""
        return not self.fetched.content_only and format_of(self.fetched) == "html"

    @cached_property
    def is_readme(self) -> bool:
        """A Markdown or reStructuredText file, or a repo's front page on GitHub."""
        return (
            format_of(self.fetched) in ("markdown", "rst")
            if not self.has_furniture
            else bool(repo_root(self.fetched.url))
        )

    @cached_property
    def is_in_docs(self) -> bool:
        is_generated = _DOCS_GENERATOR.search(self.meta.get("generator", "").lower())
        is_placed = _DOCS_HOST.match(self.host) or _DOCS_PATH.search(self.path)
        return bool(is_generated or is_placed) and not _BLOG_PATH.search(self.path)

    @cached_property
    def is_substack(self) -> bool:
        if self.fetched.headers.get("x-served-by", "").lower() == "substack" or self.host.endswith(".substack.com"):
            return True
        # Posts copied to other sites keep their images on Substack's servers, but not this hint to connect there.
        return bool(_CONNECTS_TO_SUBSTACK(self.tree))

    def is_outbound(self, href: str) -> bool:
        origin = href[: href.find("/", len("https://")) + 1] or href
        if origin not in self._outbound:
            self._outbound[origin] = (site := site_name(origin)) != "" and site not in self.sites
        return self._outbound[origin]

    def has(self, *tags: str) -> bool:
        return next(self.tree.iter(*tags), None) is not None
