from tests.support.pages import article, paragraphs
from tests.support.server import redirect


def claims(url):
    return f'<link rel="canonical" href="{url}">'


def test_repeats_are_refused_and_name_their_record(site, winnow):
    texts = paragraphs("original", 8)
    site["/a-long-story"] = article("original", texts=texts, head=claims(site.url("/a-long-story")))
    (original,) = winnow.capture(site.url("/a-long-story")).records

    site["/exact"] = article("original", texts=texts)
    site["/edited"] = article(
        "original", "Reprinted: a story", [*(text.replace(" the ", " a ", 1) for text in texts), "Reprinted."]
    )
    site["/amp/a-long-story"] = article("original", texts=texts[:-1], head=claims(site.url("/a-long-story")))
    repeats = [site.url(path) for path in ("/exact", "/edited", "/amp/a-long-story", "/a-long-story?share=1")]
    for _ in range(2):
        result = winnow.capture(*repeats)
        assert result.reasons == dict.fromkeys(repeats, "duplicate")
        assert {refusal["duplicate_of"] for refusal in result.refusals} == {original["id"]}
        assert all(original["url"] in refusal["detail"] for refusal in result.refusals)


def test_two_addresses_of_one_page_in_one_run_give_one_record(site, winnow):
    site["/post"], site["/short"] = article("once"), redirect("/post")
    result = winnow.capture(site.url("/post"), site.url("/short"), site.url("/post?utm_campaign=x&fbclid=1"))
    assert (result.urls, result.reason_counts) == ([site.url("/post")], {"duplicate": 2})


def test_a_shared_template_or_wrong_canonical_link_makes_no_duplicate(site, winnow):
    template = paragraphs("template", 14)
    paths = []
    for name in ("one", "two", "three"):
        paths += [f"/plant/{name}", f"/wrong/{name}", f"/item?id={name}", f"/{name}/one-shared-slug"]
        site[paths[-4]] = article(name, "Plant care", [*template, *paragraphs(name, 1)])
        site[paths[-3]] = article(paths[-3], head=claims(site.url("/")))
        site[paths[-2]] = article(paths[-2], head=claims(site.url("/item")))
        site[paths[-1]] = article(paths[-1], head=claims(site.url("/one/one-shared-slug")))
    result = winnow.capture(*map(site.url, paths), CONCURRENT_REQUESTS=1)
    assert result.urls == sorted(map(site.url, paths))
    assert len({record["id"] for record in result.records}) == len(paths)


def test_a_page_that_claimed_anothers_address_gives_it_back(site, winnow):
    site["/old/one-shared-slug"] = article("old", head=claims(site.url("/new/one-shared-slug")))
    site["/new/one-shared-slug"] = article("new")
    winnow.capture(site.url("/old/one-shared-slug"))
    titles = {record["url"]: record["title"] for record in winnow.capture(site.url("/new/one-shared-slug")).records}
    assert titles == {site.url(f"/{age}/one-shared-slug"): f"Notes on {age}" for age in ("old", "new")}


def test_adverts_and_timestamps_are_no_change_but_a_word_is(site, winnow):
    def version(minute, word):
        texts = [f"Last updated: 2025-05-03 10:{minute}", *paragraphs("steady"), f"The ferry leaves at {word}."]
        return article("steady", texts=texts).replace("</main>", f"</main><aside>Buy boat number {minute}!</aside>")

    site["/post"] = version(10, "noon")
    winnow.capture(site.url("/post"))
    site["/post"] = version(25, "noon")
    assert winnow.capture(site.url("/post")).records == []
    site["/post"] = version(25, "dawn")
    assert winnow.capture(site.url("/post")).changes == {site.url("/post"): "changed"}


def test_a_duplicate_takes_the_place_of_a_removed_original(site, winnow):
    site["/original"] = site["/copy"] = article("twice")
    winnow.capture(site.url("/original"))
    winnow.capture(site.url("/copy"))
    del site["/original"]
    assert winnow.capture(site.url("/original")).changes == {site.url("/original"): "removed", site.url("/copy"): "new"}


def test_a_moved_page_keeps_its_id_and_its_later_changes(site, winnow):
    site["/old"] = article("moving")
    (first,) = winnow.capture(site.url("/old")).records
    site["/old"], site["/new"] = redirect("/new"), article("moving")
    assert winnow.capture(site.url("/old")).summary["counts"]["unchanged"] == 1
    site["/new"] = article("moving", texts=[*paragraphs("moving"), "One more sentence was added at the end."])
    (changed,) = winnow.capture(site.url("/old")).records
    assert (changed["id"], changed["url"], changed["change"]) == (first["id"], site.url("/new"), "changed")


def test_a_page_that_moved_and_was_rewritten_leaves_no_stale_record(site, winnow):
    paths = ("/one", "/two", "/three")
    for path in paths:
        site[path] = article(path)
    ids = {record["url"]: record["id"] for record in winnow.capture(*map(site.url, paths)).records}
    site["/one"], site["/one-anew"] = redirect("/one-anew"), article("rewritten")
    site["/two"] = redirect("/three")
    result = winnow.capture(site.url("/one"), site.url("/two"))
    assert result.changes == {site.url("/one-anew"): "changed", site.url("/two"): "removed"}
    assert {record["id"] for record in result.records} == {ids[site.url("/one")], ids[site.url("/two")]}

    site["/three"], site["/"] = redirect("/"), article("home")
    assert winnow.capture(site.url("/three")).changes == {site.url("/"): "new"}


def test_other_settings_extract_known_pages_again(site, winnow):
    site["/post"] = article("settings")
    winnow.capture(site.url("/post"))
    winnow.capture(site.url("/post"), WINNOW_ENGINE="semantic")
    assert [hit.status for hit in site.asked("/post")] == [200, 200]
