"""Markdown, reStructuredText and plain text as HTML."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from crawler.addresses.github import repo_root
from crawler.extraction.parsing import Element
from crawler.refusals import Refused

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_MARKDOWN_NESTING = 100

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ *[:=])(.{0,20000}?)\n\1[ \t]*(?:\n|\Z)", re.DOTALL)
_FRONT_MATTER_FIELD = re.compile(r"^(title|author|date) *[:=] *[\"']?([^\n\[{>|].*?)[\"']? *$", re.MULTILINE)
_BARE_ADDRESS = re.compile(r"https?://[A-Za-z0-9][!#-;=?-\[\]_a-z~]*")
_RST_DIRECTIVE = re.compile(r"^( *)\.\. ([\w:-]+):: *(.*)\n(?: +:[\w-]+:(?: .*)?\n)*", re.MULTILINE)
_RST_ROLE = re.compile(r"(?<![\w`]):([\w:-]{1,30}):`([^`\n]{1,200})`")
_LITERAL_TAGS = ("a", "code", "pre", "script", "style", "title", "textarea")
_RST_SETTINGS = {
    # A document from the web must not read local files, fetch addresses or bring its own markup.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "doctitle_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "line_length_limit": 10_000_000,
}


def html_page(body: str, title: str = "", author: str = "", date: str = "") -> str:
    """A whole page, with the metadata where extraction looks for it."""
    head = f"<title>{escape(title)}</title>" if title else ""
    for name, value in (("citation_title", title), ("author", author), ("date", date)):
        if value:
            head += f'<meta name="{name}" content="{escape(value)}">'
    return f"<html><head>{head}</head><body>{body}</body></html>"


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_NESTING}).enable(["table", "strikethrough"])


def markdown_to_html(text: str) -> str:
    text, fields = _unix_lines(text), {}
    if front_matter := _FRONT_MATTER.match(text):
        text, fields = text[front_matter.end() :], dict(_FRONT_MATTER_FIELD.findall(front_matter[2]))
    return html_page(_markdown_parser().render(text), **fields)


def _without_sphinx(text: str) -> str:
    """Rewrite what only Sphinx knows: docutils would drop such a directive with all its text."""
    from docutils.parsers.rst.languages import en

    def directive(match: re.Match[str]) -> str:
        indent, name, argument = match.groups()
        if name in ("code", "code-block", "sourcecode"):
            return f"{indent}.. code:: {argument}\n"
        return match[0] if name.lower() in en.directives else f"{indent}.. container::\n\n{indent}   {argument}\n"

    def role(match: re.Match[str]) -> str:
        return match[0] if match[1] in en.roles else f"``{match[2].partition(' <')[0].lstrip('~')}``"

    return _RST_ROLE.sub(role, _RST_DIRECTIVE.sub(directive, text))


def rst_to_html(text: str) -> str:
    from docutils.core import publish_parts

    try:
        parts = publish_parts(_without_sphinx(_unix_lines(text)), writer="html5", settings_overrides=_RST_SETTINGS)
    except Exception as error:  # docutils has no error class of its own for bad input
        raise Refused("unreadable", f"The reStructuredText could not be parsed: {type(error).__name__}.") from error
    return html_page(parts["docinfo"] + parts["body"])


def plain_to_html(text: str) -> str:
    paragraphs = filter(str.strip, re.split(r"\n[^\S\n]*\n", _unix_lines(text)))
    return html_page("".join("<p>" + escape(each.strip()).replace("\n", "<br>") + "</p>" for each in paragraphs))


def _without_closing_punctuation(address: str) -> str:
    address = address.rstrip(".,;:!?'*_")
    for opening, closing in ("()", "[]"):
        if address.endswith(closing) and address.count(closing) > address.count(opening):
            address = address[:-1].rstrip(".,;:!?")
    return address


def _split_at_addresses(text: str, parent: Element) -> tuple[str, list[Element]]:
    """The text before the first address, and an anchor for each address with the text after it as its tail."""
    spans = [(match.start(), _without_closing_punctuation(match[0])) for match in _BARE_ADDRESS.finditer(text)]
    starts = [start for start, _ in spans] + [len(text)]
    anchors = []
    for (start, address), end in zip(spans, starts[1:], strict=True):
        anchor = parent.makeelement("a", {"href": address})
        anchor.text, anchor.tail = address, text[start + len(address) : end]
        anchors.append(anchor)
    return text[: starts[0]], anchors


def link_bare_addresses(tree: Element) -> None:
    """Make links of addresses in running text, as GitHub does. Lists of papers give their code this way."""
    literal = {inner for element in tree.iter(*_LITERAL_TAGS) for inner in element.iter()}
    for element in list(tree.iter()):
        parent = element.getparent()
        try:
            if element.tail and "://" in element.tail and parent is not None and parent not in literal:
                element.tail, anchors = _split_at_addresses(element.tail, parent)
                for anchor in reversed(anchors):
                    element.addnext(anchor)
            if isinstance(element.tag, str) and element.text and "://" in element.text and element not in literal:
                element.text, anchors = _split_at_addresses(element.text, element)
                element[:0] = anchors
        except ValueError:  # lxml parses control characters but will not store them; the text stays unlinked
            continue


def resolve_in_repo(tree: Element, url: str) -> None:
    """A README shown at its repo's front page links to files of that repo, not to siblings of the page."""
    slug = repo_root(url)
    if slug is None:
        return
    for tag, attribute, view in (("a", "href", "blob"), ("img", "src", "raw")):
        for element in tree.iter(tag):
            target = element.get(attribute, "")
            if target and target.isprintable() and ":" not in target and not target.startswith(("#", "//")):
                element.set(attribute, urljoin(f"https://github.com/{slug}/{view}/HEAD/", target.lstrip("/")))
