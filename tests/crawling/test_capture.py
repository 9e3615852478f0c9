import pytest

from tests.support.pages import article, awesome, page, paragraphs, slugs
from tests.support.runner import read_lines
from tests.support.server import Reply, redirect

LOGIN = page(
    "Sign in",
    '<h1>Sign in to continue</h1><form action="/session" method="post"><input type="email" name="email">'
    '<input type="password" name="password"><button>Sign in</button></form><a href="/reset">Forgot password?</a>',
)
TEASERS = "".join(
    f'<div class="card"><a href="/post/{number}">Why the harbour lights went out again, part {number}</a></div>'
    for number in range(22)
)
SCRIPTED_INDEX = (
    "<html><head><title>News</title></head><body><noscript>You need to enable JavaScript to run this app.</noscript>"
    f'<div id="root">{TEASERS}</div><script src="/static/app.js"></script></body></html>'
)


def test_a_post_becomes_a_whole_record(site, winnow):
    head = '<meta name="author" content="Harbour Desk"><meta property="article:published_time" content="2025-05-03">'
    site["/post"] = article("lanterns", head=head)
    result = winnow.crawl("capture", "-o", "out.jsonl", url=site.url("/post?utm_source=mail#top"))
    (record,) = result.records
    assert (record["url"], record["source_url"]) == (site.url("/post"), site.url("/post?utm_source=mail#top"))
    assert site.hits[-1].target == "/post"
    assert (record["kind"], record["change"], record["archetype"]) == ("page", "new", "post")
    assert (record["title"], record["authors"]) == ("Notes on lanterns", ["Harbour Desk"])
    assert (record["published"], record["language"]) == ("2025-05-03", "en")
    assert all(text in record["text"] and text in record["markdown"] for text in paragraphs("lanterns"))
    assert "Copyright" not in record["text"]
    assert read_lines(winnow.folder / "out.jsonl") == [record]
    assert "1 new, 0 changed, 0 unchanged, 0 refused" in result.err
    assert str(winnow.data / "records") in result.err


def test_walls_and_failures_are_each_refused_with_their_reason(site, winnow):
    pages = {
        "/forbidden": (Reply("<h1>403 Forbidden</h1>", 403), "http_error"),
        "/account": (LOGIN, "login_wall"),
        "/news": (SCRIPTED_INDEX, "js_wall"),
        "/missing": (Reply("No such page", 404), "not_found"),
        "/photo": (Reply(b"\x89PNG\r\n\x1a\n", type="image/png"), "media"),
        "/bundle": (Reply(b"PK\x03\x04", type="application/zip"), "unsupported_type"),
        "/part": (Reply(article("part")[:900], 206), "http_error"),
        "/empty": ("", "thin"),
    }
    for path, (reply, _) in pages.items():
        site[path] = reply
    result = winnow.capture(*map(site.url, pages), "http://127.0.0.1:1/closed", "ftp://127.0.0.1/file")
    expected = {site.url(path): reason for path, (_, reason) in pages.items()}
    assert result.reasons == expected | {
        "http://127.0.0.1:1/closed": "http_error",
        "ftp://127.0.0.1/file": "bad_address",
    }
    assert all(refusal["detail"] and refusal["hint"] for refusal in result.refusals)
    assert result.records == []
    assert "Traceback" not in result.err


def test_an_address_without_a_scheme_and_a_typed_repo(site, winnow):
    site["/post"] = article("plain")
    site["/Harbour/Tides/HEAD/README.rst"] = Reply("Tides\n=====\n\nPredicts **tides**.\n", type="text/plain")
    addresses = (f"127.0.0.1:{site.port}/post", "Harbour/Tides", "github.com/Harbour/Tides?tab=readme-ov-file")
    result = winnow.capture(*addresses, WINNOW_GITHUB_RAW_URL=site.origin)
    assert result.urls == [site.url("/post"), "https://github.com/Harbour/Tides"]
    assert result.reason_counts == {"duplicate": 1}
    (repo,) = (record for record in result.records if record["kind"] == "repo")
    assert repo["slug"] == "Harbour/Tides"
    assert "Predicts **tides**." in repo["markdown"]


def test_readmes_in_odd_places_and_repos_without_one(site, winnow):
    site["/a/linked/HEAD/README.md"] = "packages/core/README.md"
    site["/a/linked/HEAD/packages/core/README.md"] = "# Core\n\nThe linked text."
    site["/api/repos/a/odd/readme"] = {"name": "ReadMe.mdown", "encoding": "base64", "content": "VGhlIG9kZCB0ZXh0Lg=="}
    site["/api/repos/a/bare"] = {"description": "Has no README"}
    github = {"WINNOW_GITHUB_RAW_URL": site.origin, "WINNOW_GITHUB_API_URL": site.url("/api")}
    result = winnow.capture("a/linked", "a/odd", "a/bare", "a/gone", **github)
    texts = {record["slug"]: record["text"].splitlines()[-1] for record in result.records}
    assert texts == {"a/linked": "The linked text.", "a/odd": "The odd text.", "a/bare": "Has no README"}
    assert result.reasons == {"https://github.com/a/gone": "not_found"}

    del site["/api/repos/a/bare"]
    assert winnow.capture("a/bare", **github).changes == {"https://github.com/a/bare": "removed"}


