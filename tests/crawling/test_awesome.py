import time

import pytest

from tests.support.pages import awesome, page, slugs
from tests.support.server import Reply


@pytest.fixture
def crawl(site, winnow):
    """Runs a spider with the server as GitHub's raw host and, under /api, its API."""

    def run(url, spider="awesome", **given):
        github = {"WINNOW_GITHUB_RAW_URL": site.origin, "WINNOW_GITHUB_API_URL": site.url("/api")}
        return winnow.crawl(spider, url=url, **github | given)

    return run


def changes(result):
    return {record["slug"]: record["change"] for record in result.records}


def test_each_entry_becomes_a_record_with_no_request_of_its_own(site, crawl):
    site["/keeper/boats/HEAD/README.md"] = (
        awesome(slugs(25)) + "\n### Small\n\n" + awesome(slugs(2, 25)).split("\n\n")[-1]
    )
    result = crawl("https://github.com/keeper/boats#readme")
    assert sorted(changes(result)) == sorted(slugs(27))
    last = result.records[-1]
    assert (last["kind"], last["url"], last["name"]) == ("repo", "https://github.com/owner26/tool26", "tool26")
    assert (last["description"], last["section"][-2:]) == ("Keeps track of tool26 for you.", ["Tools", "Small"])
    assert last["via"] == "https://github.com/keeper/boats"
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/keeper/boats/HEAD/README.md"]

    again = crawl("keeper/boats")
    assert "0 new, 0 changed, 27 unchanged" in again.err
    assert site.hits[-1].status == 304


def test_restructured_text_html_and_files_in_a_repo(site, crawl):
    entries = "".join(f"`{slug} <https://github.com/{slug}>`_\n   Does {slug}.\n\n" for slug in slugs(12))
    site["/list.rst"] = Reply(f"Awesome\n=======\n\nTools\n-----\n\n{entries}", type="text/plain")
    items = "".join(f'<li><a href="https://github.com/{slug}">{slug}</a> - Does things.</li>' for slug in slugs(12, 20))
    site["/list.html"] = page("Awesome boats", f"<h1>Awesome boats</h1><h2>Tools</h2><ul>{items}</ul>")
    site["/keeper/boats/main/lists/more.md"] = awesome(slugs(12, 40))
    addresses = {
        0: site.url("/list.rst"),
        20: site.url("/list.html"),
        40: "github.com/keeper/boats/blob/main/lists/more.md",
    }
    for start, address in addresses.items():
        assert list(changes(crawl(address))) == slugs(12, start)


def test_a_repo_in_two_lists_is_one_record_until_both_drop_it(site, winnow, crawl):
    shared = "owner0/tool0"
    site["/a/list/HEAD/README.md"] = awesome(slugs(12))
    site["/b/list/HEAD/README.md"] = awesome([shared.upper(), *slugs(12, 20)], "Others")
    crawl("a/list")
    assert list(changes(crawl("b/list"))) == slugs(12, 20)
    assert crawl("a/list").records == []

    (winnow.data / "state.sqlite").unlink()
    site["/a/list/HEAD/README.md"] = awesome(slugs(10, 2))
    assert changes(crawl("a/list")) == {"owner1/tool1": "removed"}
    site["/b/list/HEAD/README.md"] = awesome(slugs(12, 20), "Others")
    assert changes(crawl("b/list")) == {shared: "removed"}


def test_a_list_that_fails_or_stops_being_a_list_removes_nothing(site, crawl):
    site["/a/list/HEAD/README.md"] = awesome(slugs(12))
    crawl("a/list")
    for reply, code in ((Reply("", 503), 1), (Reply("", 404), 1), ("# Moved\n\nThis list has moved.", 0)):
        site["/a/list/HEAD/README.md"] = reply
        assert crawl("a/list", code=code).records == []


def test_a_readme_enriches_an_entry_once(site, crawl):
    site["/a/list/HEAD/README.md"] = awesome(slugs(12))
    site["/owner0/tool0/HEAD/README.md"] = "# Tool\n\nThe whole story of the tool."
    entry = crawl("a/list").records[0]
    (richer,) = crawl("owner0/tool0", "capture").records
    assert (richer["id"], richer["change"], richer["description"]) == (entry["id"], "changed", entry["description"])
    assert "The whole story" in richer["text"]
    site["/a/list/HEAD/README.md"] = awesome(slugs(13))
    assert changes(crawl("a/list")) == {"owner12/tool12": "new"}
    assert crawl("owner0/tool0", "capture").records == []


def facts(slug, stars=5):
    return {"full_name": slug, "stargazers_count": stars, "license": {"spdx_id": "MIT"}, "archived": False}


def test_enrich_adds_facts_and_follows_renames(site, crawl):
    site["/a/list/HEAD/README.md"] = awesome(slugs(12))
    first = crawl("a/list").records[0]
    for slug in slugs(12):
        site[f"/api/repos/{slug}"] = facts(slug)
    site["/api/repos/owner0/tool0"] = Reply("", 301, headers={"Location": "/api/repositories/7"})
    site["/api/repositories/7"] = facts("new-owner/tool")
    result = crawl("a/list", enrich=1, WINNOW_GITHUB_TOKEN="token-1234")
    (renamed,) = (record for record in result.records if record["id"] == first["id"])
    assert renamed["url"] == "https://github.com/new-owner/tool"
    assert renamed["github"] == {"stars": 5, "license": "MIT", "archived": False, "renamed_from": "owner0/tool0"}
    assert len(result.records) == 12
    assert {hit.headers["Authorization"] for hit in site.asked("/api/")} == {"Bearer token-1234"}
    assert {hit.headers["Authorization"] for hit in site.asked("/a/list")} == {None}

    site["/api/repos/owner1/tool1"] = facts("owner1/tool1", stars=6)
    site["/a/list/HEAD/README.md"] = awesome(slugs(12)) + "\n"
    assert crawl("a/list", enrich=1).records == crawl("a/list").records == []


def test_enrich_waits_for_a_short_rate_limit(site, crawl):
    site["/a/list/HEAD/README.md"] = awesome(slugs(12))
    reset = []

    def limited(hit):
        if len(site.asked("/api/")) == 3:
            reset.append(int(time.time()) + 2)
        if reset and time.time() < reset[0]:
            return Reply({}, 403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset[0]})
        return facts(hit.path.removeprefix("/api/repos/"))

    for slug in slugs(12):
        site[f"/api/repos/{slug}"] = limited
    result = crawl("a/list", enrich=1, RETRY_TIMES=None, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert [record["github"]["stars"] for record in result.records] == [5] * 12
    assert [hit.status for hit in site.hits].count(403) == 1


def test_a_spent_quota_stops_the_asking_but_loses_no_entry(site, crawl):
    site["/a/list/HEAD/README.md"] = awesome(slugs(30))
    spent = Reply({}, 403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3600})
    for slug in slugs(30):
        site[f"/api/repos/{slug}"] = spent
    result = crawl("a/list", enrich=1, RETRY_TIMES=None)
    assert sorted(changes(result)) == sorted(slugs(30))
    assert len(site.asked("/api/")) <= 4
    assert "WINNOW_GITHUB_TOKEN" in result.err
