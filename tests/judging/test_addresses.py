import base64
import json
import zlib
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.addresses.github import home_repo, parse_slug, repo_root, repo_slug
from crawler.addresses.identifiers import identify
from crawler.addresses.sites import site_name
from crawler.addresses.trackers import identifies_reader, unwrap


@pytest.mark.parametrize(
    ("url", "slug", "is_root"),
    [
        ("https://github.com/Acme/Lantern", "Acme/Lantern", True),
        ("http://www.GitHub.com/acme/lantern.git/", "acme/lantern", True),
        ("https://github.com/acme/lantern.js?tab=readme-ov-file#usage", "acme/lantern.js", True),
        ("https://github.com/Qix-/color.", "Qix-/color", True),
        ("https://github.com/acme/.github", "acme/.github", True),
        ("git@github.com:acme/lantern.git", "acme/lantern", True),
        ("https://github.com/acme/lantern/blob/main/a.md", "acme/lantern", False),
        ("https://github.com/acme", None, False),
        ("https://github.com/acme/..", None, False),
        ("https://github.com/topics/python", None, False),
        ("https://github.com/Sponsors/acme", None, False),
        ("https://gist.github.com/acme/0a1b", None, False),
        ("https://github.com.example/acme/lantern", None, False),
        ("https://example.org/?u=https://github.com/acme/lantern", None, False),
    ],
)
def test_repo_links(url, slug, is_root):
    assert repo_slug(url) == slug
    assert repo_root(url) == (slug if is_root else None)


@pytest.mark.parametrize(
    ("text", "slug"),
    [(" acme/lantern.js ", "acme/lantern.js"), ("example.org/page", None), ("a/b/c", None), ("localhost:80/a", None)],
)
def test_typed_slugs(text, slug):
    assert parse_slug(text) == slug


def test_a_raw_readme_belongs_to_its_repo():
    assert home_repo("http://127.0.0.1:8000/raw/acme/list/HEAD/README.md") == "acme/list"
    assert home_repo("https://raw.githubusercontent.com/acme/list/main/README.md") == "acme/list"
    assert home_repo("https://example.org/acme/list/README.md") is None


SAME = {
    ("paper", "arxiv:1706.03762"): [
        "https://arxiv.org/abs/1706.03762v7",
        "http://browse.arxiv.org/pdf/1706.03762.pdf#page=2",
        "https://arxiv.org/html/1706.03762v2/",
        "https://doi.org/10.48550/arXiv.1706.03762",
        "https://huggingface.co/papers/1706.03762",
    ],
    ("paper", "arxiv:math/0309136"): ["https://arxiv.org/abs/math.GT/0309136", "https://arxiv.org/pdf/math/0309136v1"],
    ("paper", "doi:10.1016/s0140-6736(20)30183-5"): [
        "https://doi.org/10.1016/S0140-6736(20)30183-5",
        "http://dx.doi.org/10.1016%2FS0140-6736%2820%2930183-5).",
        "https://journal.example/doi/full/10.1016/S0140-6736(20)30183-5",
    ],
    ("dataset", "doi:10.5281/zenodo.12"): ["https://doi.org/10.5281/zenodo.12"],
    ("model", "hf:acme/lantern-1.5"): [
        "https://hf.co/Acme/Lantern-1.5",
        "https://huggingface.co/acme/lantern-1.5/tree/main",
    ],
    ("dataset", "hf:datasets/acme/logs"): ["https://huggingface.co/datasets/acme/logs/viewer/default?row=1"],
    ("space", "hf:spaces/acme/demo"): ["https://huggingface.co/spaces/acme/demo"],
    ("dataset", "kaggle:datasets/acme/logs"): ["https://www.kaggle.com/datasets/Acme/logs/versions/3"],
    ("model", "kaggle:models/acme/lantern"): ["https://kaggle.com/models/acme/lantern/pyTorch/small/2"],
    ("competition", "kaggle:competitions/logs"): ["https://www.kaggle.com/c/logs/overview"],
    ("model", "ollama:library/lantern"): [
        "https://ollama.com/library/Lantern",
        "https://ollama.com/library/lantern:latest",
    ],
    ("model", "ollama:library/lantern:8b"): ["https://ollama.com/library/lantern:8b"],
    ("pdf", "pdf:https://example.org/A.PDF"): ["https://example.org/A.PDF?utm_source=x#page=3"],
}


