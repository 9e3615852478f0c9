import gzip
from itertools import pairwise

import pytest

from tests.support.pages import article, index, page, paragraphs, rss, section, sitemap
from tests.support.server import Reply, redirect


def urls(site, paths):
    return sorted(map(site.url, paths))


def xml(body):
    return Reply(body, type="application/xml")


def test_a_section_gives_its_articles_and_a_rerun_adds_none(site, winnow):
    paths = section(site, 40)
    site["/about"] = article("about")
    first = winnow.crawl("site", "-o", "out.jsonl", url=site.url("/blog/"))
    assert first.urls == urls(site, paths)
    assert first.reasons == {site.url("/blog/"): "index"}
    assert {record["via"] for record in first.records} == {site.url("/blog/")}
    assert not site.asked("/about")
    assert (winnow.folder / "out.jsonl").read_bytes() == next(winnow.data.glob("records/*")).read_bytes()

    site.hits.clear()
    again = winnow.crawl("site", url=site.url("/blog/"))
    assert again.records == []
    assert "0 new, 0 changed, 40 unchanged, 1 refused" in again.err
    assert {hit.status for hit in site.asked("/blog/post")} == {304}


def test_sitemaps_feeds_and_llms_txt_find_pages_that_nothing_links(site, winnow):
    paths = section(site, 4, "/docs")
    hidden = [f"/docs/from-{name}" for name in ("sitemap", "feed", "llms")]
    for path in [*hidden, "/shop/lamp"]:
        site[path] = article(path)
    site["/docs/"] = index(paths, head='<link rel="alternate" type="application/rss+xml" href="/all.rss">')
    site["/robots.txt"] = Reply(f"Sitemap: {site.url('/maps.xml')}", type="text/plain")
    site["/maps.xml"] = xml(f"<sitemapindex><sitemap><loc>{site.url('/one.xml.gz')}</loc></sitemap></sitemapindex>")
    listed = sitemap({site.url(hidden[0]): None, site.url("/shop/lamp"): None})
    site["/one.xml.gz"] = Reply(gzip.compress(listed.encode()), type="application/gzip")
    site["/all.rss"] = xml(rss([site.url(hidden[1]), site.url("/shop/lamp")]))
    site["/llms.txt"] = Reply(f"# Docs\n\n- [More]({hidden[2]}): notes\n", type="text/plain")
    assert winnow.crawl("site", url=site.url("/docs/")).urls == urls(site, paths + hidden)


def test_posts_that_a_section_lists_are_taken_from_another_path(site, winnow):
    paths = [f"/2025/0{month}/story-of-{month}" for month in range(1, 7)]
    for path in paths:
        site[path] = article(path, extra='<p>See <a href="/2019/01/older-story">an older story</a>.</p>')
    site["/topics/boats/"] = index(paths[:4], '<a href="/topics/boats/page/2">Older</a> <a href="/tag/sea">Sea</a>')
    site["/topics/boats/page/2"] = index(paths[2:])
    assert winnow.crawl("site", url=site.url("/topics/boats/")).urls == urls(site, paths)
    assert not site.asked("/2019") + site.asked("/tag") + site.asked("/about")


def test_a_sibling_path_with_the_same_beginning_is_outside(site, winnow):
    paths = section(site, 4)
    site["/blog"] = redirect("/blog/")
    site[paths[0]] = article("first", extra='<p>Also <a href="/blog-old/post">this</a>.</p>')
    assert winnow.crawl("site", url=site.url("/blog")).urls == urls(site, paths)
    assert not site.asked("/blog-old")


def test_pages_named_like_files_are_taken_and_images_are_not_requested(site, winnow):
    paths = ["/docs/node.js", "/docs/package.json", "/docs/rss", "/docs/feed/"]
    for path in paths:
        site[path] = article(path)
    site["/docs/"] = index(paths, '<a href="/docs/chart.png">Chart</a>')
    result = winnow.crawl("site", url=site.url("/docs/"))
    assert result.urls == urls(site, paths)
    assert not site.asked("/docs/chart")
    assert "were not requested" in result.err


@pytest.mark.parametrize("target", ["/", "/shop/"])
def test_a_section_that_starts_to_redirect_elsewhere_does_not_widen(site, winnow, target):
    section(site, 4)
    winnow.crawl("site", url=site.url("/blog/"))
    site["/"] = index(section(site, 4, "/shop"))
    site["/blog/"] = redirect(target, 302)
    result = winnow.crawl("site", url=site.url("/blog/"), code=1)
    assert (result.records, result.reasons) == ([], {site.url("/blog/"): "off_scope"})


def test_a_section_that_lives_at_another_address_is_followed_there(site, winnow):
    paths = section(site, 4, "/v2/docs")
    site["/docs"] = redirect("/v2/docs/", 302)
    assert winnow.crawl("site", url=site.url("/docs")).urls == urls(site, paths)


