from itertools import pairwise

import pytest

from crawler.addresses.substack import SubstackAddress, parse_substack
from crawler.crawl_options import CrawlOptions
from tests.support.pages import article
from tests.support.server import Reply, redirect
from tests.support.substack import Substack


def test_every_free_post_once_and_then_only_the_new_one(site, winnow):
    substack = Substack(site, 80)
    first = winnow.crawl("substack", url=site.url("/archive?sort=top"))
    assert first.urls == sorted(substack.urls())
    assert first.reasons == dict.fromkeys(substack.urls("only_paid"), "paywall")
    assert {(record["via"], *record["authors"]) for record in first.records} == {(site.url("/"), "Harbour Desk")}

    newest = substack.publish()
    site.hits.clear()
    assert winnow.crawl("substack", url=site.url("/archive?sort=top")).urls == [newest]
    assert [site.url(hit.path) for hit in site.asked("/p/")] == [newest]


def test_an_edited_post_changes_a_deleted_one_is_removed_and_a_walled_one_stays(site, winnow):
    substack = Substack(site, 5)
    winnow.crawl("substack", url=site.url())
    substack.rows[0]["wordcount"] += 30
    site["/p/letter-5"] = article("edited")
    substack.rows[1]["audience"] = "only_paid"
    del substack.rows[2], site["/p/letter-3"]
    changes = winnow.crawl("substack", url=site.url()).changes
    assert changes == {site.url("/p/letter-5"): "changed", site.url("/p/letter-3"): "removed"}


@pytest.mark.parametrize(
    ("path", "arguments", "numbers"),
    [
        ("/", {"limit": 3}, [41, 39, 38]),
        ("/", {"since": "2025-02-08"}, [41, 39, 38]),
        ("/", {"pick": "1,29-30"}, [41, 13, 12]),
        ("/s/essays", {"limit": 8}, [36, 32, 28, 24, 16, 12, 8, 4]),
        ("/p/letter-7/comments?r=abc&utm_source=share", {}, [7]),
    ],
)
def test_choosing_posts(site, winnow, path, arguments, numbers):
    Substack(site, 41)
    result = winnow.crawl("substack", url=site.url(path), **arguments)
    assert result.urls == sorted(site.url(f"/p/letter-{number}") for number in numbers)


def test_the_feed_stands_in_for_a_blocked_api(site, winnow):
    substack = Substack(site, 30)
    site["/api/v1/archive"] = Reply("Forbidden", 403)
    result = winnow.crawl("substack", url=site.url())
    assert result.urls == sorted(substack.urls()[:18])
    assert result.reason_counts == {"paywall": 2}
    assert "the feed lists only 20 posts" in result.err


def test_an_archive_that_breaks_off_fails_the_run_and_removes_nothing(site, winnow):
    substack = Substack(site, 40)
    site["/api/v1/archive"] = lambda hit: substack.archive(hit) if hit.query["offset"] == "0" else Reply("", 500)
    result = winnow.crawl("substack", url=site.url(), code=1)
    assert set(result.changes.values()) == {"new"}
    assert "answered 500" in result.err


def test_a_mirror_and_a_subdomain_lead_to_the_publication(site, serve, winnow):
    substack = Substack(site, 4)
    subdomain = serve()
    subdomain.fallback = lambda hit: redirect(site.url(hit.target))
    mirrors = {"127.0.0.9": subdomain.origin}
    result = winnow.crawl("substack", url="http://127.0.0.9/email/1234", WINNOW_SUBSTACK_MIRRORS=mirrors)
    assert result.urls == sorted(substack.urls())
    assert not subdomain.asked("/p/")


def test_a_link_by_id_is_resolved(site, serve, winnow):
    Substack(site, 3)
    reader = serve()
    reader["/api/v1/posts/by-id/2"] = {"post": {"canonical_url": site.url("/p/letter-2")}}
    result = winnow.crawl("substack", url=reader.url("/home/post/p-2"), WINNOW_SUBSTACK_URL=reader.origin)
    assert result.urls == [site.url("/p/letter-2")]


def test_capture_expands_a_custom_domain_by_its_reply(site, winnow):
    substack = Substack(site, 4)
    for _ in range(2):
        newest = substack.publish()
        assert newest in winnow.crawl("capture", url=site.url()).urls
    assert sorted(record["url"] for record in winnow.lines()) == sorted(substack.urls())


def test_another_kind_of_site_is_named_as_such(site, winnow):
    site["/"] = article("home")
    assert winnow.crawl("substack", url=site.url(), code=1).reason_counts == {"not_a_substack": 1}


def test_requests_are_spaced_by_default(site, winnow):
    Substack(site, 2)
    winnow.crawl("substack", url=site.url(), DOWNLOAD_DELAY=None, WINNOW_SUBSTACK_DELAY=0.6)
    assert min(later.time - earlier.time for earlier, later in pairwise(site.hits[1:])) >= 0.55


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://open.substack.com/pub/Boats/p/one?r=1", ("post", "https://boats.substack.com", "one")),
        ("https://substack.com/@keeper/p-12", ("post_id", "https://substack.com", "12")),
        ("https://substack.com/app-link/post?publication_id=1&post_id=12", ("post_id", "https://substack.com", "12")),
        ("https://boats.example/i/12/a-heading", ("post_id", "https://substack.com", "12")),
        ("https://substack.com/@keeper", ("profile", "https://substack.com", "keeper")),
        ("https://boats.substack.com/s/essays/archive", ("publication", "https://boats.substack.com", "essays")),
        ("https://www.alphasignal.ai/", ("publication", "https://alphasignalai.substack.com", "")),
    ],
)
def test_address_forms(url, expected):
    assert parse_substack(url, CrawlOptions()) == SubstackAddress(*expected)
