"""Pages written for these tests, and the parts that they are made of. None is a copy of a real page."""

import random

from crawler.fetched import Fetched
from crawler.options import Options
from crawler.reading import read
from crawler.stages import run_stages

SUBJECTS = [
    "The scheduler",
    "Our cache",
    "Each worker",
    "The first draft",
    "A slow disk",
    "The new index",
    "That queue",
]
VERBS = ["kept up with", "was rebuilt around", "slowed down under", "gave no warning of", "depends heavily on"]
OBJECTS = ["the evening traffic", "a week of retries", "small writes", "the old billing job", "very long documents"]
ENDINGS = [
    "so we measured it again",
    "which nobody had expected",
    "and the graphs agreed",
    "until the limit was raised",
]
TITLES = [
    "Why the queue kept growing at night",
    "A smaller index for the same searches",
    "Notes from moving the billing job",
    "What a slow disk taught us about retries",
    "Reading flame graphs without fear",
    "The cache that made things slower",
    "Counting words in forty languages",
    "How we test a crash at every step",
]
MENU = '<nav><a href="/">Home</a> <a href="/blog/">Blog</a> <a href="/about">About</a></nav>'
FOOTER = '<footer><p>© 2026 Field Notes. <a href="/privacy">Privacy</a></p></footer>'


def sentences(count, seed=0):
    pick = random.Random(seed).choice
    return " ".join(f"{pick(SUBJECTS)} {pick(VERBS)} {pick(OBJECTS)}, {pick(ENDINGS)}." for _ in range(count))


def paragraphs(count, seed=0):
    return "".join(f"<p>{sentences(4, f'{seed}/{number}')}</p>" for number in range(count))


def bare(title, body, head=""):
    head = f'<meta charset="utf-8"><title>{title}</title>{head}'
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def page(title, main, head="", after=""):
    return bare(title, f"{MENU}<main>{main}</main>{after}{FOOTER}", head)


def post(title, body, head="", after=""):
    return page(title, f"<article><h1>{title}</h1>{body}</article>", head, after)


def link(url, text):
    return f'<a href="{url}">{text}</a>'


def repo(slug, text=None):
    return link(f"https://github.com/{slug}", text or slug.split("/")[1])


def stories(count=5, urls=()):
    urls = list(urls) or [f"https://source{number}.example/2026/story-{number}" for number in range(count)]
    return "".join(f"<h3>{link(url, TITLES[n])}</h3><p>{sentences(2, n)}</p>" for n, url in enumerate(urls))


def cards(count=6, excerpt=2):
    return "".join(
        f"<article><h2>{link(f'/blog/post-{n}', TITLES[n])}</h2><p>{sentences(excerpt, n)}</p></article>"
        for n in range(count)
    )


def awesome(count=6, owner="owner{}"):
    lines = [f"- [tool{n}](https://github.com/{owner.format(n)}/tool{n}) - Does job number {n}." for n in range(count)]
    return "# Awesome Tools\n\n## Parsers\n\n" + "\n".join(lines) + "\n"


