"""Each pipeline does what its name says, and users can add their own parts."""

from crawler.settings import ITEM_PIPELINES
from tests.support.pages import article, awesome, index
from tests.support.server import Reply


def without(*names):
    return {path: order for path, order in ITEM_PIPELINES.items() if not any(name in path for name in names)}


def test_without_strip_the_text_is_the_whole_page(site, winnow):
    site["/post"] = article("whole")
    (record,) = winnow.capture(site.url("/post"), ITEM_PIPELINES=without("Strip")).records
    assert "Copyright Harbour Notes" in record["text"]


def test_without_refuse_an_index_is_kept(site, winnow):
    site["/all"] = index([f"/post-{number}" for number in range(12)])
    (record,) = winnow.capture(site.url("/all"), ITEM_PIPELINES=without("Refuse")).records
    assert record["archetype"] == "index"


def test_without_deduplicate_repeats_are_written(site, winnow):
    site["/one"] = site["/two"] = article("same")
    for _ in range(2):
        assert len(winnow.capture(site.url("/one"), site.url("/two"), ITEM_PIPELINES=without("Dedup")).records) == 2


def test_without_the_diversity_gate_one_owners_list_is_taken(site, winnow):
    site["/list.md"] = Reply(awesome([f"solo/tool{number}" for number in range(12)]), type="text/plain")
    assert winnow.crawl("awesome", url=site.url("/list.md")).reason_counts == {"owner_diversity": 1}
    result = winnow.crawl(
        "awesome", url=site.url("/list.md"), ITEM_PIPELINES=without("OwnerDiversity", "SelfPromotion")
    )
    assert len(result.records) == 12


def test_without_the_position_gate_a_footer_repo_is_not_rejected(site, winnow):
    site["/post"] = article("foot").replace("</footer>", '<a href="https://github.com/maker/theme">Theme</a></footer>')
    verdicts = [
        record["repos"][0]["verdict"]
        for pipelines in (None, without("LinkPosition"))
        for record in winnow.capture(site.url("/post"), force=1, ITEM_PIPELINES=pipelines).records
        if record["kind"] == "page"
    ]
    assert verdicts[0] == "rejected" != verdicts[1]


def test_what_a_users_pipeline_drops_or_breaks_on_is_refused(site, winnow):
    (winnow.folder / "mine.py").write_text(
        "from scrapy.exceptions import DropItem\n"
        "class Picky:\n"
        "    def process_item(self, item):\n"
        "        if 'dull' in item.document.url: raise DropItem('too dull')\n"
        "        if 'odd' in item.document.url: raise KeyError('odd')\n"
        "        return item\n"
    )
    paths = ("/dull", "/odd", "/fine")
    for path in paths:
        site[path] = article(path)
    result = winnow.capture(*map(site.url, paths), ITEM_PIPELINES=ITEM_PIPELINES | {"mine.Picky": 500})
    assert result.reasons == {site.url("/dull"): "dropped", site.url("/odd"): "unreadable"}
    assert result.urls == [site.url("/fine")]


def test_a_users_page_object_replaces_ours_for_its_addresses(site, winnow):
    (winnow.folder / "mine.py").write_text(
        "from web_poet import handle_urls\n"
        "from crawler.pages import AnyPage\n"
        f"@handle_urls('127.0.0.1:{site.port}/own', instead_of=AnyPage)\n"
        "class Own(AnyPage):\n"
        "    async def to_item(self):\n"
        "        page = await super().to_item()\n"
        "        page.content.metadata.title = 'Mine'\n"
        "        return page\n"
    )
    site["/own"], site["/other"] = article("own"), article("other")
    result = winnow.capture(site.url("/own"), site.url("/other"), SCRAPY_POET_DISCOVER="mine")
    assert sorted(record["title"] for record in result.records) == ["Mine", "Notes on other"]
