"""Each spider gives a fleet what it gives a single process."""

import pytest

from tests.fleet.crew import finish, held, latest
from tests.support.pages import article, awesome, index, page, paragraphs, rss, section, sitemap, slugs
from tests.support.runner import wait_for
from tests.support.server import Reply, redirect
from tests.support.substack import Substack


def changes(records):
    assert len({record["id"] for record in records}) == len(records)
    return {record["url"]: record["change"] for record in records}


def test_a_site_and_its_rerun(site, fleet, winnow):
    paths = section(site, 30)
    site["/blog/post-3"] = article(3, extra='<p>Read <a href="/blog/moved">the sequel</a> next.</p>')
    site["/blog/moved"], site["/blog/sequel"] = redirect("/blog/sequel"), article("sequel")
    site["/blog/unlinked"] = article("unlinked")
    site["/sitemap.xml"] = Reply(sitemap({site.url("/blog/unlinked"): "2024-01-01"}), type="application/xml")
    url = site.url("/blog/")
    assert len(changes(fleet.crawl(site, "site", url=url))) == 32
    assert len(site.asked("/blog/post")) == 30
    assert all(machine.lines() for machine in fleet.machines[:2])
    assert not fleet.redis.client.keys("winnow:crawl:*")
    winnow.crawl("site", url=url)
    assert fleet.latest() == latest(winnow)

    site["/blog/"] = index([*paths, "/blog/late"])
    site["/blog/late"], site[paths[0]] = article("late"), article("rewritten")
    del site[paths[1]]
    site.hits.clear()
    assert changes(fleet.crawl(site, "site", url=url)) == {
        site.url("/blog/late"): "new",
        site.url(paths[0]): "changed",
        site.url(paths[1]): "removed",
    }
    assert {hit.status for hit in site.asked("/blog/post-2")} == {304}
    assert not site.asked("/blog/unlinked")
    winnow.crawl("site", url=url)
    assert fleet.latest() == latest(winnow)


@pytest.mark.parametrize("argument", [{"limit": 7}, {"depth": 2}])
def test_limit_and_depth_hold_for_the_fleet(site, fleet, winnow, argument):
    for path in section(site, 10):
        for here, following in ((path, f"{path}-more"), (f"{path}-more", f"{path}-most"), (f"{path}-most", path)):
            site[here] = article(here, extra=f'<p>Read <a href="{following}">the sequel</a> next.</p>')
    del site["/blog/post-2"]
    records = fleet.crawl(site, "site", url=site.url("/blog/"), **argument)
    assert len(records) == argument.get("limit", 18)
    assert changes(records) == winnow.crawl("site", url=site.url("/blog/"), **argument).changes


def test_a_copy_is_refused_on_another_machine_and_replaces_a_removed_original(site, fleet):
    texts = paragraphs("original")
    site["/original"] = article("story", texts=texts)
    site["/copy"] = article("story", texts=[texts[0].replace("and then", "and later", 1), *texts[1:]])
    first, second, third = fleet.machines
    (original,) = first.crawl("capture", url=site.url("/original")).records
    (refusal,) = second.crawl("capture", url=site.url("/copy")).refusals
    assert refusal["duplicate_of"] == original["id"]
    del site["/original"]
    after = third.crawl("capture", url=site.url("/original"))
    assert after.changes == {site.url("/original"): "removed", site.url("/copy"): "new"}


def test_copies_that_workers_read_at_once_give_one_record(site, fleet, tmp_path):
    paths = [f"/story-{story}/copy-{copy}" for story in range(12) for copy in range(3)]
    for path in paths:
        site[path] = article(path.split("/")[1])
    (tmp_path / "urls.txt").write_text("\n".join(map(site.url, paths)))
    records = fleet.crawl(site, "capture", 3, urls=tmp_path / "urls.txt")
    assert len(records) == len({record["title"] for record in records}) == 12
    assert [refusal["reason"] for refusal in fleet.lines("refused")] == ["duplicate"] * 24


