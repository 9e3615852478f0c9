import time

from tests.support.pages import article, awesome, paragraphs, section, slugs
from tests.support.runner import read_lines
from tests.support.server import Reply, redirect

PLUG = '<p class="plug">The keeper also sells the finest rope in the harbour, and has done so for many years.</p>'


def reextract(winnow, rules='remove = ".plug"', *words):
    (winnow.folder / "r.toml").write_text(f'[[recipe]]\nhost = "*"\n{rules}')
    return winnow.run("extract", *(words or ["winnow-data/raw"]), "-s", "WINNOW_RECIPES=r.toml")


def test_a_recipe_change_updates_the_records_without_a_fetch(site, winnow, conforms):
    site["/a"], site["/b"] = article("a", extra=PLUG), article("b")
    first = {record["url"]: record for record in winnow.capture(site.url("/a"), site.url("/b")).records}
    site.hits.clear()
    again = reextract(winnow)
    (record,) = again.records
    before = first[site.url("/a")]
    assert "rope" in before["text"]
    assert "rope" not in record["text"]
    assert (record["id"], record["change"], record["revision"]) == (before["id"], "changed", 2)
    assert (record["raw"], record["source_url"]) == (before["raw"], before["source_url"])
    assert again.summary["counts"]["unchanged"] == 1
    assert not site.hits
    conforms("record", winnow.lines())

    assert reextract(winnow, 'remove = ".plug"', "winnow-data", "-o", "all.jsonl").records == []
    assert len(read_lines(winnow.folder / "all.jsonl")) == 2


def test_a_recipe_that_mends_only_metadata_updates_the_record(site, winnow):
    site["/a"] = article("a").replace("<footer>", "<footer><span>Ada Miller</span>")
    winnow.capture(site.url("/a"))
    assert reextract(winnow, 'fields.authors = "footer span"').records[0]["authors"] == ["Ada Miller"]


def test_nothing_old_or_removed_comes_back(site, winnow, conforms):
    names = ("edited", "gone", "down", "moved", "unarchived")
    for name in names:
        site[f"/{name}"] = article(name, extra=PLUG)
    urls = [site.url(f"/{name}") for name in names]
    winnow.capture(*urls)
    (oldest,) = winnow.data.glob("raw/*")
    site["/edited"] = article("edited", texts=paragraphs("second"), extra=PLUG)
    del site["/gone"]
    site["/down"] = Reply("Try later", 503)
    site["/moved"], site["/new-home"] = redirect("/new-home"), article("moved", extra=PLUG)
    winnow.capture(*urls[:4])
    time.sleep(1)  # moments are in whole seconds
    site["/unarchived"] = article("unarchived", texts=paragraphs("newer"), extra=PLUG)
    winnow.capture(urls[4], WINNOW_ARCHIVE=0)

    assert reextract(winnow, 'remove = ".plug"', oldest).urls == [site.url("/down")]
    again = reextract(winnow)
    assert again.changes == {site.url("/edited"): "changed", site.url("/new-home"): "changed"}
    assert any(paragraphs("second")[0] in record["text"] for record in again.records)
    conforms("record", winnow.lines())
    conforms("refusal", winnow.lines("refused"))


def test_lists_and_pages_read_for_their_links_give_no_records(site, winnow, conforms):
    paths = section(site, 4)
    site["/list.md"] = Reply(awesome(slugs(6)), type="text/markdown")
    assert len(winnow.crawl("awesome", url=site.url("/list.md")).records) == 6
    assert winnow.crawl("site", url=site.url("/blog/"), include="post-1").urls == [site.url(paths[1])]
    assert reextract(winnow).records == []
    conforms("record", winnow.lines())


def test_the_next_feed_carries_what_was_updated(site, winnow):
    site["/a"], site["/b"] = article("a", extra=PLUG), article("b")
    winnow.capture(site.url("/a"))
    reextract(winnow)
    winnow.crawl("capture", "-o", "feed.jsonl", url=site.url("/b"))
    assert [record["change"] for record in read_lines(winnow.folder / "feed.jsonl")] == ["changed", "new"]


def test_files_that_claim_one_address_do_not_take_turns(winnow):
    claim = '<link rel="canonical" href="https://mill.example/x">'
    for name in "ab":
        (winnow.folder / f"{name}.html").write_text(article(name, title="Notes", head=claim))
    assert len(winnow.run("extract", "a.html", "b.html", "--store").records) == 2
    assert winnow.run("extract", "a.html", "b.html", "--store").records == []


def test_a_saved_page_can_join_the_data_folder(winnow):
    (winnow.folder / "a.html").write_text(article("a"))
    words = ("extract", "a.html", "--url", "https://mill.example/a", "--store")
    assert winnow.run(*words).changes == {"https://mill.example/a": "new"}
    assert winnow.run(*words).records == []
