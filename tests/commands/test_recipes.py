import pickle
import sys
import zipfile

import pytest

from crawler import Options, extract
from crawler.errors import InputError
from crawler.recipes.rules import recipe_for
from tests.support.pages import article

URL = "https://www.example.com/notes/mill"
PAGE = """<html><head><title>The mill</title><meta name="sku" content="A-17"></head><body class="has-ad">
<article><h1>The mill</h1><p>The river rose in March, and the mill stood still for a week while we waited.</p>
<p class="ad">Our flour is the finest in the valley, so order a sack from the shop today.</p>
<p>When it fell again, the wheel needed two new paddles and a day of patient work.</p></article>
<footer><div class="real"><h2>Ledger</h2><p>We ground <b>forty</b> sacks in April.<span class="ad"> Buy!</span></p>
</div>
<span class="by">Ada Miller</span><span class="by">Tom Weir</span><time datetime="2024-03-05">Tuesday</time>
<span class="price">Price: <i>£12.50</i></span>
<a class="tag" href="/t/1">water</a><a class="tag" href="/t/2">oak</a></footer>
</body></html>"""
SITE = '[[recipe]]\nhost = "example.com"\n'


@pytest.fixture
def options(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def load(text, encoding="utf-8"):
        path = tmp_path / "recipes.toml"
        path.write_text(text, encoding=encoding)
        return Options.from_settings({"WINNOW_RECIPES": str(path)})

    return load


def test_content_is_what_the_recipe_selects(options):
    document = extract(PAGE, URL, options(SITE + 'content = [".old", ".real, .real p"]\nremove = "span.ad"'))
    assert document.text == "Ledger\n\nWe ground forty sacks in April."
    assert document.extraction.engine == "recipe"
    assert document.extraction.recipe == {"name": "example.com", "applied": ["remove", "content"], "fallbacks": []}


def test_a_stale_selector_falls_back_and_says_so(options):
    document = extract(PAGE, URL, options(SITE + 'content = ".gone"\nfields.title = "h5"\nfields.size = ".size"'))
    plain = extract(PAGE, URL)
    assert (document.text, document.title, document.fields) == (plain.text, plain.title, {"size": None})
    assert {"key": "content", "detail": "Nothing matches .gone"} in document.extraction.recipe["fallbacks"]
    assert document.extraction.engine == plain.extraction.engine


def test_removal_leaves_the_rest_to_the_engine_and_spares_the_body(options):
    document = extract(PAGE, URL, options(SITE + 'remove = "[class*=ad]"'))
    assert "flour" not in document.text
    assert "two new paddles" in document.text


def test_fields_and_their_processors(options):
    recipe = r"""
    remove = ".by"
    [recipe.fields]
    title = ".real h2"
    authors = ".by"
    published = "time"
    sku = "meta[name=sku]"
    tags = { select = "a.tag::attr(href)", many = true }
    first_tag = "//a[@class='tag']"
    price = { select = ".price", processors = ["text", { name = "replace", pattern = '[^\d.]' }] }
    """
    document = extract(PAGE, URL, options(SITE + recipe))
    assert (document.title, document.authors, document.published) == (
        "Ledger",
        ["Ada Miller", "Tom Weir"],
        "2024-03-05",
    )
    assert document.fields == {"sku": "A-17", "tags": ["/t/1", "/t/2"], "first_tag": "water", "price": "12.50"}


def test_content_processors(options):
    recipe = """[recipe.content]
    select = ".real"
    processors = [
        { name = "remove", selector = ".ad" },
        "unwrap",
        { name = "replace", pattern = "forty", replacement = "40" },
    ]
    """
    assert extract(PAGE, URL, options(SITE + recipe)).markdown == "## Ledger\n\nWe ground 40 sacks in April."


def test_a_users_processor_beside_the_file(options, tmp_path):
    (tmp_path / "mill_processors.py").write_text("def times(text, factor):\n    return float(text[-5:]) * factor\n")
    chain = '["text", { name = "mill_processors.times", factor = 2 }]'
    recipe = f'fields.a = {{ select = ".price", processors = {chain} }}\n'
    recipe += f'fields.b = {{ select = "h1", processors = {chain} }}'
    document = extract(PAGE, URL, pickle.loads(pickle.dumps(options(SITE + recipe))))
    assert document.fields == {"a": 25.0, "b": None}
    assert "mill_processors.times failed: ValueError" in document.extraction.recipe["fallbacks"][0]["detail"]


def test_a_site_crawl_still_follows_the_links_that_a_recipe_leaves_out(site, winnow):
    site["/docs/"] = article("start").replace("</nav>", '<a href="/docs/a">A</a></nav>')
    site["/docs/a"] = article("a", extra='<p class="next"><a href="/docs/b">Next</a></p>')
    site["/docs/b"] = article("b")
    (winnow.folder / "r.toml").write_text('[[recipe]]\nhost = "*"\ncontent = "article"\nremove = ".next"')
    assert len(winnow.crawl("site", url=site.url("/docs/"), WINNOW_RECIPES="r.toml").records) == 3


def test_selected_content_is_kept_even_if_the_page_hides_it(options):
    page = PAGE.replace('class="real"', 'class="real" hidden')
    assert "forty sacks" in extract(page, URL, options(SITE + 'content = ".real"')).text


def test_a_forced_engine_and_archetype(options):
    document = extract(PAGE, URL, options(SITE + 'engine = "semantic"\narchetype = "index"'))
    assert (document.extraction.engine, document.refusal.reason) == ("semantic", "index")


def test_a_forced_archetype_does_not_keep_a_wall(options):
    wall = "<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password></form>"
    assert extract(wall, URL, options(SITE + 'content = ".real"\narchetype = "post"')).refusal.reason == "login_wall"


@pytest.mark.parametrize(
    ("rule", "url", "matches"),
    [
        ('host = "Example.com"', "http://www.example.com:8080/a", True),
        ('host = "https://www.example.com/"', "https://example.com/a", True),
        ('host = "example.com"', "https://notexample.com/", False),
        ('host = "example.com"', "https://blog.example.com/", False),
        ('host = "*.example.com"', "https://blog.example.com/", True),
        ('host = "example.com:8080"', "https://example.com/", False),
        ('host = "bücher.example"\npath = "/für"', "https://xn--bcher-kva.example/f%C3%BCr/x", True),
        ('host = "*"', "", True),
        ('host = "*"\npath = "/blog/"', "https://a.example/blog", True),
        ('host = "*"\npath = "/blog"', "https://a.example/blogroll", False),
        ('host = "*"\npath = ["/x", "/*/notes/*"]', "https://a.example/en/notes/1?page=2", True),
    ],
)
def test_matching(options, rule, url, matches):
    assert bool(recipe_for(url, options(f"[[recipe]]\n{rule}").recipes)) == matches


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SITE + "content = ", "not valid TOML"),
        ('host = "a"', "host: .*starts with a line"),
        ('[[recipe]]\ncontent = "p"', "recipe 1: host: is missing"),
        ('[[recipe]]\nhost = "a.example/blog"', "host: .*under the key path"),
        (SITE + SITE + 'contnet = "p"', "recipe 2: contnet: unknown key; did you mean content"),
        (SITE + 'content = "div[["', "content: .*not a valid selector"),
        (SITE + 'content = "p::text"', "content: .*elements are needed"),
        (SITE + "remove = [1]", "remove: must be text"),
        (SITE + 'engine = "fast"', "engine: must be one of auto"),
        (SITE + 'fields.a = { processors = "text" }', "fields.a.select: needs a selector"),
        (SITE + 'fields.a = { select = "p", processors = "shout" }', r"fields.a.processors\[1\]: 'shout' is not one"),
        (SITE + 'fields.a = { select = "p", processors = "no.such" }', "cannot import no.such"),
        (SITE + 'fields.a = { select = "p", processors = "replace" }', "missing .*pattern"),
        (SITE + 'fields.a = { select = "p", processors = { name = "replace", pattern = "(" } }', "wrong argument"),
        (SITE + 'fields.a = { select = "p", processors = ["text", "unwrap"] }', r"\[2\]: unwrap needs an element"),
    ],
)
def test_a_wrong_recipe_names_file_and_key(options, text, message):
    with pytest.raises(InputError, match=rf"recipes\.toml: .*{message}"):
        options(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(options, encoding):
    text = SITE + 'name = "Mühle"\ncontent = ".real"\n'
    assert options(text.replace("\n", "\r\n"), encoding) == options(text)


def test_repr_changes_only_with_the_rules(options):
    assert repr(options(SITE + 'content = "p"')) == repr(options(SITE + '# a comment\ncontent = "p"'))
    assert repr(options(SITE + 'content = "p"')) != repr(options(SITE + 'content = "div"'))
    assert "0x" not in repr(options(SITE + 'content = { select = "p", processors = "copy.copy" }'))


def test_recipes_inside_a_zipped_package(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        egg.writestr("zipped_project/__init__.py", "")
        egg.writestr("zipped_project/sites.toml", SITE)
    monkeypatch.syspath_prepend(tmp_path / "project.egg")
    assert Options.from_settings({"WINNOW_RECIPES": "zipped_project:sites.toml"}).recipes[0].hosts == ("example.com",)
