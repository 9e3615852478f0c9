import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.addresses.canonical import canonical, clean, resolve
from crawler.addresses.typed import is_address, with_scheme
from crawler.dedup.claims import believed_address
from spiders.routes.site_scope import Scope

word = st.text("abcXYZ019-_~é日 +", min_size=1, max_size=8)
hosts = st.sampled_from(["example.org", "WWW.Example.org:8080", "bücher.example", "127.0.0.1:81", "[::1]"])
pairs = st.lists(st.builds("k{}={}".format, word, word), max_size=4)
pages = st.builds(lambda host, path: f"https://{host}/{'/'.join(path)}x", hosts, st.lists(word, max_size=3))


@given(pages, pairs)
def test_a_canonical_address_is_its_own_canonical_form(page, query):
    once = canonical(f"{page}?{'&'.join(query)}")
    assert canonical(once) == once


@given(pages, pairs, st.randoms(use_true_random=False))
def test_order_tracking_fragment_and_password_make_no_difference(page, query, chance):
    noisy = [*query, "utm_source=mail", "fbclid=1"]
    chance.shuffle(noisy)
    other = page.replace("https://", "HTTPS://me:secret@") + f"?{'&'.join(noisy)}#part"
    assert canonical(other) == canonical(f"{page}?{'&'.join(query)}#")


@given(pages, st.integers(0, 999), st.sampled_from(["id", "page", "ref", "source", "r"]))
def test_parameters_that_may_select_content_are_kept(page, number, name):
    assert canonical(f"{page}?{name}={number}") != canonical(f"{page}?{name}={number + 1}")


@given(st.text(st.characters(), max_size=30) | st.builds("http://{}".format, st.text("a.:/@[]%#?\\ 0", max_size=12)))
def test_any_text_gives_a_web_address_or_none(text):
    url = resolve(text, "https://example.org/a/")
    assert url is None or canonical(url).startswith(("http://", "https://"))
    assert not is_address(text) or clean(with_scheme(text))


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("example.org/a?b=1", "https://example.org/a?b=1"),
        ("example.org:8443", "https://example.org:8443"),
        ("localhost:8000/a", "http://localhost:8000/a"),
        (" psf/requests.git ", "https://github.com/psf/requests"),
    ],
)
def test_typed_addresses(typed, address):
    assert with_scheme(typed) == address


@pytest.mark.parametrize(
    "typed", ["Links", "3.14", "mailto:a@example.org", "a@example.org", "javascript:go()", "a b.org"]
)
def test_what_is_no_address(typed):
    assert not is_address(typed)


@pytest.mark.parametrize(
    ("path", "claim", "believed"),
    [
        ("/tides/", "/tides", True),
        ("/on-the-tides?share=mail", "/on-the-tides", True),
        ("/on-the-tides/amp", "/on-the-tides/", True),
        ("/?p=12", "/2025/on-the-tides", True),
        ("/on-the-tides?page=2", "/on-the-tides", False),
        ("/item?sku=2", "/item", False),
        ("/on-the-tides/part-2", "/on-the-tides", False),
        ("/on-the-tides", "/", False),
        ("/on-the-tides", "/another-story", False),
        ("/on-the-tides", "//elsewhere.example/on-the-tides", False),
    ],
)
def test_which_canonical_links_are_believed(path, claim, believed):
    url, claimed = (resolve(each, "https://example.org") for each in (path, claim))
    assert believed_address(url, claimed, "On the tides") == (claimed if believed else url)


@pytest.mark.parametrize(
    ("seed", "inside", "outside"),
    [
        ("/blog", "/blog/a", "/blogs"),
        ("/docs/intro.html", "/docs/other.html", "/other.html"),
        ("/news.html", "/news/a", "/about.html"),
        ("/index.html", "/about.html", "//other.example/"),
        ("/docs/sitemap.xml", "//www.example.org/docs/a", "/a"),
    ],
)
def test_a_sections_scope(seed, inside, outside):
    seed, inside, outside = (resolve(each, "https://example.org") for each in (seed, inside, outside))
    scope = Scope.of(seed)
    assert (scope.has(seed), scope.has(inside), scope.has(outside)) == (True, True, False)
