"""Whatever the markup, the words come out once, in order, and the Markdown shows the same ones."""

import re
from html import escape

from hypothesis import given
from hypothesis import strategies as st

from benchmarks.measures import rendered
from crawler import extract
from crawler.extraction.alignment import coverage
from crawler.extraction.analysis import analyse
from crawler.extraction.assembly import assemble
from crawler.extraction.options import ExtractionOptions
from crawler.extraction.parsing import parse_html

SIGNS = [
    "*",
    "**",
    "_",
    "`",
    "[",
    "]",
    "(",
    ")",
    "<",
    ">",
    "<b>",
    "&",
    "amp;",
    "#",
    "-",
    "+",
    "=",
    "1",
    ".",
    "!",
    "|",
    "~",
    "\\",
    ":",
    '"',
    " ",
    " ",
    "a",
    "b",
]
texts = st.lists(st.sampled_from(SIGNS), max_size=6).map(lambda signs: escape("".join(signs)))
INLINE = ["b", "i", "code", "del", "span", 'a href="/x"']
BLOCKS = ["p", "div", "h2", "blockquote", "li", "ul", "ol", "pre", "td", "tr", "table"]


def elements(tags, inner):
    return st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(tags),
        st.lists(inner, max_size=3),
    )


phrases = st.recursive(texts | st.just("<br>"), lambda inner: elements(INLINE, inner), max_leaves=6)
documents = st.recursive(phrases, lambda inner: elements(BLOCKS + INLINE, inner), max_leaves=12)
SOUP = [
    f"<{end}{tag}>"
    for tag in [*INLINE, *BLOCKS, "html", "body", "nav", "sup", "math", "noscript", "button", "h1", "img src=x"]
    for end in ("", "/")
]


def whole(html):
    tree = parse_html(f"<body>{html}", ExtractionOptions())
    content = analyse(tree, "https://example.org/", ExtractionOptions(), [tree])
    return tree, *assemble(content, list(range(len(content.blocks))))


def squeezed(texts):
    return "".join("".join(texts).split())


@given(st.lists(documents, max_size=3).map("".join))
def test_text_and_markdown_hold_exactly_the_pages_text(html):
    tree, text, markdown = whole(html)
    assert squeezed(text) == squeezed(tree.itertext())
    assert squeezed(rendered(markdown).itertext()) == squeezed(text)


@given(
    st.lists(st.sampled_from([*SOUP, "word ", "<", "<!--", "-->", "\0", "&#0;", "\ud800"]), max_size=40).map("".join)
)
def test_broken_markup_never_fails_or_leaks_marks(html):
    found = extract(html, "https://example.org/")
    assert not re.search(r"[\x00-\x08]", found.text + found.markdown)


@given(st.lists(st.tuples(st.integers(1, 6), st.booleans()), max_size=12))
def test_alignment_recovers_a_choice_of_blocks(shapes):
    blocks = [" ".join(f"w{block}x{word}" for word in range(size)) for block, (size, _) in enumerate(shapes)]
    reference = "\n".join(text for text, (_, kept) in zip(blocks, shapes, strict=True) if kept)
    assert coverage(blocks, reference) == [float(kept) for _, kept in shapes]
