import base64
import re

import pytest

from tests.judging.pages import TITLES, as_list, bare, judge, link, paragraphs, post, reason, repo, sentences, stories

URLS = [f"https://source{n}.example/2026/story-{n}" for n in range(5)]


def each(form):
    return "".join(form.format(url=url, title=TITLES[n], blurb=sentences(2, n), n=n + 1) for n, url in enumerate(URLS))


FORMS = {
    "linked headings": stories(),
    "bullets": "<ul>" + each('<li><a href="{url}">{title}</a> — {blurb}</li>') + "</ul>",
    "numbered paragraphs": each('<p>{n}. <a href="{url}">{title}</a>: {blurb}</p>'),
    "bold links over blurbs": each('<p><b><a href="{url}">{title}</a></b></p><p>{blurb}</p>'),
    "headings with a link below": each('<h2>{title}</h2><p>{blurb}</p><p><a href="{url}">Read more</a></p>'),
    "bold titles with a link below": each('<p><b>{title}</b></p><p>{blurb} <a href="{url}">Source</a></p>'),
    "bold leads with a link at the end": each('<p><b>{title}.</b> {blurb} (<a href="{url}">link</a>)</p>'),
    "titles over bare addresses": each('<p>{title}<br><a href="{url}">{url}</a><br>{blurb}</p>'),
    "a labelled source": each('<p><b>{title}</b></p><p>{blurb}</p><p>Read more: <a href="{url}">The paper</a>.</p>'),
    "an e-mail's tables": each('<table><tr><td><a href="{url}">{title}</a></td></tr><tr><td>{blurb}</td></tr></table>'),
}


def entries(document):
    assert reason(document) == "digest"
    return [(entry.number, entry.title.rstrip("."), entry.url) for entry in document.refusal.entries]


EXPECTED = [(n + 1, TITLES[n], url) for n, url in enumerate(URLS)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("title", ["Field Notes Weekly #41", "Lesetipps im März", "科技周刊（第 41 期）"])
def test_a_digest_splits_into_its_stories(form, title):
    document = judge(post(title, paragraphs(1) + FORMS[form]))
    assert entries(document) == EXPECTED
    assert all(sentences(2, n) in entry.blurb for n, entry in enumerate(document.refusal.entries))


@pytest.mark.parametrize("form", ["linked headings", "bullets", "numbered paragraphs", "headings with a link below"])
def test_structure_alone_shows_a_digest(form):
    assert entries(judge(post("Mambo ya leo", FORMS[form]))) == EXPECTED


def test_a_round_up_on_substack_is_a_digest():
    body = bare("Links for March", FORMS["numbered paragraphs"])
    assert entries(judge(body, "https://notes.substack.com/p/march")) == EXPECTED


@pytest.mark.parametrize(
    "promotion",
    [
        f"<h3>{link('https://ads.example/offer', 'Faster builds today (Sponsor)')}</h3>{paragraphs(1)}",
        f"<h2>Together with Acme</h2><p>{link('https://ads.example/offer', 'Try Acme')} "
        f"- {sentences(2)}</p><h2>News</h2>",
        f"<h3>{link('https://ads.example/offer', 'Faster builds today')}</h3><p>{sentences(2)} <i>Sponsored</i></p>",
        f"<h2>Jobs</h2><ul><li>{link('https://jobs.example/1', 'Engineer in Lyon')}</li></ul><h2>News</h2>",
        f"<p>{link('https://mail.example/v/1', 'View in browser')} | "
        f"{link('https://forms.example/a', 'Advertise')}</p>",
    ],
)
def test_promotion_is_no_entry(promotion):
    assert entries(judge(post("Weekly #41", promotion + stories()))) == EXPECTED


def issue_with_standing_repos():
    contents = "".join(f"<li>{link(url, TITLES[n])}</li>" for n, url in enumerate(URLS))
    slugs = ["fieldnotes/a", "fieldnotes/b", "fieldnotes/c", "kim/d", "lee/e", "ola/f"]
    standing = "".join(f"<li>{repo(slug)} - {sentences(1, slug)}</li>" for slug in slugs)
    return bare(
        "The Field Notes Institute",
        f"<p>Issue #389</p><ul>{contents}<li>{repo('fieldnotes/a', 'Open source frameworks')}</li></ul>"
        f"{FORMS['bold links over blurbs']}<h2>{repo('fieldnotes/a', 'Frameworks')}</h2><ul>{standing}</ul>",
    )


def test_contents_and_standing_repos_are_left_out():
    document = judge(issue_with_standing_repos())
    assert entries(document) == EXPECTED
    assert [(each.verdict, each.reason) for each in document.repos] == [("rejected", "link_position")] * 6


def test_a_heading_that_links_the_issue_itself_is_no_story():
    masthead = f"<h2>{link('https://archive.example/41', 'This week in queues')}</h2>"
    assert entries(judge(post("Issue #41", masthead + FORMS["bold links over blurbs"]), "")) == EXPECTED


@pytest.mark.parametrize("base", ["", "http://127.0.0.1:8000", "http://127.0.0.1:9000", "https://one.example"])
@pytest.mark.parametrize("form", ["linked headings", "bullets", "bold links over blurbs"])
def test_an_issue_whose_stories_are_all_on_one_site(base, form):
    body = re.sub(r"https://source\d\.example", base, FORMS[form])
    found = entries(judge(post("Field Notes Weekly #41", paragraphs(1) + body), "http://127.0.0.1:8000/41"))
    assert [url for _, _, url in found] == [f"{base or 'http://127.0.0.1:8000'}/2026/story-{n}" for n in range(5)]


def test_an_archive_of_issues_is_an_index():
    issues = "".join(f"<h2>{link(f'/weekly/{n}', f'Weekly #{n}')}</h2><p>{sentences(2, n)}</p>" for n in range(6))
    assert reason(judge(post("Field Notes Weekly in 2026", issues))) == "index"


def test_a_digest_is_no_list():
    assert reason(as_list(issue_with_standing_repos(), "https://fieldnotes.example/389", "text/html")) == "digest"
    of_repos = post("Tools Weekly #3", stories(urls=[f"https://github.com/o{n}/r{n}" for n in range(8)]))
    assert reason(as_list(of_repos, "https://fieldnotes.example/3", "text/html")) == "digest"


def test_entries_have_kinds_and_no_readers_tokens():
    hidden = base64.urlsafe_b64encode(b"https://source.example/a?ck_subscriber_id=SECRET&utm_source=x").decode()
    urls = {
        f"https://click.convertkit-mail2.com/SECRET/SECRET/{hidden}": ("page", "https://source.example/a"),
        "https://substack.com/redirect/0a-1b?j=SECRET": ("page", "https://substack.com/redirect/0a-1b"),
        "https://arxiv.org/pdf/2601.01234": ("paper", "https://arxiv.org/pdf/2601.01234"),
        "https://huggingface.co/acme/lantern": ("model", "https://huggingface.co/acme/lantern"),
        "https://github.com/acme/lantern": ("repo", "https://github.com/acme/lantern"),
        "https://youtu.be/abc": ("media", "https://youtu.be/abc"),
    }
    document = judge(post("Weekly #41", stories(urls=urls)))
    assert [(entry.kind, entry.url) for entry in document.refusal.entries] == list(urls.values())
    assert "SECRET" not in repr(document)