def test_include_and_exclude(site, winnow):
    paths = section(site, 12)
    result = winnow.crawl("site", url=site.url("/blog/"), include=r"post-1\d*$", exclude="post-11")
    assert result.urls == urls(site, [paths[1], paths[10]])
    assert not site.asked("/blog/post-11")


@pytest.mark.parametrize("depth", [0, 2])
def test_depth(site, winnow, depth):
    paths = ["/docs/"] + [f"/docs/step-{name}" for name in "abcd"]
    for path, following in pairwise(paths):
        site[path] = article(path, extra=f'<p>Then read <a href="{following}">the next step</a>.</p>')
    assert winnow.crawl("site", url=site.url("/docs/"), depth=depth).urls == urls(site, paths[: depth + 1])


def test_limit_takes_the_first_listed_and_then_only_what_is_new(site, winnow):
    paths = section(site, 30)
    assert winnow.crawl("site", url=site.url("/blog/"), limit=5).urls == urls(site, paths[:5])
    assert len(site.asked("/blog/post")) == 5
    assert winnow.crawl("site", url=site.url("/blog/"), limit=5).records == []
    site["/blog/zebra"] = article("zebra")
    site["/blog/"] = index(["/blog/zebra", *paths])
    assert winnow.crawl("site", url=site.url("/blog/"), limit=5).changes == {site.url("/blog/zebra"): "new"}


def test_calendars_queries_growing_paths_and_redirect_loops_end(site, winnow):
    paths = section(site, 4)
    traps = ["calendar/2025/1", "search?from=0", "deep/", "loop"]
    site["/blog/"] = index(paths, "".join(f'<a href="/blog/{trap}">More</a>' for trap in traps))
    site["/blog/loop"] = redirect("/blog/loop")

    def endless(hit):
        if hit.path.startswith("/blog/calendar"):
            year, month = map(int, hit.path.split("/")[3:5])
            near = [
                f"/blog/calendar/{(year * 12 + month - 1 + step) // 12}/{(month - 1 + step) % 12 + 1}"
                for step in (-1, 1)
            ]
            links = near + [f"/blog/calendar/{year}/{month}/{day}" for day in range(1, 29)]
        elif hit.path == "/blog/search":
            links = [f"?from={int(hit.query['from']) * 5 + step}" for step in range(1, 6)]
        elif hit.path.startswith("/blog/deep"):
            links = ["more/"]
        else:
            return Reply("", 404)
        return page("Events", "<h1>No events</h1>" + " ".join(f'<a href="{link}">Go</a>' for link in links))

    site.fallback = endless
    result = winnow.crawl("site", url=site.url("/blog/"))
    assert set(urls(site, paths)) <= set(result.urls)
    assert len(result.urls) <= len(paths) + 1
    assert result.reasons[site.url("/blog/loop")] == "http_error"
    assert result.reason_counts["trap"] >= 3
    assert len(site.hits) < 400


def test_endless_pages_that_look_like_articles_end_too(site, winnow):
    def numbered(hit):
        number = int(hit.query.get("n", 0))
        return article(number, extra=f'<p><a href="?n={number + 1}">Next</a></p>')

    site["/notes/"] = numbered
    result = winnow.crawl("site", url=site.url("/notes/"), WINNOW_SITE_MAX_CHAIN=20)
    assert 20 <= len(result.records) <= 23
    assert result.reason_counts["trap"] == 1
    assert len(winnow.crawl("site", url=site.url("/notes/"), WINNOW_SITE_MAX_CHAIN=30).records) == 10


def test_long_pagination_is_no_trap(site, winnow):
    paths = [f"/blog/{number}" for number in range(120)]
    for path in paths:
        site[path] = article(path)

    def listing(hit):
        number = int(hit.query.get("page", 0))
        return index(paths[number * 4 : number * 4 + 4], f'<a href="?page={number + 1}">Older</a>' * (number < 29))

    site["/blog/"] = listing
    assert winnow.crawl("site", url=site.url("/blog/"), WINNOW_SITE_PATIENCE=8).urls == urls(site, paths)


def test_redirects_out_of_the_section_are_not_followed(site, serve, winnow):
    other = serve()
    paths = section(site, 6)
    site[paths[0]] = redirect(other.url("/elsewhere"))
    site[paths[1]] = redirect(other.url("/login"), 302)
    result = winnow.crawl("site", url=site.url("/blog/"))
    assert [result.reasons[site.url(path)] for path in paths[:2]] == ["off_scope", "login_wall"]
    assert other.hits == []


