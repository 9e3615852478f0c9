from lxml import html

from crawler.refusals import HINTS
from tests.commands.browser import browser
from tests.commands.folders import record, refusal, write_log
from tests.support.pages import article
from tests.support.runner import wait_for

MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\"> & <b>"


def report(winnow, *words):
    winnow.run("report", "-o", "report.html", *words)
    return html.parse(winnow.folder / "report.html").getroot()


def rows(page, section):
    return [row.text_content() for row in page.cssselect(f"#{section} li")]


def test_a_report_is_of_the_latest_run(site, winnow):
    site["/a"] = article("a")
    winnow.capture(site.url("/a"))
    winnow.capture(site.url("/a"), site.url("/missing"))
    page = report(winnow)
    tiles = [tile.text_content() for tile in page.cssselect(".tiles div")]
    assert tiles == ["0 new", "0 changed", "1 unchanged", "0 removed", "1 refused"]
    assert HINTS["not_found"] in page.cssselect("#refusals table")[0].text_content()
    assert not rows(page, "records")
    assert len(rows(report(winnow, "--run", min(winnow.data.glob("runs/*")).stem), "records")) == 1
    assert "no run" in winnow.run("report", "--run", "nonesuch", code=2).err


def test_all_runs_show_only_what_still_stands(winnow):
    write_log(winnow.data, "refused", "1", [refusal("a", "http_error"), refusal("b", "http_error")])
    write_log(winnow.data, "refused", "2", [refusal("b", "paywall")])
    write_log(winnow.data, "records", "2", [record("a", fetched_at="2025-06-01T00:00:00Z")])
    (row,) = rows(report(winnow, "--all"), "refusals")
    assert row.startswith("paywall")


def test_search_and_filters_reach_every_row_and_text_stays_text(winnow, chromium):
    repos = [{"slug": "mill/wheel", "verdict": "review", "reason": "incidental"}]
    hostile = record("x", 0.2, title=MARKUP, text=MARKUP, via="javascript:document.title='ran'", repos=repos)
    write_log(winnow.data, "records", "1", [*(record(f"page-{n}", 0.5) for n in range(4500)), hostile])
    refusals = [*(refusal(f"wall-{n}", "paywall") for n in range(30)), refusal("t", "thin", detail=MARKUP)]
    write_log(winnow.data, "refused", "1", refusals)
    page = report(winnow)
    assert rows(page, "doubts")[0].count(MARKUP) == 2
    assert "mill/wheel" in rows(page, "review")[0]
    assert not page.xpath("//*[@src] | //link | //a[starts-with(@href, 'javascript')]")

    with browser(chromium, winnow.folder / "profile") as tab:

        def shown(section):
            return tab.value(f"[...document.querySelectorAll('#{section} li')].map(row => row.textContent)")

        def search(words):
            tab.value("document.getElementById('search').select()")
            tab.call("Input.insertText", text=words)

        tab.call("Page.navigate", url=(winnow.folder / "report.html").as_uri())
        wait_for(lambda: tab.value("document.body.dataset.ready"))
        tab.value("document.querySelector('#refusals button').click()")
        assert len(shown("refusals")) == 31
        tab.value("document.querySelector('[data-kind=thin]').click()")
        assert [MARKUP in row for row in shown("refusals")] == [True]
        search("PAGE-4499")
        assert [len(shown(section)) for section in ("records", "doubts", "review", "refusals")] == [1, 1, 0, 0]
        search("& <b>")
        assert [MARKUP in row for row in shown("records")] == [True]
        assert tab.value("document.title").startswith("Winnow report")
        assert tab.value("document.images.length") == 0
