from tests.support.pages import article, awesome, rss, section, slugs
from tests.support.runner import everything_written
from tests.support.server import Reply
from tests.support.substack import Substack

ATOM = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>One</title><link href="/atom-post"/></entry></feed>'


def test_all_kinds_of_source_and_a_failing_one(serve, winnow):
    letters, blog, broken = serve(), serve(), serve()
    substack = Substack(letters, 3)
    paths = section(blog, 4)
    for path in ("/rss-post", "/atom-post"):
        blog[path] = article(path)
    blog["/rss"] = Reply(rss([blog.url("/rss-post")]), type="application/rss+xml")
    blog["/atom"] = Reply(ATOM, type="application/atom+xml")
    blog["/list.md"] = Reply(awesome(slugs(12)), type="text/plain")
    broken["/feed"] = Reply("", 500)
    (winnow.folder / "subscriptions.toml").write_text(
        f'feed = ["{broken.url("/feed")}", "{blog.url("/rss")}", "{blog.url("/atom")}"]\n'
        f'[[substack]]\nurl = "{letters.url()}"\nsince = 2024-01-01\n'
        f'[[awesome]]\nurl = "{blog.url("/list.md")}"\n'
        f'[[site]]\nurl = "{blog.url("/blog/")}"\nexclude = ["post-0"]\n'
    )
    result = winnow.crawl("subscriptions", code=1)
    assert {record["url"]: record["via"] for record in result.records} == {
        **dict.fromkeys(substack.urls(), letters.url()),
        **dict.fromkeys(map(blog.url, paths[1:]), blog.url("/blog/")),
        **{f"https://github.com/{slug}": blog.url("/list.md") for slug in slugs(12)},
        blog.url("/rss-post"): blog.url("/rss"),
        blog.url("/atom-post"): blog.url("/atom"),
    }
    assert f"{broken.url('/feed')} failed" in result.err
    assert (result.summary["status"], list(result.summary["failed_sources"])) == ("failed", [broken.url("/feed")])

    broken["/feed"] = Reply(rss([]), type="application/rss+xml")
    newest = substack.publish()
    blog.hits.clear()
    assert winnow.crawl("subscriptions").urls == [newest]
    assert [hit.status for hit in blog.asked("/rss")] == [304]


def test_a_post_that_failed_is_tried_again_after_it_has_left_the_feed(site, winnow):
    (winnow.folder / "mine.toml").write_text(f'[[feed]]\nurl = "{site.url("/rss")}"')
    site["/rss"], site["/post"] = rss([site.url("/post")]), Reply("", 503)
    assert winnow.crawl("subscriptions", file="mine.toml", code=1).reasons == {site.url("/post"): "http_error"}
    site["/rss"], site["/post"] = rss([]), article("late")
    assert winnow.crawl("subscriptions", file="mine.toml").urls == [site.url("/post")]
    winnow.crawl("subscriptions", file="mine.toml")
    assert len(site.asked("/post")) == 2


def test_a_private_feeds_key_is_used_and_never_written(site, winnow):
    (winnow.folder / "subscriptions.toml").write_text(f'feed = "{site.url("/rss?key=hunter2")}"')
    site["/rss?key=hunter2"], site["/post"] = rss([site.url("/post")]), article("private")
    assert winnow.crawl("subscriptions").urls == [site.url("/post")]
    site["/rss?key=hunter2"] = Reply("", 500)
    assert "hunter2" not in everything_written(winnow, winnow.crawl("subscriptions", code=1))


def test_a_feeds_edited_post_changes_and_one_that_has_left_it_is_rechecked(site, winnow):
    (winnow.folder / "subscriptions.toml").write_text(f'feed = "{site.url("/rss")}"')
    edited, deleted = site.url("/edited"), site.url("/deleted")
    site["/rss"], site["/edited"], site["/deleted"] = rss([edited, deleted]), article("first"), article("deleted")
    winnow.crawl("subscriptions")
    site["/rss"], site["/edited"] = rss([edited], {edited: "<p>Now says more.</p>"}), article("second")
    del site["/deleted"]
    assert winnow.crawl("subscriptions").changes == {edited: "changed"}
    assert winnow.crawl("subscriptions", WINNOW_RECHECK_DAYS=0).changes == {deleted: "removed"}