def test_a_change_behind_an_unchanged_index_is_found(site, winnow):
    paths = section(site, 6)
    winnow.crawl("site", url=site.url("/blog/"))
    site[paths[0]] = article(
        paths[0], texts=paragraphs(paths[0], 7), extra='<p>More in <a href="sequel">a sequel</a>.</p>'
    )
    site["/blog/sequel"] = article("sequel")
    del site[paths[1]]
    site[paths[2]] = Reply("Gone", 410)
    site[paths[3]] = Reply("Down", 503)
    site[paths[4]] = Reply("Forbidden", 403)
    result = winnow.crawl("site", url=site.url("/blog/"))
    expected = {paths[0]: "changed", "/blog/sequel": "new", paths[1]: "removed", paths[2]: "removed"}
    assert result.changes == {site.url(path): change for path, change in expected.items()}

    site[paths[1]] = article(paths[1])
    site[paths[3]] = article(paths[3])
    assert winnow.crawl("site", url=site.url("/blog/")).changes == {site.url(paths[1]): "new"}


def test_sitemap_dates_spare_requests(serve, winnow):
    site = serve(etags=False)
    paths = section(site, 5)
    dates = {site.url(path): "2025-03-01" for path in paths}
    site["/sitemap.xml"] = lambda hit: xml(sitemap(dates))
    winnow.crawl("site", url=site.url("/blog/"))
    site[paths[2]] = article("rewritten")
    dates[site.url(paths[2])] = "2025-04-01"
    site.hits.clear()
    assert winnow.crawl("site", url=site.url("/blog/")).changes == {site.url(paths[2]): "changed"}
    assert [hit.path for hit in site.asked("/blog/post")] == [paths[2]]
    winnow.crawl("site", url=site.url("/blog/"), WINNOW_RECHECK_DAYS=0)
    assert len(site.asked("/blog/post")) == 6


def test_a_sitemap_bomb_is_refused_and_the_crawl_goes_on(site, winnow):
    paths = section(site, 4)
    site["/sitemap.xml"] = Reply(gzip.compress(b"<urlset>" + b" " * 3_000_000), type="application/gzip")
    result = winnow.crawl("site", url=site.url("/blog/"), WINNOW_MAX_LISTING_SIZE=1_000_000)
    assert result.reasons[site.url("/sitemap.xml")] == "too_large"
    assert result.urls == urls(site, paths)


@pytest.mark.parametrize(
    ("notice", "code", "most_changed"),
    [("We are performing scheduled maintenance, and will be back soon.", 1, 0), (paragraphs("unheard of", 1)[0], 0, 1)],
)
def test_an_outage_that_answers_200_does_not_overwrite_the_records(site, winnow, notice, code, most_changed):
    section(site, 5)
    winnow.crawl("site", url=site.url("/blog/"))
    site.pages = dict.fromkeys(site.pages, page("Harbour Notes", f"<h1>Sorry</h1><p>{notice}</p>"))
    assert len(winnow.crawl("site", url=site.url("/blog/"), code=code).records) <= most_changed


def test_an_archive_of_whole_posts_is_an_index(site, winnow):
    paths = ["/2025/03/first-story/", "/2025/03/second-story/"]
    shown = []
    for path in paths:
        body = "".join(f"<p>{text}</p>" for text in paragraphs(path))
        shown.append(f'<article><h2><a href="{path}">Notes on {path}</a></h2>{body}</article>')
        site[path] = page(f"Notes on {path}", shown[-1])
    site["/"] = page("Home", shown[0] + '<a href="/category/news/">News</a>')
    site["/category/news/"] = page("News", "<h1>Category: News</h1>" + "".join(shown))
    assert winnow.crawl("site", url=site.url()).urls == urls(site, paths)


def test_empty_calendar_pages_are_not_stored(site, winnow):
    def month(hit):
        number = int(hit.query["m"])
        text = f"<h1>Month {number}</h1><p>The hall stands empty all through month {number}. Do try another one.</p>"
        return page(f"Month {number}", f'{text}<a href="?m={number + 1}">Next</a>')

    paths = section(site, 4)
    site["/blog/"], site["/blog/hall"] = index(paths, '<a href="hall?m=1">Hall</a>'), month
    assert len(winnow.crawl("site", url=site.url("/blog/"), WINNOW_SITE_PATIENCE=10).records) <= len(paths) + 1


def test_markdown_twins_in_llms_txt_give_way_to_their_pages(site, winnow):
    paths = section(site, 4)
    site["/llms.txt"] = Reply(f"- [One]({paths[0]}.md)\n- [All](/blog/llms-full.txt)\n", type="text/plain")
    result = winnow.crawl("site", url=site.url("/blog/"))
    assert result.urls == urls(site, paths)
    assert "Markdown copies of its pages were not requested" in result.err
    assert not site.asked(f"{paths[0]}.md") + site.asked("/blog/llms-full")


def test_a_section_whose_pages_all_fail_fails(site, winnow):
    for path in section(site, 4):
        site[path] = Reply("", 503)
    assert "503" in winnow.crawl("site", url=site.url("/blog/"), code=1).err


def test_a_section_that_does_not_exist_fails(site, winnow):
    assert "not_found" in winnow.crawl("site", url=site.url("/nothing/"), code=1).err
