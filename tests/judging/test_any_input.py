"""Whatever the markup, judging gives an outcome that the rest of Winnow can use."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from crawler.judging.judgement import ARCHETYPES
from crawler.refusals import HINTS
from tests.judging.pages import judge, link, repo, sentences

TAGS = "a b h1 h2 h3 p br ul li table tr td dl dt dd details summary nav footer form pre noscript article"
HTML = [
    *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")),
    *(repo(f"o{number}/r{number}") for number in range(4)),
    *(link(f"https://s{number}.example/a", text) for number, text in enumerate(("A long story title", "Source", ""))),
    *(link(f"/p{number}", "A long story title") for number in range(3)),
    '<a href="https://github.com/o/r">', '<a href="http://[">', '<input type="password">', repo("o/code", "Code"),
    "Weekly #4", "Sponsors", "Links", "1. ", ":", "\x1f", sentences(2),
]  # fmt: skip
MARKUP = [
    "\n", "\n\n", "# ", "## ", "- ", "  - ", "| ", "|-|-|\n", "**", "`", "[", "]", "<details>", "<summary>",
    "\x00", "\x0b",
    "[a](https://github.com/o/a)", "[Code](https://github.com/p/b)", "https://github.com/q/c", "[x](../y)", "![i](<[>)",
    "Links", "Contents", "---\n", "title: x\n", ".. note:: ", ".. foo::\n", ":ref:`x`", "===\n", "x_ ", sentences(1),
]  # fmt: skip


def check(document):
    assert document.archetype in (*ARCHETYPES, "error")
    assert document.refusal is None or (document.refusal.reason in HINTS and document.refusal.detail)
    assert len({each.slug.lower() for each in document.repos}) == len(document.repos)
    assert all((each.reason in HINTS) == (each.verdict != "accepted") for each in document.repos)
    assert pickle.loads(pickle.dumps(document)) == document


@given(st.lists(st.sampled_from(HTML), max_size=80), st.sampled_from(["", "Links", "Issue 4"]), st.booleans())
def test_any_html(parts, title, as_list):
    check(judge(f"<title>{title}</title>{''.join(parts)}", as_list=as_list))


@given(st.lists(st.sampled_from(MARKUP), max_size=60), st.sampled_from(["markdown", "x-rst", "plain"]))
def test_any_text_as_a_list(parts, subtype):
    headers = {"content-type": f"text/{subtype}"}
    check(judge("".join(parts), "https://github.com/curator/list", headers=headers, as_list=True))