def test_a_repo_is_removed_when_no_machines_list_has_it(site, fleet):
    def crawl(machine, name, entries):
        site[name] = Reply(awesome(entries), type="text/markdown")
        return fleet.machines[machine].crawl("awesome", url=site.url(name)).changes

    assert len(crawl(0, "/one.md", slugs(12))) == 12
    assert len(crawl(1, "/two.md", slugs(12, start=11))) == 11
    assert crawl(2, "/one.md", slugs(10)) == {"https://github.com/owner10/tool10": "removed"}
    sources = {record["slug"]: record["sources"] for record in fleet.exported()}
    assert (len(sources), sources["owner11/tool11"]) == (22, [site.url("/two.md")])
    assert crawl(2, "/two.md", slugs(11, start=12)) == {"https://github.com/owner11/tool11": "removed"}


def test_a_substack_with_a_new_a_deleted_and_a_newly_paid_post(site, fleet):
    publication = Substack(site, 30)
    assert sorted(changes(fleet.crawl(site, "substack", url=site.url()))) == sorted(publication.urls())
    added, deleted = publication.publish(), publication.rows.pop()
    del site[f"/p/{deleted['slug']}"]
    publication.rows[2]["audience"] = "only_paid"
    expected = {added: "new", deleted["canonical_url"]: "removed"}
    site.hits.clear()
    assert changes(fleet.crawl(site, "substack", url=site.url())) == expected
    assert len(site.asked("/p/")) == 2


def test_subscriptions(site, fleet, winnow, tmp_path):
    Substack(site, 6)
    section(site, 6)
    site["/news/one"] = article("news")
    site["/news.xml"] = Reply(rss([site.url("/news/one")]), type="application/xml")
    site["/harbour/awesome/HEAD/README.md"] = awesome(slugs(12))
    sources = {
        "substack": site.url(),
        "site": site.url("/blog/"),
        "feed": site.url("/news.xml"),
        "awesome": "https://github.com/harbour/awesome",
    }
    file = tmp_path / "sources.toml"
    file.write_text("".join(f'[[{kind}]]\nurl = "{url}"\n' for kind, url in sources.items()))
    given = {"file": file, "WINNOW_GITHUB_RAW_URL": site.origin}
    assert len(changes(fleet.crawl(site, "subscriptions", **given))) == 25
    winnow.crawl("subscriptions", **given)
    assert fleet.latest() == latest(winnow)
    assert fleet.crawl(site, "subscriptions", **given) == []


def test_a_retry_keeps_its_lease_and_an_endless_series_ends(site, fleet):
    paths = section(site, 4)
    site[paths[0]] = lambda hit: article("flaky") if len(site.asked(paths[0])) > 1 else Reply("", 503)
    site["/blog/"] = index(paths, '<a href="/blog/calendar?month=1">Calendar</a>')
    site["/blog/calendar"] = lambda hit: page("Events", f'<a href="?month={int(hit.query["month"]) + 1}">Next</a>')
    records = fleet.crawl(site, "site", url=site.url("/blog/"), RETRY_TIMES=1, WINNOW_SITE_PATIENCE=5)
    assert sorted(changes(records)) == sorted(map(site.url, paths))
    assert 5 <= len(site.asked("/blog/calendar")) <= 12


def test_a_worker_that_met_only_failures_does_not_fail_a_crawl_that_got_answers(site, fleet, tmp_path):
    site["/good"], site["/bad"] = article("good"), Reply("", 503)
    (tmp_path / "urls.txt").write_text(f"{site.url('/good')}\n{site.url('/bad')}")
    with held(site, lambda hit: hit.path != "/robots.txt") as waiting:
        given = {"urls": tmp_path / "urls.txt", "CONCURRENT_REQUESTS": 1}
        workers = [fleet.start(number, "capture", **given) for number in range(2)]
        wait_for(lambda: len(waiting) == 2)
    finish(*workers)
    assert list(fleet.latest()) == [site.url("/good")]
    assert "no address could be fetched" in fleet.machines[0].crawl("capture", url=site.url("/bad"), code=1).err
