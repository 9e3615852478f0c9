import pytest

from crawler import stages
from crawler.judging import gates
from crawler.judging.siblings import siblings
from tests.judging.pages import as_list, judge, link, paragraphs, post, reason, repo, sentences, verdicts

ACCEPTED, POSITION = ("accepted", None), ("rejected", "link_position")


def citing(*slugs):
    return "".join(f"<p>{sentences(2, slug)} We used {repo(slug)} for that part. {sentences(1)}</p>" for slug in slugs)


def listing(*slugs):
    return "<ul>" + "".join(f"<li>{repo(slug)} - {sentences(1, slug)}</li>" for slug in slugs) + "</ul>"


def brought(document):
    return [each.slug for each in siblings(document)]


def test_repos_cited_in_prose_are_siblings_while_they_are_few():
    assert brought(judge(post("Queues", citing("kim/alder", "lee/birch") + paragraphs(2)))) == [
        "kim/alder",
        "lee/birch",
    ]
    many = judge(post("Queues", citing("kim/alder", "lee/birch", "ola/cedar") + paragraphs(2)))
    assert (set(verdicts(many).values()), brought(many)) == ({ACCEPTED}, [])


def test_a_refused_page_brings_no_siblings():
    teaser = judge(post("Queues", citing("kim/alder") + "<p>Subscribe to continue reading</p>"))
    assert (reason(teaser), verdicts(teaser), brought(teaser)) == ("paywall", {"kim/alder": ACCEPTED}, [])


@pytest.mark.parametrize("slug", ["partner/sdk", "partner/sdk/blob/main/docs/setup.md"])
def test_an_announcements_incidental_repo_is_only_for_review(slug):
    html = post("Announcing Lantern 2", paragraphs(2) + citing(slug) + paragraphs(1, 1))
    document = judge(html)
    assert (document.refusal, verdicts(document), brought(document)) == (
        None,
        {"partner/sdk": ("review", "incidental")},
        [],
    )
    assert reason(as_list(html, "https://fieldnotes.example/a", "text/html")) == "not_a_list"


def test_the_subject_of_a_post_is_accepted_though_it_is_the_sites_own():
    document = judge(post("Introducing Lantern", citing("fieldnotes/lantern") + paragraphs(2)))
    assert brought(document) == ["fieldnotes/lantern"]


def test_the_sites_own_repo_cited_in_prose_is_for_review():
    document = judge(post("Queues", citing("FieldNotesHQ/lantern") + paragraphs(2)))
    assert verdicts(document) == {"FieldNotesHQ/lantern": ("review", "self_promotion")}


def test_a_dominant_owner_is_the_home_owner():
    document = judge(post("Queues", citing("kim/a", "kim/b", "kim/c", "lee/d") + paragraphs(2)))
    assert [each.reason for each in document.repos] == ["self_promotion"] * 3 + [None]


@pytest.mark.parametrize(
    ("inside", "after"),
    [
        ("", f"<footer><p>Made by us, with {repo('x/y')}.</p></footer>"),
        ("", f"<nav>{repo('x/y', 'GitHub')}</nav>"),
        ("", f"<aside><h2>My projects</h2>{listing('x/y')}</aside>"),
        (f"<p>Powered by {repo('x/y')}</p>", ""),
        (f"<p>{repo('x/y/edit/main/a.md', 'Bearbeiten')}</p>", ""),
        (f"<p>Found a typo? The source of this page is {repo('x/y', 'on GitHub')}.</p>", ""),
        ('<p><a href="https://github.com/x/y"><img src="https://img.shields.io/a" alt="build"></a></p>', ""),
        (f"<p>This post is sponsored by {repo('x/y')}, which makes builds faster.</p>", ""),
    ],
)
def test_boilerplate_is_rejected(inside, after):
    assert verdicts(judge(post("Queues", paragraphs(4) + inside, after=after))) == {"x/y": POSITION}


def test_a_citation_outweighs_the_same_repo_in_the_footer():
    html = post("Queues", citing("kim/Alder") + paragraphs(2), after=f"<footer>{repo('KIM/alder.git')}</footer>")
    assert verdicts(judge(html)) == {"kim/Alder": ACCEPTED}


def test_a_late_block_is_rejected_unless_it_is_a_bibliography():
    def late(heading):
        return set(
            verdicts(judge(post("Queues", f"{paragraphs(8)}<h2>{heading}</h2>{listing('a/b', 'c/d', 'e/f')}"))).values()
        )

    assert late("Projects we like") == {POSITION}
    assert late("References") == {("review", "incidental")}


def test_each_gate_can_be_switched_off(monkeypatch):
    html = post("Queues", citing("fieldnotes/a") + paragraphs(3), after=f"<footer>{repo('x/y')}</footer>")
    everything = stages.STAGES

    def without(gate):
        monkeypatch.setattr(stages, "STAGES", [stage for stage in everything if stage is not gate])
        return [each.reason for each in judge(html).repos]

    assert without(gates.gate_link_position) == ["self_promotion", None]
    assert without(gates.gate_self_promotion) == [None, "link_position"]


def test_references_are_typed_once_each_and_from_the_content_only():
    cited = [
        "https://arxiv.org/abs/2601.01234v2",
        "https://arxiv.org/pdf/2601.01234.pdf",
        "https://huggingface.co/datasets/acme/logs",
        "/files/report.pdf",
        "https://elsewhere.example/page",
    ]
    body = "".join(f"<p>{sentences(3, url)} See {link(url, 'this work')} for more.</p>" for url in cited)
    document = judge(post("Queues", body, after=f"<footer>{link('/terms.pdf', 'Terms')}</footer>"))
    assert [(each.kind, each.id) for each in document.references] == [
        ("paper", "arxiv:2601.01234"),
        ("dataset", "hf:datasets/acme/logs"),
        ("pdf", "pdf:https://fieldnotes.example/files/report.pdf"),
    ]