def pdf(*pages, title="", author="", date="", trailer=""):
    """A PDF with one font. Each page is a list of (type size, text) lines; a size of 0 leaves a gap."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    objects.append(f"<</Title({title})/Author({author})/CreationDate({date})>>")
    kids = []
    for lines in pages:
        drawn, y = [], 780
        for size, text in lines:
            y -= (size or 10) + 3
            drawn.append(f"BT /F1 {size} Tf 50 {y} Td ({text}) Tj ET" if size else "")
        stream = "\n".join(drawn)
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        resources = "/Resources<</Font<</F1 3 0 R>>>>/MediaBox[0 0 595 842]"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"<</Size {size}/Root 1 0 R/Info 4 0 R{trailer}>>"
    end = f"xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF"
    return (body + end).encode("latin-1")


def locked_pdf():
    key = "<" + "5a" * 32 + ">"
    lock = f"/ID[<{'01' * 16}><{'01' * 16}>]/Encrypt<</Filter/Standard/V 1/R 2/O{key}/U{key}/P -4>>"
    return pdf([(10, sentences(1))], trailer=lock)


def judge(body, url="https://fieldnotes.example/blog/a-page", options=None, **fetched):
    options = options or Options()
    return run_stages(read(Fetched(url, body, **fetched), options), options)


def as_list(text, url="https://github.com/curator/the-list", media_type="text/markdown", **more):
    return judge(text, url, headers={"content-type": media_type}, as_list=True, **more)


def reason(document):
    return document.refusal.reason if document.refusal else None


def verdicts(document):
    return {each.slug: (each.verdict, each.reason) for each in document.repos}


def _comment(number):
    byline = f"{link(f'user?id=u{number}', f'u{number}')} {link(f'item?id=10{number}', f'{number} hours ago')}"
    reply = link(f"reply?id=10{number}", "reply")
    said = f'<div class="commtext">{sentences(3, number)}</div>'
    return f'<tr class="athing comtr"><td><div>{byline}</div>{said}<p>{reply}</p></td></tr>'


SIGN_IN = (
    '<form method="post"><label>Email <input name="u"></label><label>Password <input type="password" name="p"></label>'
    "<button>Continue</button></form>"
)
SCRIPT_NOTICE = "<noscript>This site requires JavaScript to run correctly. Please turn on JavaScript.</noscript>"

# By archetype: a path that suits it, and the page.
ARCHETYPES = {
    "post": ("/blog/queues", post(TITLES[0], paragraphs(5))),
    "announcement": ("/blog/lantern", post("Introducing Lantern", paragraphs(4, 1))),
    "docs": ("/docs/retries", post("Retries", paragraphs(3, 2) + "<pre><code>retry(times=3)</code></pre>")),
    "pointer": (
        "/abs/2601.01234",
        page(
            "[2601.01234] Queues at Night",
            f"<h1>Queues at Night</h1><blockquote>Abstract: {sentences(8, 3)}</blockquote>",
            '<meta name="citation_title" content="Queues at Night">'
            '<meta name="citation_pdf_url" content="https://arxiv.org/pdf/2601.01234">',
        ),
    ),
    "release": ("/acme/lantern/releases/tag/v1.2.0", post("Release v1.2.0 · acme/lantern", paragraphs(2, 4))),
    "thread": (
        "/item?id=100",
        bare(
            "Why the queue kept growing | Hacker News",
            f"<center><table><tr><td>{link('news', 'Hacker News')} {link('newest', 'new')}</td></tr>"
            f"<tr><td>{link('https://fieldnotes.example/queues', TITLES[0])}</td></tr>"
            f"<tr><td><table>{''.join(map(_comment, range(2, 8)))}</table></td></tr></table></center>",
        ),
    ),
    "list": (
        "/awesome-tools",
        post(
            "Awesome Tools",
            "<h2>Parsers</h2><ul>"
            + "".join(f"<li>{repo(f'owner{n}/tool{n}')} - {sentences(1, n)}</li>" for n in range(10))
            + "</ul>",
        ),
    ),
    "digest": ("/weekly/41", post("Field Notes Weekly #41", stories())),
    "index": ("/blog/", page("Blog", "<h1>Blog</h1>" + cards())),
    "media": (
        "/talks/queues",
        page(
            "Queues at night",
            f'<h1>Queues at night</h1><video src="/talk.mp4"></video><p>{sentences(2, 5)}</p>',
            '<meta property="og:type" content="video.other">',
        ),
    ),
    "js_wall": ("/app", bare("App", f'{SCRIPT_NOTICE}<div id="root"></div><script src="/app.js"></script>')),
    "login_wall": ("/login", page("Sign in", "<h1>Sign in</h1>" + SIGN_IN)),
    "paywall": (
        "/news/rates",
        post("Rates rise again", paragraphs(2, 6) + "<div><h2>Subscribe to continue reading</h2></div>"),
    ),
    "bot_wall": ("/guarded", bare("Just a moment...", "<h1>Checking your browser</h1><script>_cf_chl_opt={}</script>")),
    "consent_wall": (
        "/choices",
        bare(
            "Before you continue",
            "<h1>Before you continue</h1><p>We use cookies and data to deliver our services and to measure how they "
            "are used.</p><form><button>Reject all</button><button>Accept all</button></form>",
        ),
    ),
    "not_found": ("/gone", page("Page not found | Field Notes", "<h1>404</h1><p>That page has moved or gone.</p>")),
    "http_error": ("/down", bare("503 Service Unavailable", "<h1>Service Unavailable</h1><p>Try again later.</p>")),
    "thin": ("/soon", page("Soon", "<h1>Coming soon</h1><p>Stay tuned.</p>")),
}
