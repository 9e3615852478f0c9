"""Each spider gives a fleet what it gives a single process."""

import pytest

from tests.fleet.crew import latest
from tests.support.pages import article, awesome, index, paragraphs, rss, section, sitemap, slugs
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
        for page, following in ((path, f"{path}-more"), (f"{path}-more", f"{path}-most"), (f"{path}-most", path)):
            site[page] = article(page, extra=f'<p>Read <a href="{following}">the sequel</a> next.</p>')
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
