"""The examples in the docs, run as they are written."""

import json
import re
import sqlite3
from contextlib import closing

import duckdb

from tests.commands.folders import record, write_log
from tests.support.pages import article, paragraphs
from tests.support.runner import ROOT


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S | re.M)


def load_feeds(folder, load):
    """A first feed, a later one, and the first again."""
    first = [record("a"), record("a"), record("b"), record("c", fields={"price": 3})]
    later = [record("a", revision=2, change="changed", title="Edited"), record("b", revision=2, change="removed")]
    for feed in (first, later, first):
        write_log(folder, ".", "feed", feed)
        load()


def test_duckdb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    look, upsert = examples("downstream.md", "sql")
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        load_feeds(tmp_path, lambda: database.execute(upsert))
        assert database.sql("SELECT title FROM records ORDER BY url").fetchall() == [("Edited",), ("c",)]
        assert database.sql(look).fetchall() == [("post", 4)]


def test_sqlite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_feeds(tmp_path, lambda: exec(examples("downstream.md", "python")[0], {}))
    with closing(sqlite3.connect("knowledge.sqlite")) as database:
        titles = database.execute("SELECT title FROM records WHERE change <> 'removed' ORDER BY url").fetchall()
    assert titles == [("Edited",), ("c",)]


def test_readabilipy():
    names = {}
    exec(examples("readabilipy.md", "python")[0], names)
    assert names["article"]["title"] == "The mill"


def test_the_sample_record(conforms):
    conforms("record", [json.loads(examples("records.md", "json")[0])])


def test_recipes_in_a_crawl(site, winnow):
    extra = '<p class="share">Share this</p><p class="price">£12.50</p><a rel="tag" href="/oak">oak</a>'
    site["/journal/oak"] = article("oak", extra=extra).replace("<article>", '<article><div class="entry">')
    (winnow.folder / "shop.py").write_text(examples("recipes.md", "python")[0], encoding="utf-8")
    expected = [{"tags": ["oak"], "price": "12.50"}, {"pence": 1250}]
    for recipe, fields in zip(examples("recipes.md", "toml"), expected, strict=True):
        (winnow.folder / "recipes.toml").write_text(recipe.replace("shop.example.com", "127.0.0.1"))
        (kept,) = winnow.capture(site.url("/journal/oak"), WINNOW_RECIPES="recipes.toml").records
        assert kept["fields"] == fields


def test_a_page_object_of_ones_own(site, winnow):
    text = paragraphs("oak")[0]
    data = json.dumps({"html": f"<h1>Oak</h1><p>{text}</p>"})
    site["/oak"] = (
        f'<title>Shop</title><div id="app"></div><script id="article" type="application/json">{data}</script>'
    )
    code = examples("recipes.md", "python")[1].replace("shop.example.com", f"127.0.0.1:{site.port}")
    (winnow.folder / "shop_pages.py").write_text(code)
    (kept,) = winnow.capture(site.url("/oak"), SCRAPY_POET_DISCOVER="shop_pages").records
    assert kept["text"] == f"Oak\n\n{text}"
    again = winnow.run("extract", "winnow-data/raw", "-s", "SCRAPY_POET_DISCOVER=shop_pages")
    assert "1 pages that your page objects read" in again.err
