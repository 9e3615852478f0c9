import random

import pytest

from crawler.judging.options import JudgingOptions
from crawler.options import Options
from tests.judging.pages import as_list, awesome, bare, judge, page, reason, repo, sentences, verdicts

TOOLS = [
    ("Alder", "kim/alder", "Parses logs."),
    ("Birch", "lee/bch", "Draws graphs."),
    ("Cedar", "ola/cdr", "Sorts mail."),
]


def each(form):
    return "".join(
        form.format(name=name, url=f"https://github.com/{slug}", about=about, slug=slug) for name, slug, about in TOOLS
    )


def entries(document):
    assert document.refusal is None
    return [(r.name, r.slug, r.description, r.section) for r in document.repos if r.verdict == "accepted"]


EXPECTED = [(*tool, ["Tools", "Small"]) for tool in TOOLS]
HEAD = "# Things\n\n## Tools\n\n### Small\n\n"
FORMS = {
    "bullets": each("- [{name}]({url}) - {about}\n"),
    "numbered and bold": each("1. **[{name}]({url})**: {about}\n"),
    "emoji and stars": each("* :fire: [{name}]({url}) ⭐ 1.2k — {about}\n"),
    "a badge after the name": each("- [{name}]({url}) [![s](https://img.shields.io/s)]({url}/stargazers) {about}\n"),
    "a site, then its code": each("- [{name}](https://site.example/) - {about} ([Source Code]({url}))\n"),
    "a site, then a badge": each("- [{name}](https://site.example/) [![s](https://img.shields.io/s)]({url}) {about}\n"),
    "a plain name, then a link": each("- {name} - {about} [[GitHub]]({url})\n"),
    "a bare address": each("- {name}: {about} {url}\n"),
    "a description on a nested bullet": each("- [{name}]({url})\n  - {about}\n"),
    "a link on a nested bullet": each("- **{name}** - {about}\n  - [Code]({url})\n"),
    "reference links": each("- [{name}][{slug}] - {about}\n") + "\n" + each("[{slug}]: {url}\n"),
    "a table": "| Name | Licence | About |\n|-|-|-|\n" + each("| [{name}]({url}) | MIT | {about} |\n"),
    "a table with a link column": "| # | Tool | What | Code |\n|-|-|-|-|\n"
    + each("| 1 | {name} | {about} | [link]({url}) |\n"),
    "an HTML table": "<table>" + each('<tr><td><a href="{url}">{name}</a></td><td>{about}</td></tr>') + "</table>",
    "linked headings": each("#### [{name}]({url})\n\n{about}\n\n"),
    "headings with a link below": each("#### {name}\n\n{about}\n\n[GitHub]({url})\n\n"),
    "headings with fields": each(
        "#### [{name}](https://site.example/)\n{about}\n<details>\n\n##### Category\nTools\n\n##### Links\n"
        "- [Web](https://site.example/)\n- [GitHub]({url})\n</details>\n\n"
    ),
    "a details block each": each('<details><summary><a href="{url}">{name}</a></summary>\n\n{about}\n\n</details>\n\n'),
    "a summary with figures each": each(
        '<details><summary><b><a href="{url}">{name}</a></b> (🥇9 · ⭐ 2K) - {about}</summary>\n\n'
        "- [GitHub]({url}) (📥 40):\n\n\t```\n\tgit clone {url}\n\t```\n</details>\n\n"
    ),
    "a folded list": "<details><summary>Click to expand</summary>\n\n"
    + each("- [{name}]({url}) - {about}\n")
    + "\n</details>",
    "paragraphs": each("[{name}]({url}) - {about}\n\n"),
    "paragraphs under their links": each("**[{name}]({url})**\n\n{about}\n\n"),
    "lines of one paragraph": each("[{name}]({url}) - {about}  \n"),
    "definitions": "<dl>" + each('<dt><a href="{url}">{name}</a></dt><dd>{about}</dd>') + "</dl>",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_entry_has_its_own_name_and_description(form):
    assert entries(as_list(HEAD + FORMS[form])) == EXPECTED


@pytest.mark.parametrize(
    "form",
    [
        "**{name}: A Study**\n\n- Paper: https://arxiv.org/abs/2601.01234\n- Code: {url}\n\n",
        "{name}: A Study\n\n[[paper]](https://arxiv.org/abs/2601.01234) [[code]]({url})\n\n",
        "- **{name}: A Study** [[paper]](https://arxiv.org/abs/2601.01234) [[PyTorch]]({url})\n",
        "- [{name}: A Study](https://arxiv.org/abs/2601.01234) [[code]]({url})\n",
        "**{name}: A Study**<br>Kim and Lee<br>[Paper](https://arxiv.org/abs/2601.01234) | [Code]({url})\n\n",
    ],
)
def test_a_papers_code_is_named_by_the_paper(form):
    found = entries(as_list(HEAD + each(form)))
    assert [entry[:2] for entry in found] == [(f"{name}: A Study", slug) for name, slug, _ in TOOLS]


def test_restructured_text():
    text = (
        "Things\n======\n\nTools\n-----\n\nSmall\n~~~~~\n\n"
        + each("{name}_\n   {about}\n\n")
        + each(".. _{name}: {url}\n")
    )
    assert entries(as_list(text, media_type="text/x-rst")) == EXPECTED


def test_an_html_page_and_githubs_own():
    listed = (
        "<h1>Things</h1><h2>Tools</h2><h3>Small</h3><ul>"
        + each('<li><a href="{url}">{name}</a> - {about}</li>')
        + "</ul>"
    )
    theme = f'<div class="footer"><ul><li>{repo("someone/theme")}</li></ul></div>'
    assert entries(as_list(page("Things", listed, after=theme), "https://things.example/", "text/html")) == EXPECTED
    chrome = f"<ul><li>{repo('github/docs')}</li></ul><p>{sentences(30)}</p>"
    rendered = bare("GitHub", f'{chrome}<article class="markdown-body">{listed}</article>')
    assert entries(as_list(rendered, media_type="text/html")) == EXPECTED


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("---\ntitle: Things\n---\n" + text).encode(),
    ],
)
def test_however_it_was_saved(save):
    assert entries(as_list(save(HEAD + FORMS["bullets"]))) == EXPECTED