def test_a_list_that_is_a_repo_is_kept_as_that_one_repo_with_a_hint(site, winnow):
    site["/a/awesome/HEAD/README.md"] = awesome(slugs(30))
    result = winnow.crawl("capture", url="a/awesome", WINNOW_GITHUB_RAW_URL=site.origin)
    assert result.urls == ["https://github.com/a/awesome"]
    assert "crawl awesome" in result.err


def test_an_announcement_with_an_incidental_repo_link_gives_one_record_and_no_list(site, winnow):
    aside = '<p>It follows <a href="https://github.com/partner/sdk/blob/main/docs/setup.md">their setup guide</a>.</p>'
    site["/news/launch"] = article("launch", "Announcing Tides 2", extra=aside)
    assert winnow.crawl("capture", url=site.url("/news/launch")).urls == [site.url("/news/launch")]
    result = winnow.crawl("awesome", url=site.url("/news/launch"))
    assert (result.records, result.reason_counts) == ([], {"not_a_list": 1})


def test_a_dry_run_shows_outcomes_and_writes_nothing(site, winnow):
    site["/post"], site["/copy"] = article("dry"), article("dry")
    addresses = [site.url(path) for path in ("/post", "/copy", "/missing")]
    (winnow.folder / "urls.txt").write_text("\n".join(addresses))
    shown = winnow.crawl("capture", "-o", "out.jsonl", urls="urls.txt", dry_run=1).out
    assert sorted(line.split()[1] for line in shown.splitlines()) == ["duplicate", "not_found", "post"]
    assert [path.name for path in winnow.folder.iterdir()] == ["urls.txt"]

    winnow.capture(addresses[0])
    before = {path: path.read_bytes() for path in winnow.data.rglob("*") if path.is_file()}
    site["/post"] = article("rewritten")
    assert winnow.capture(addresses[0], dry_run=1).out.startswith("changed")
    assert {path: path.read_bytes() for path in winnow.data.rglob("*") if path.is_file()} == before


def test_force_emits_a_known_page_again(site, winnow):
    site["/post"] = article("again")
    (first,) = winnow.capture(site.url("/post")).records
    assert winnow.capture(site.url("/post")).records == []
    (again,) = winnow.capture(site.url("/post"), force=1).records
    assert (again["id"], again["content_hash"], again["revision"]) == (first["id"], first["content_hash"], 2)


def test_redirects_keep_the_address_that_was_asked_for(site, winnow):
    site["/short"], site["/post"] = redirect("/post"), article("far")
    site["/slow"] = article("stays", head='<meta http-equiv="refresh" content="60;url=/post">')
    result = winnow.capture(site.url("/short"), site.url("/slow"))
    assert {record["source_url"]: record["url"] for record in result.records} == {
        site.url("/short"): site.url("/post"),
        site.url("/slow"): site.url("/slow"),
    }


def test_scrapys_other_commands_and_plain_spiders_still_work(site, winnow):
    site["/post"] = article("plain")
    assert "Notes on plain" in winnow.run("shell", site.url("/post"), "-c", "response.css('h1::text').get()").out
    (winnow.folder / "plain.py").write_text(
        f"import scrapy\nclass Plain(scrapy.Spider):\n    name, start_urls = 'plain', ['{site.url('/post')}']\n"
        "    def parse(self, response): yield {'status': response.status}\n"
    )
    winnow.run("crawl", "plain", "-s", "SPIDER_MODULES=plain", "-o", "out.jsonl")
    assert read_lines(winnow.folder / "out.jsonl") == [{"status": 200}]


def test_a_mistyped_setting_is_pointed_out(site, winnow):
    assert "did you mean WINNOW_ARCHIVE?" in winnow.capture(site.url("/missing"), WINNOW_ARCHIV=0).err


def test_odd_headers_stop_nothing(site, winnow):
    site["/post"] = Reply(article("odd"), headers={"X-Cafe": "cr\xe8me", "Last-Modified": "\xe9", "X-Empty": ""})
    assert len(winnow.capture(site.url("/post")).records) == 1
    assert winnow.capture(site.url("/post")).summary["counts"]["unchanged"] == 1


def test_text_from_a_page_cannot_drive_the_terminal(site, winnow):
    site["/odd"] = Reply(b"x", type="application/x-\x1b[31mred")
    assert "\x1b" not in winnow.capture(site.url("/odd")).err


@pytest.mark.parametrize(
    ("spider", "given", "cause"),
    [
        ("capture", {}, "needs an address"),
        ("capture", {"url": "not an address"}, "not an http"),
        ("capture", {"url": "file:///etc/hostname"}, "not an http"),
        ("capture", {"urls": "nowhere.txt"}, "cannot read nowhere.txt"),
        ("site", {"url": "127.0.0.1:1", "limt": 3}, "did you mean limit"),
        ("site", {"url": "127.0.0.1:1", "include": "("}, "regular expression"),
        ("substack", {"url": "127.0.0.1:1", "since": "May"}, "since must be a date"),
        ("awesome", {"url": "127.0.0.1:1", "WINNOW_ENGINE": "magic"}, "WINNOW_ENGINE must be one of"),
        ("subscriptions", {}, "cannot read subscriptions.toml"),
        ("spyder", {}, "no spider"),
    ],
)
def test_a_wrong_argument_gets_one_line_and_starts_nothing(winnow, spider, given, cause):
    (line,) = winnow.crawl(spider, code=2, **given).err.splitlines()
    assert cause in line
    assert not winnow.data.exists()
