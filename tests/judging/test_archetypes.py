import json
from dataclasses import replace

import pytest

from crawler.fetched import Fetched
from crawler.judging import judgement
from crawler.judging.archetypes import classify
from crawler.judging.options import JudgingOptions
from crawler.options import Options
from crawler.reading import read
from crawler.stages import run_stages
from tests.judging.pages import (
    ARCHETYPES,
    MENU,
    SCRIPT_NOTICE,
    SIGN_IN,
    TITLES,
    bare,
    cards,
    judge,
    link,
    page,
    paragraphs,
    post,
    reason,
    repo,
    sentences,
    stories,
)

DATED = '<meta property="article:published_time" content="2026-03-02T10:00:00Z">'
NOTE = f"<p>{sentences(4)}</p>"
COOKIES = (
    '<div class="cookie-banner"><p>We use cookies to improve your experience of this site and to measure traffic.</p>'
    "<button>Accept</button></div>"
)


def schema(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


def bullets(items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def test_every_archetype_has_an_example():
    assert set(ARCHETYPES) == set(judgement.ARCHETYPES)


@pytest.mark.parametrize("archetype", ARCHETYPES)
def test_an_example_lands_in_its_archetype(archetype):
    path, html = ARCHETYPES[archetype]
    document = judge(html, f"https://fieldnotes.example{path}")
    assert document.archetype == archetype
    assert reason(document) == (archetype if archetype in judgement.REFUSED_ARCHETYPES else None)


@pytest.mark.parametrize("archetype", ARCHETYPES)
@pytest.mark.parametrize("url", ["", "http://127.0.0.1:8000/page"])
def test_the_outcome_needs_no_telling_address(archetype, url):
    document = judge(ARCHETYPES[archetype][1], url)
    assert reason(document) == (archetype if archetype in judgement.REFUSED_ARCHETYPES else None)


WALLS = {
    "de login": ("login_wall", page("Anmelden – Kundenportal", "<h1>Anmelden</h1>" + SIGN_IN + paragraphs(2))),
    "ja login": ("login_wall", page("ログイン｜手帳", "<h1>ログイン</h1>" + SIGN_IN)),
    "login in a language that is not listed": ("login_wall", page("Ingia", "<h1>Ingia</h1>" + SIGN_IN)),
    "login behind a cookie notice": ("login_wall", bare("Portal", SIGN_IN + COOKIES)),
    "login by e-mail first": (
        "login_wall",
        page("Log in to Lantern", '<h1>Log in</h1><form><input type="email"><button>Next</button></form>'),
    ),
    "members only": ("login_wall", post("Minutes", "<p>You must be logged in to view this page.</p>")),
    "fr missing": ("not_found", page("Page introuvable - Le Carnet", "<h1>Oups !</h1>" + NOTE)),
    "es missing": ("not_found", page("Cuaderno", "<h1>Página no encontrada</h1>" + cards(4))),
    "zh missing": ("not_found", page("页面不存在 - 笔记", "<p>您访问的页面已被删除。</p>")),
    "chatty missing": ("not_found", page("Field Notes", "<h1>Oops! That page can’t be found.</h1>" + NOTE)),
    "missing in a language that is not listed": ("not_found", page("404 - Haipatikani", NOTE)),
    "missing, said in the text": (
        "not_found",
        page("Field Notes", "<h1>Lost?</h1><p>Sorry, the page you are looking for does not exist or was moved.</p>"),
    ),
    "press and hold": ("bot_wall", bare("Shop", '<div id="px-captcha"></div><p>Press &amp; hold to go on.</p>')),
    "proof of work": ("bot_wall", bare("Espera", '<script id="anubis_challenge">{}</script>' + NOTE)),
    "ru robot": ("bot_wall", bare("Ой!", "<h1>Подтвердите, что вы не робот</h1>" + NOTE)),
    "captcha form": ("bot_wall", bare("Dogrulama", '<form><div class="g-recaptcha"></div><button>OK</button></form>')),
    "interruption": ("bot_wall", bare("Pardon Our Interruption", "<h1>Pardon Our Interruption</h1>" + paragraphs(2))),
    "de paywall": ("paywall", post("Mieten steigen", NOTE, after="<div><p>Jetzt weiterlesen mit Plus</p></div>")),
    "fr paywall": ("paywall", post("Les loyers", paragraphs(9) + "<p>Il vous reste 62% de cet article à lire.</p>")),
    "es paywall": ("paywall", post("Alquileres", NOTE + "<div>Contenido exclusivo para suscriptores</div>")),
    "declared paywall": (
        "paywall",
        post("Vuokrat", NOTE, schema(**{"@type": "NewsArticle", "hasPart": {"isAccessibleForFree": "False"}})),
    ),
    "paywall in a language that is not listed": (
        "paywall",
        post("Vuokrat", NOTE + '<div id="paywall-box">Tilaa</div>', '<meta property="og:type" content="article">'),
    ),
    "members' post": ("paywall", post("Rents", paragraphs(12) + "<h2>This post is for paying subscribers only</h2>")),
    "substack preview": (
        "paywall",
        post(
            "Rents",
            paragraphs(15) + '<div class="paywall" aria-label="Paywall"><h2>Claim my free post</h2></div>',
            '<link rel="preconnect" href="https://substackcdn.com">',
        ),
    ),
    "de consent": (
        "consent_wall",
        bare(
            "Das Tagblatt",
            "<h1>Willkommen</h1><p>Lesen Sie mit Werbung und Tracking. Ihre Einwilligung können Sie jederzeit "
            "widerrufen.</p><button>Zustimmen und weiter</button>",
        ),
    ),
    "empty shell": ("js_wall", bare("Lantern", '<div id="app"></div><script src="/a.js"></script>')),
    "shell with a menu": ("js_wall", page("Lantern", '<p>Loading…</p><script src="/a.js"></script>')),
    "shell with a hidden sign-in form": (
        "js_wall",
        bare("Forum", '<form id="hidden-login"><input type="password"></form><script src="/a.js"></script>'),
    ),
    "de shell": ("js_wall", bare("Portal", "<p>Bitte aktivieren Sie JavaScript, um diese Anwendung zu nutzen.</p>")),
    "scripted index of linked teasers": ("js_wall", page("Notes", cards(5), after=SCRIPT_NOTICE)),
    "scripted index of plain teasers": (
        "js_wall",
        page("Notes", "".join(f"<div>{title} {n}</div>" for n in range(3) for title in TITLES), after=SCRIPT_NOTICE),
    ),
}


@pytest.mark.parametrize("name", WALLS)
def test_walls(name):
    expected, html = WALLS[name]
    assert reason(judge(html)) == expected


@pytest.mark.parametrize(
    ("status", "headers", "body", "expected"),
    [
        (403, {}, bare("403 Forbidden", "<h1>Forbidden</h1>"), "http_error"),
        (403, {}, bare("Access denied", "<h1>Access denied</h1>"), "http_error"),
        (403, {}, bare("Access Denied", "<p>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net&#47;18</p>"), "bot_wall"),
        (403, {}, ARCHETYPES["bot_wall"][1], "bot_wall"),
        (403, {"cf-mitigated": "challenge"}, "", "bot_wall"),
        (202, {"x-amzn-waf-action": "challenge"}, "", "bot_wall"),
        (401, {}, "", "login_wall"),
        (402, {}, "", "paywall"),
        (404, {}, ARCHETYPES["post"][1], "not_found"),
        (410, {"content-type": "application/json"}, "{}", "not_found"),
        (429, {"content-type": "text/plain"}, "slow down", "http_error"),
        (500, {}, ARCHETYPES["post"][1], "http_error"),
        (999, {}, "", "login_wall"),
        (200, {"x-datadome": "protected"}, ARCHETYPES["post"][1], None),
    ],
)
def test_status_and_headers(status, headers, body, expected):
    document = judge(body, status=status, headers=headers)
    assert reason(document) == expected
    assert expected is None or str(status) in document.refusal.detail


CITED = "".join(
    f"<p>{sentences(1, n)} As {link(f'https://paper{n}.example/a', 'one study')} and "
    f"{link(f'https://blog{n}.example/b', 'a reply to it')} show, it matters. {sentences(1, -n)}</p>"
    for n in range(8)
)
KEPT = {
    "a short note": post("A note", NOTE),
    "one plain paragraph": f"<html><body><p>{sentences(1)}</p></body></html>",
    "a note in Chinese": post("随笔", "<p>今天把队列的上限调高了，夜里的积压终于消失了，明天再看看图表。</p>"),
    "a note in Chinese with related posts": post(
        "随笔", "<p>今天把队列的上限调高了，夜里的积压终于消失了，明天再看看图表。</p>" * 3, after=cards(3, 0)
    ),
    "a note whose title links to itself": bare(
        "A note", f"<h1>Field Notes</h1><h2>{link('/blog/a-page', 'A note')}</h2>{NOTE}"
    ),
    "a poem": post(
        "Night", "<p>" + "<br>".join(["the queue grows long", "the disk is slow", "we wait till dawn"] * 3) + "</p>"
    ),
    "a table": post(
        "Limits", "<table>" + "".join(f"<tr><td>limit {n}</td><td>{n} MB</td></tr>" for n in range(9)) + "</table>"
    ),
    "a note with the script notice": post("A note", NOTE, after=SCRIPT_NOTICE),
    "a note beside a sign-in box": post("A note", NOTE, after=f"<aside>{SIGN_IN}</aside>"),
    "a note under a cookie notice": post("A note", NOTE, after=COOKIES),
    "a note with related posts": post("A note", NOTE, after=f"<section><h2>Related</h2>{cards(3, 1)}</section>"),
    "a note with a captcha for comments": post("A note", NOTE, after='<form><div class="g-recaptcha"></div></form>'),
    "a note about captchas": post(
        "Are you a robot?", "<p>Sites ask you to verify you are human far too often.</p>" + NOTE
    ),
    "a note about a challenge's code": post("Just a moment...", "<pre>window._cf_chl_opt = {}</pre>" + NOTE, DATED),
    "a note about paywalls": post("On paywalls", NOTE + "<p>Nobody likes to see “Subscribe to continue reading”.</p>"),
    "a note about 404s": post("How to fix 404 Not Found in nginx", NOTE),
    "a note about cookies": post(
        "Cookies", "<p>A cookie is sent back with every request to its site.</p>" + NOTE, after=COOKIES
    ),
    "a note about logins": post("Sign in with a passkey", NOTE + SIGN_IN),
    "a note about scripts": post("No scripts", "<p>This blog works without JavaScript, and always will.</p>" + NOTE),
    "a paid article that is whole": post(
        "Rents", paragraphs(9), schema(**{"@type": "Article", "isAccessibleForFree": False})
    ),
    "a free post that asks for subscribers": post(
        "Rents", paragraphs(3) + "<p>Thanks for reading! Subscribe for free to receive new posts.</p>"
    ),
    "an article round a video": post(
        "A talk", '<iframe src="https://www.youtube.com/embed/x"></iframe>' + paragraphs(4)
    ),
    "a link-heavy essay": post("On queues", CITED),
    "a link-heavy essay in a weekly newsletter": post("Weekly #12: On queues", CITED),
    "an essay with references": post(
        "On queues",
        paragraphs(3)
        + "<h2>References</h2>"
        + bullets(f"{link(f'https://journal{n}.example/{n}', TITLES[n])}. {sentences(2, n)}" for n in range(8)),
    ),
    "a few favourite projects": post(
        "On my laptop", bullets(f"{repo(f'o{n}/r{n}')}: {sentences(2, n)}" for n in range(6))
    ),
    "a guide to tools": post("The 6 best profilers", paragraphs(1) + stories(6)),
    "a post with a table of contents": post(
        "Queues",
        bullets(link(f"#s{n}", TITLES[n]) for n in range(5))
        + "".join(f'<h2 id="s{n}">{link(f"/blog/a-page#s{n}", TITLES[n])}</h2>{paragraphs(1, n)}' for n in range(5)),
    ),
    "a short page after a menu, with no headline": bare(
        "Downloads", bullets(link(f"p{n}.html", TITLES[n]) for n in range(8)) + paragraphs(2)
    ),
    "a docs page beside its menu": bare(
        "Retries",
        f"<div>{bullets(link(f'/docs/{n}-{m}', TITLES[n]) for n in range(8) for m in range(5))}</div>"
        f"<div><h1>Retries</h1>{paragraphs(2)}</div>",
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_look_alikes_are_kept(name):
    assert judge(KEPT[name]).refusal is None


def _dated(number):
    return f"<time>2026-03-0{number + 1}</time>"


INDEXES = {
    "an archive of titles": page("Archiv", bullets(f"{_dated(n)} {link(f'/b/{n}', TITLES[n])}" for n in range(8))),
    "a bare list of links": bare("Posts", bullets(link(f"/p{n}.html", f"Post {n}") for n in range(12))),
    "one teaser": page("Notes", "<h1>Notes</h1>" + cards(1)),
    "two teasers": page("Notes", "<h1>Notes</h1>" + cards(2)),
    "three long excerpts": page("Notes", cards(3, 12)),
    "an introduction and cards": page("Notes", f"<h1>Notes</h1>{NOTE}{cards(8)}"),
    "cards that end in a link": page(
        "Noticias",
        "".join(f"<div><h3>{TITLES[n]}</h3>{paragraphs(1, n)}{link(f'/n/{n}', 'Leer más')}</div>" for n in range(5)),
    ),
    "cards inside links": page(
        "Notes",
        "".join(link(f"/n/{n}", f"<div>{_dated(n)}</div><h3>{TITLES[n]}</h3>{paragraphs(1, n)}") for n in range(5)),
    ),
    "cards under empty links": page(
        "Notes",
        "".join(f"<article><h2>{TITLES[n]}</h2>{paragraphs(1, n)}{link(f'/n/{n}', '')}</article>" for n in range(5)),
    ),
    "whole posts with subheadings": page(
        "Notes",
        "".join(
            f"<div><h1>{link(f'/n/{n}', TITLES[n])}</h1>{paragraphs(2, n)}<h2>Results</h2>{paragraphs(3, -n)}</div>"
            for n in range(4)
        ),
    ),
    "short titles in Chinese": page("归档", bullets(link(f"/p/{n}", f"队列的第{n}个故事") for n in range(10))),
    "a shop's shelf": page(
        "Kettles",
        "<h1>Kettles</h1><div>24 products</div><div>Sort by</div>"
        + "".join(
            f"<div>{link(f'/products/k{n}', f'Steel kettle, {n} litres')}<div>€{n}9.00</div></div>" for n in range(24)
        ),
    ),
    "an index with a hidden sign-in box": page("Notes", cards(6, 0), after=f"<div hidden>{SIGN_IN}</div>"),
    "a directory listing": bare(
        "Index of /files",
        "<h1>Index of /files</h1><pre>"
        + "".join(f"{link(f'f{n}.txt', f'f{n}.txt')}   2026-03-02 10:00   4K\n" for n in range(9))
        + "</pre>",
    ),
}


@pytest.mark.parametrize("name", INDEXES)
@pytest.mark.parametrize("url", ["https://fieldnotes.example/writing/", "http://127.0.0.1:8000/docs/"])
def test_indexes(name, url):
    assert reason(judge(INDEXES[name], url)) == "index"


def test_a_mirror_knows_its_own_site_by_the_address_that_it_claims():
    html = page("Notes", cards().replace('href="/', 'href="https://fieldnotes.example/'))
    claimed = html.replace("</head>", '<link rel="canonical" href="https://fieldnotes.example/"></head>')
    assert reason(judge(claimed, "http://127.0.0.1:8000/saved")) == "index"


def test_a_list_of_releases_is_an_index():
    notes = "".join(f"<h2>v1.{n}</h2>{paragraphs(2, n)}" for n in range(4))
    assert reason(judge(page("Releases", notes), "https://github.com/acme/lantern/releases")) == "index"


def test_linkedin():
    invitation = f"<section><h2>Sign in to view more content</h2>{SIGN_IN}</section>"
    landing = page("Field Notes | LinkedIn", f"<h1>Field Notes</h1>{NOTE}{cards(4)}", after=invitation)
    article = post("On queues", paragraphs(2), after=invitation)
    assert reason(judge(landing, "https://www.linkedin.com/newsletters/field-notes-123/")) == "login_wall"
    saved = judge(article, "https://www.linkedin.com/pulse/on-queues-abc")
    assert (saved.archetype, saved.refusal) == ("post", None)


def test_a_saved_linkedin_landing_is_known_by_its_canonical_link():
    claim = '<link rel="canonical" href="https://www.linkedin.com/newsletters/field-notes-123">'
    assert reason(judge(page("Field Notes", NOTE + cards(4), claim), "")) == "login_wall"


def test_a_pointer_names_its_target():
    abstract = judge(ARCHETYPES["pointer"][1], "https://arxiv.org/abs/2601.01234v2")
    assert (abstract.kind, abstract.references[0].url) == ("paper", "https://arxiv.org/pdf/2601.01234")
    landing = judge(
        post("Lantern", f"{NOTE}<p>Get it from {repo('acme/lantern')} today.</p>"), "https://lantern.example/"
    )
    assert (landing.archetype, landing.references[0].url) == ("pointer", "https://github.com/acme/lantern")


@pytest.mark.parametrize(
    ("head", "headers", "expected"),
    [
        ('<link rel="preconnect" href="https://substackcdn.com">', {}, True),
        ("", {"x-served-by": "Substack"}, True),
        ('<link rel="icon" href="https://substackcdn.com/image/a.png">', {}, False),
    ],
)
def test_substack_is_recognised_on_a_custom_domain(head, headers, expected):
    fetched = Fetched("https://notes.example/p/a", post("A note", NOTE, head), headers=headers)
    assert read(fetched, Options()).judgement.substack is expected


def test_the_setting_chooses_what_is_kept():
    options = Options(judging=JudgingOptions(keep_archetypes=("digest",)))
    assert judge(ARCHETYPES["digest"][1], options=options).refusal is None
    assert reason(judge(ARCHETYPES["post"][1], options=options)) == "excluded_archetype"


@pytest.mark.parametrize("archetype", judgement.ARCHETYPES)
@pytest.mark.parametrize("as_list", [False, True])
def test_any_archetype_can_be_forced(archetype, as_list):
    from crawler.formats import to_tree

    fetched, options = Fetched("https://notes.example/a", post("Notes", MENU + stories(2)), as_list=as_list), Options()
    parsed = read(fetched, options)
    forced = classify(to_tree(fetched, options)[0], parsed.content, fetched, options, archetype)
    document = run_stages(replace(parsed, judgement=forced), options)
    assert document.archetype == archetype
    assert (document.refusal is None) == (archetype in judgement.CONTENT_ARCHETYPES and not as_list)
    if archetype == "digest":
        assert len(document.refusal.entries) == 2