def test_what_surrounds_the_entries_is_not_taken():
    text = (
        "# Things [![Awesome](https://awesome.re/badge.svg)](https://github.com/sindresorhus/awesome)\n\n"
        "[other-list](https://github.com/x/inspiration) inspired this.\n\n"
        "## Sponsors\n\n- [Acme](https://github.com/acme/paid) - Buy it.\n\n## Tools\n\n### Small\n\n"
        + each("- [{name}]({url}) - {about}\n")
        + "- [Dogwood](https://dogwood.example/) - Bindings for [libfoo](https://github.com/x/libfoo).\n"
        "- [Elm](https://github.com/x/advert) - Fast. (Sponsored)\n\n"
        "## Contributing\n\nOpen [an issue](https://github.com/curator/the-list/issues). "
        "See [rules](CONTRIBUTING.md).\n\n"
        "## Acknowledgements\n\n- [Generator](https://github.com/x/generator)\n"
    )
    document = as_list(text)
    assert entries(document) == EXPECTED
    assert verdicts(document)["x/libfoo"] == ("review", "incidental")
    assert verdicts(document)["acme/paid"] == ("rejected", "link_position")
    assert all(each.reason and each.detail for each in document.repos if each.verdict != "accepted")


def test_categories_under_a_careless_sponsors_heading_are_entries():
    text = "# Things\n\n## Sponsors\n\n### Gold\n\n- [Acme](https://github.com/acme/paid)\n\n### Small\n\n"
    assert [entry[:3] for entry in entries(as_list(text + FORMS["bullets"]))] == TOOLS


def test_a_repo_listed_twice_is_one_entry_and_the_curators_own_is_an_entry():
    more = "- [Again](https://github.com/KIM/Alder.git)\n- [Mine](https://github.com/curator/mine) - Also good.\n"
    assert [entry[1] for entry in entries(as_list(HEAD + FORMS["bullets"] + more))][2:] == ["ola/cdr", "curator/mine"]


def test_one_owners_list_is_refused_with_a_hint_that_works():
    refusal = as_list(awesome(8, "solo")).refusal
    assert (refusal.reason, refusal.detail.split(",")[0]) == ("owner_diversity", "8 repos from 1 owner(s)")
    assert "WINNOW_MIN_OWNERS=1 -s WINNOW_MIN_OWNER_RATIO=0.12" in refusal.hint
    lowered = Options(judging=JudgingOptions(min_owners=1, min_owner_ratio=0.12))
    assert len(entries(as_list(awesome(8, "solo"), options=lowered))) == 8


@pytest.mark.parametrize(("owners", "expected"), [(19, "owner_diversity"), (20, None)])
def test_the_ratio_is_waived_from_twenty_owners(owners, expected):
    text = "".join(f"- [t{n}](https://github.com/o{n % owners}/t{n}) - A tool.\n" for n in range(60))
    assert reason(as_list(text)) == expected


INSTALL = "## Installation\n\n```\npip install lantern\n```\n\n"


@pytest.mark.parametrize(
    "readme",
    [
        f"# Lantern\n\n{sentences(12)}\n\n## Related projects\n\n{FORMS['bullets']}",
        f"# Lantern\n\nA lamp.\n\n{INSTALL}## Related\n\n{FORMS['bullets']}",
        f"# Lantern\n\n{sentences(6)}\n\n{INSTALL}## Integrations\n\n" + awesome(150).partition("Parsers")[2],
        f"# Lantern\n\nAn awesome lamp.\n\n## Built with\n\n{FORMS['bullets']}",
        f"# Awesome Lantern\n\n{sentences(3)}\n\n{INSTALL}## Alternatives\n\n{FORMS['bullets']}",
    ],
    ids=["related", "short", "many integrations", "built with", "named awesome"],
)
def test_a_projects_readme_is_not_a_list(readme):
    document = as_list(readme, "https://github.com/acme/lantern")
    assert reason(document) == "not_a_list"
    assert "accepted" not in {each.verdict for each in document.repos}


def test_capture_keeps_a_list_as_one_page():
    document = judge(awesome(), "https://github.com/curator/the-list", headers={"content-type": "text/markdown"})
    assert (document.archetype, document.refusal) == ("list", None)


@pytest.mark.parametrize("seed", range(20))
def test_any_mix_of_forms_loses_no_entry(seed):
    chosen = random.Random(seed).sample(sorted(FORMS), 5)
    parts = [
        FORMS[form].replace("kim/", f"k{n}/").replace("lee/", f"l{n}/").replace("ola/", f"o{n}/")
        for n, form in enumerate(chosen)
    ]
    found = entries(as_list("# Things\n\n" + "".join(f"## Part {n}\n\n{part}\n\n" for n, part in enumerate(parts))))
    assert [(name, about, section) for name, _, about, section in found] == [
        (name, about, [f"Part {n}"]) for n in range(5) for name, _, about in TOOLS
    ]
