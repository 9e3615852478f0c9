"""Judging as users meet it: real crawls of a loopback server."""

import re

import pytest

from crawler.judging.judgement import CONTENT_ARCHETYPES
from tests.judging.pages import ARCHETYPES, TITLES, link, locked_pdf, paragraphs, pdf, post, repo, sentences, stories
from tests.support.server import Reply


def test_a_dry_run_puts_every_archetype_in_its_bucket(site, winnow):
    for path, html in ARCHETYPES.values():
        site[path] = html
    result = winnow.capture(*(site.url(path) for path, _ in ARCHETYPES.values()), dry_run=1)
    shown = {
        url: (outcome, name) for outcome, name, url in re.findall(r"^(\w+) (\w+) (http\S+?)(?:: |$)", result.out, re.M)
    }
    assert shown == {
        site.url(path): ("new" if archetype in CONTENT_ARCHETYPES else "refused", archetype)
        for archetype, (path, _) in ARCHETYPES.items()
    }
    assert not winnow.lines() + winnow.lines("refused")


@pytest.fixture
def issue(site, serve):
    """A digest on one host, and its three stories on three others."""
    sources = [serve(f"127.0.0.{number}") for number in (2, 3, 4)]
    for number, source in enumerate(sources):
        source["/story"] = post(TITLES[number], paragraphs(4, number))
    urls = [source.url("/story") for source in sources]
    site["/41"] = post("Field Notes Weekly #41", stories(urls=urls))
    return site.url("/41"), urls, sources


def test_a_digest_lists_its_entries_and_captures_none_unasked(issue, winnow):
    url, urls, sources = issue
    result = winnow.crawl("capture", url=url)
    (refusal,) = result.refusals
    assert (refusal["reason"], result.records) == ("digest", [])
    assert [(entry["number"], entry["title"], entry["url"]) for entry in refusal["entries"]] == [
        (number + 1, TITLES[number], each) for number, each in enumerate(urls)
    ]
    assert not any(source.hits for source in sources)


@pytest.mark.parametrize(("pick", "chosen"), [("1,3", [0, 2]), ("all", [0, 1, 2])])
def test_pick_captures_the_chosen_entries(issue, winnow, pick, chosen):
    url, urls, _ = issue
    result = winnow.crawl("capture", url=url, pick=pick, WINNOW_PRIVATE_HOSTS="127.0.0.2,127.0.0.3,127.0.0.4")
    assert result.urls == [urls[number] for number in chosen]
    assert {record["via"] for record in result.records} == {url}


def paper(title, extra=""):
    lines = [(18, title), *((10, sentences(1, f"{title}{number}")) for number in range(8)), (10, extra)]
    return Reply(pdf(lines, title=title, author="Kim Lee"), type="application/pdf")


def test_follow_takes_the_named_kinds_one_hop(site, winnow):
    cited = f"{link('/report.pdf', 'our report')} and {link('/doi/10.1234/queues', 'a paper')}"
    site["/post"] = post(
        "Queues", f"{paragraphs(2)}<p>{sentences(2)} See {cited} for the figures.</p>{paragraphs(1, 1)}"
    )
    site["/report.pdf"] = paper("The Report", f"More is in {site.url('/second.pdf')} for the curious.")
    site["/doi/10.1234/queues"] = post("A Paper", paragraphs(3, 9))

    (record,) = winnow.crawl("capture", url=site.url("/post")).records
    assert [each["kind"] for each in record["references"]] == ["pdf", "paper"]
    assert not site.asked("/report")

    followed = winnow.crawl("capture", url=site.url("/post"), follow="pdf", force=1)
    assert {record["url"]: record["via"] for record in followed.records} == {
        site.url("/post"): None,
        site.url("/report.pdf"): site.url("/post"),
    }
    assert not site.asked("/second") + site.asked("/doi")


def test_two_addresses_of_one_paper_give_one_record(site, winnow):
    site["/doi/abs/10.1234/queues"] = post("Queues at Night", paragraphs(2))
    site["/doi/pdf/10.1234/queues"] = paper("Queues at Night")
    winnow.capture(site.url("/doi/abs/10.1234/queues"), site.url("/doi/pdf/10.1234/queues"))
    assert len({record["id"] for record in winnow.lines()}) == 1
    assert {record["kind"] for record in winnow.lines()} == {"paper"}


def test_a_post_brings_its_repo_and_an_announcement_does_not(site, winnow):
    def citing(title, slug):
        mention = f"<p>{sentences(2, slug)} It runs on {repo(slug)} these days.</p>"
        return post(title, mention + paragraphs(3, slug), after=f"<footer>{repo('someone/theme')}</footer>")

    site["/post"], site["/news"] = citing("Queues", "kim/alder"), citing("Announcing Lantern 2", "partner/sdk")
    result = winnow.capture(site.url("/post"), site.url("/news"))
    assert result.urls == [site.url("/news"), site.url("/post"), "https://github.com/kim/alder"]
    (sibling,) = [record for record in result.records if record["kind"] == "repo"]
    assert (sibling["slug"], sibling["via"]) == ("kim/alder", site.url("/post"))
    assert winnow.crawl("awesome", url=site.url("/news"), code=None).reasons == {site.url("/news"): "not_a_list"}


def test_pdfs(site, winnow):
    site["/a.pdf"] = paper("Queues at Night")
    site["/scan.pdf"] = Reply(pdf([], []), type="application/pdf")
    site["/download"] = Reply(locked_pdf(), type="application/octet-stream")
    result = winnow.capture(*map(site.url, ("/a.pdf", "/scan.pdf", "/download")))
    (record,) = result.records
    assert (record["title"], record["authors"]) == ("Queues at Night", ["Kim Lee"])
    assert sentences(1, "Queues at Night3") in record["text"]
    assert result.reasons == {site.url("/scan.pdf"): "scanned_pdf", site.url("/download"): "encrypted_pdf"}
