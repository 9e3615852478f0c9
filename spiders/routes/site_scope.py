"""Which addresses belong to a site section."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.addresses.canonical import resolve
from crawler.extraction.content import Content

FILE_NAME = re.compile(r"/[^/]+\.(?:s?html?|php|aspx?|jsp|md|xml|txt|rss|atom|gz)$", re.IGNORECASE)
# Not .js, .json or .map: pages about Node.js and Array.map end in those.
ASSET = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|ttf|otf|eot|mp[34]|m4[av]|webm|mov|avi|ogg|wav|flac"
    r"|zip|tar|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|whl|jar|epub|ics)$|/_sources/|/cdn-cgi/"
    r"|/llms-(?:full|ctx[\w-]*)\.txt$",
    re.IGNORECASE,
)
LISTING_FILE = re.compile(r"(?:\.(?:xml|gz|rss|atom)|/llms\.txt)$")
TAXONOMY = re.compile(
    r"/(?:tags?|categor(?:y|ies)|topics?|authors?|archives?|search|page)(?:/[^/]*/?)?$", re.IGNORECASE
)
FEWEST_LISTED = 3
SHORTEST_TITLE = 15


@dataclass(frozen=True, slots=True)
class Scope:
    host: str  # with its port, and without `www.`
    path: str  # with no slash at its end

    @classmethod
    def of(cls, url: str) -> "Scope":
        """A page such as /docs/intro.html stands for its folder, but /news.html not for the whole site."""
        path = urlsplit(url).path
        if file := FILE_NAME.search(path):
            folder, stem = path[: file.start()], file[0].rpartition(".")[0]
            path = folder if folder or stem.lower() in ("/index", "/default") or LISTING_FILE.search(path) else stem
        return cls(site_host(url), path.rstrip("/"))

    def after_redirect(self, url: str, before: "Scope | None") -> "Scope | None":
        """The section that its first page has led to, or None if that is a way out of it.

        `before` is where it led on the last run.
        """
        landed = Scope.of(url)
        if (same := Scope(landed.host, self.path)).has(url):
            landed = same
        is_wider = landed.host == self.host and self.path.startswith(landed.path + "/")
        has_left = before is not None and landed != before and (before == self or landed.host != before.host)
        return None if is_wider or has_left else landed

    def on_site(self, url: str) -> bool:
        return site_host(url) == self.host

    def has(self, url: str) -> bool:
        path = urlsplit(url).path
        is_under = path.startswith(self.path + "/") or self.path in (
            path,
            path.rpartition(".")[0] if FILE_NAME.search(path) else path,
        )
        return is_under and self.on_site(url)

    def may_have(self, href: str) -> bool:
        """A quick no for most of a page's links, which spares resolving them."""
        if "%" in self.path or "xn--" in self.host or "/." in href:
            return True
        if href.startswith(("https://", "http://", "//")):
            return self.path in href and self.host in href.lower()
        return not href.startswith("/") or href.startswith(self.path)

    def levels_below(self, url: str) -> int:
        return max(1, urlsplit(url).path.removeprefix(self.path).strip("/").count("/") + 1)


def site_host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def is_asset(url: str) -> bool:
    return bool(ASSET.search(urlsplit(url).path))


def html_twins(url: str) -> list[str]:
    """llms.txt often names a Markdown copy of each page. These are where the page itself would be."""
    page = url.removesuffix(".md")
    return [] if page == url else [page, f"{page}/", f"{page}.html", page.removesuffix(".html").removesuffix("index")]


def listed_posts(content: Content, scope: Scope) -> list[str]:
    """The posts that an index page lists: links in its body that have titles, and their like."""
    alike: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for link in content.links:
        if link.region in ("nav", "footer", "aside") or link.href.startswith("#"):
            continue
        url = resolve(link.href, content.base_url)
        if (
            not url
            or not scope.on_site(url)
            or TAXONOMY.search(path := urlsplit(url).path)
            or url.endswith(scope.host + "/")
        ):
            continue
        in_heading = link.block < len(content.blocks) and content.blocks[link.block].tag in ("h2", "h3", "h4")
        weight = FEWEST_LISTED if in_heading and link.text else len(link.text.encode()) >= SHORTEST_TITLE
        folders = path.strip("/").split("/")[:-1]
        if weight or folders:
            group = alike[re.sub(r"\d+", "0", folders[0]) if folders else "", len(folders)]
            group[url] = max(weight, group.get(url, 0))
    return [url for group in alike.values() if sum(group.values()) >= FEWEST_LISTED for url in group]
