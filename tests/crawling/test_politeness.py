from itertools import pairwise

from tests.support.pages import article, section
from tests.support.server import Reply


def gaps(hits):
    return [later.time - earlier.time for earlier, later in pairwise(hits)]


def test_robots_txt_and_its_crawl_delay_hold(site, winnow):
    paths = section(site, 4)
    site["/robots.txt"] = Reply(f"User-agent: Winnow\nDisallow: {paths[0]}\nCrawl-delay: 0.4\n", type="text/plain")
    result = winnow.crawl("site", url=site.url("/blog/"), AUTOTHROTTLE_ENABLED=None)
    assert result.reasons[site.url(paths[0])] == "robots"
    assert not site.asked(paths[0])
    assert min(gaps(site.hits[1:])) >= 0.38
    assert all(hit.headers["User-Agent"].startswith("Winnow/") for hit in site.hits)


def test_a_failing_robots_txt_bars_the_site_unless_the_user_says_otherwise(site, winnow):
    site["/robots.txt"], site["/post"] = Reply("", 503), article("barred")
    assert winnow.capture(site.url("/post"), code=1).reason_counts == {"robots": 1}
    assert not site.asked("/post")
    assert winnow.capture(site.url("/post"), ROBOTSTXT_OBEY=False).urls == [site.url("/post")]


def test_retry_after_pauses_the_whole_host(site, winnow):
    paths = section(site, 6)
    replies = iter([Reply("", 429, headers={"Retry-After": 2})])
    site[paths[1]] = lambda hit: next(replies, article("patient"))
    result = winnow.crawl("site", url=site.url("/blog/"), RETRY_TIMES=None, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert len(result.records) == 6
    limited = [hit.status for hit in site.hits].index(429)
    assert gaps(site.hits)[limited] >= 1.95


def test_a_bare_429_pauses_the_host(site, winnow):
    site["/busy"] = lambda hit: article("busy") if len(site.asked("/busy")) == 2 else Reply("", 429)
    assert len(winnow.capture(site.url("/busy"), RETRY_TIMES=None).records) == 1
    assert gaps(site.asked("/busy"))[0] >= 1.95


def test_tries_back_off(site, winnow):
    site["/flaky"] = lambda hit: article("flaky") if len(site.asked("/flaky")) == 3 else Reply("", 500)
    assert len(winnow.capture(site.url("/flaky"), RETRY_TIMES=None).records) == 1
    first, second = gaps(site.asked("/flaky"))
    assert first >= 0.45
    assert second >= 0.95


def test_a_pause_too_long_to_wait_for_leaves_the_host_alone(site, winnow):
    paths = section(site, 20)
    site[paths[0]] = Reply("", 429, headers={"Retry-After": 86400})
    result = winnow.crawl("site", url=site.url("/blog/"), RETRY_TIMES=None, CONCURRENT_REQUESTS_PER_DOMAIN=1, code=1)
    assert len(site.asked("/blog/post")) == 1
    assert result.reason_counts["http_error"] == 20


def test_a_slow_host_does_not_hold_up_the_others(serve, winnow):
    slow, quick = serve("127.0.0.2"), serve()
    slow["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 0.1\n", type="text/plain")
    addresses = [*map(slow.url, section(slow, 50)), *map(quick.url, section(quick, 5, "/other"))]
    winnow.capture(*addresses, CONCURRENT_REQUESTS=12)
    assert quick.hits[-1].time < slow.hits[35].time
