from lxml import html

from tests.support.pages import article, paragraphs
from tests.support.server import Reply

FOOTER_REPO = '<footer><a href="https://github.com/harbour/theme">Theme</a>'


def test_a_file_shows_archetype_blocks_guard_and_repos(winnow):
    (winnow.folder / "a.html").write_text(article("a", title="Notes \x1b[31m").replace("<footer>", FOOTER_REPO))
    out = winnow.run("explain", "a.html").out
    for expected in (
        "kept as a page record",
        "Archetype   post",
        "did not step in",
        "harbour/theme: rejected (link_position)",
    ):
        assert expected in out
    assert any(line.split()[:1] == ["dropped"] and "in a footer" in line for line in out.splitlines())
    assert "\x1b" not in out


def test_an_address_is_fetched_under_the_usual_rules_and_nothing_is_stored(site, winnow, quick):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    site["/a"] = site["/private"] = article("a")
    result = winnow.run("explain", site.url("/a"), *quick)
    assert result.out.startswith(site.url("/a"))
    assert "kept as a page record" in result.out
    assert "refused as robots" in winnow.run("explain", site.url("/private"), *quick).out
    assert not site.asked("/private")
    assert not winnow.data.exists()


def test_the_coloured_page(winnow):
    page = article(
        "a", extra="<p>Then write &lt;script&gt;alert(1)&lt;/script&gt; in the ledger, as the keeper did.</p>"
    )
    (winnow.folder / "a.html").write_text(page)
    winnow.run("explain", "a.html", "--html", "out.html")
    tree = html.parse(winnow.folder / "out.html").getroot()
    assert paragraphs("a")[0] in [block.text for block in tree.cssselect("li.kept div")]
    assert any("Copyright" in block.text for block in tree.cssselect("li.dropped div"))
    assert not tree.cssselect("script")
    assert winnow.run("explain", "--html", "a.html").out == (winnow.folder / "out.html").read_text(encoding="utf-8")
    assert (winnow.folder / "a.html").read_text() == page


def test_a_mistyped_file_is_no_host(winnow):
    assert "does not exist" in winnow.run("explain", "./missing.html", code=2).err