@pytest.mark.parametrize("identity", SAME)
def test_every_address_of_a_thing_has_its_id(identity):
    for url in SAME[identity]:
        found = identify(url)
        assert (found.kind, found.id) == identity
        assert identify(found.url).id == found.id


@pytest.mark.parametrize(
    "url",
    [
        "https://arxiv.org/list/cs.AI/recent",
        "https://arxiv.org/html/1706.03762v2/x1.png",
        "https://arxiv.org.example/abs/1706.03762",
        "https://huggingface.co/acme",
        "https://huggingface.co/blog/lantern",
        "https://huggingface.co/datasets/acme",
        "https://huggingface.co/acme/lantern/discussions/3",
        "https://www.kaggle.com/datasets/acme/logs/discussion/1",
        "https://ollama.com/blog/lantern",
        "https://github.com/acme/papers/blob/main/a.pdf.md",
    ],
)
def test_a_page_about_a_thing_is_not_the_thing(url):
    assert identify(url) is None


TARGET = "https://source.example/a?id=7"


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def through_ses(url):
    return f"https://tracking.tldrnewsletter.com/CL0/{quote(url, safe='')}/1/READER/sig"


@pytest.mark.parametrize(
    "url",
    [
        through_ses(TARGET),
        through_ses(f"https://www.google.com/url?q={quote(TARGET, safe='')}&sa=D"),
        f"https://click.convertkit-mail4.com/READER/b/{encoded(TARGET.encode())}",
        f"https://link.news.example/click/1.2/{encoded(TARGET.encode())}/READER",
        f"https://substack.com/redirect/2/{encoded(json.dumps({'e': TARGET, 'u': 1}).encode())}.sig",
        f"https://email.mg2.substack.com/c/{encoded(zlib.compress(f'r=READER&l={quote(TARGET)}'.encode()))}",
        f"{TARGET}&mc_eid=READER",
    ],
)
def test_trackers_are_unwrapped(url):
    assert unwrap(url) == TARGET


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://substack.com/redirect/0a-1b?j=READER", "https://substack.com/redirect/0a-1b"),
        (
            "https://a.us1.list-manage.com/track/click?u=1&id=2&e=READER",
            "https://a.us1.list-manage.com/track/click?u=1&id=2",
        ),
        (
            "https://substack.com/app-link/post?post_id=2&token=READER&r=READER",
            "https://substack.com/app-link/post?post_id=2",
        ),
    ],
)
def test_opaque_trackers_lose_the_readers_token(url, expected):
    assert unwrap(url) == expected
    assert not identifies_reader(expected)


def test_a_tracker_that_is_all_token_is_known_as_one():
    assert identifies_reader("https://link.mail.beehiiv.com/ss/c/u001.READER")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/search?r=5&e=1&token=abc#top",
        "https://images.example/fit/aHR0cHM6Ly9leGFtcGxlLm9yZw",
        through_ses("javascript:alert(1)"),
        "https://substack.com/redirect/2/damaged.sig",
    ],
)
def test_other_addresses_are_unchanged(url):
    assert unwrap(url) == url


def test_site_names():
    urls = ["https://blog.acme.co.uk/a", "https://acme.github.io/", "//www.acme.com", "https://acme.substack.com/p/a"]
    assert set(map(site_name, urls)) == {"acme"}


STARTS = [
    "https://github.com/", "https://arxiv.org/abs/", "https://doi.org/10.1000/", "https://hf.co/", "https://[",
    "https://substack.com/redirect/2/", "https://email.mg1.substack.com/c/", "https://click.a.example/aHR0", "",
]  # fmt: skip


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(STARTS), st.text(), st.sampled_from(["", ".pdf", "?r=1"]))
def test_no_address_breaks_the_readers(start, middle, end):
    url = start + middle + end
    assert unwrap(unwrap(url)) == unwrap(url)
    assert (slug := repo_slug(url)) is None or parse_slug(slug) is not None
    assert (found := identify(url)) is None or found.url.startswith("http")
