"""Pages written for the tests. The same seed always gives the same text."""

import random
from html import escape


def words(text):
    return [word.replace("-", " ") for word in text.split()]


SUBJECTS = words("The-keeper A-surveyor Our-team The-ferry Every-pilot The-council One-apprentice The-archivist")
VERBS = words("measured repaired described questioned moved painted recorded weighed compared replaced tested borrowed")
QUALITIES = words("narrow copper weathered silent northern heavy forgotten crooked early bright shallow distant woven")
THINGS = words("lantern bridge ledger engine garden channel archive signal window compass furnace tunnel anchor valve")
JOINTS = words("because-of long-before next-to in-spite-of without along-with instead-of just-after")

NAVIGATION = (
    '<header><nav><a href="/">Home</a> <a href="/about">About</a> <a href="/contact">Contact</a></nav></header>'
)
FOOTER = '<footer><p>Copyright Harbour Notes. All rights reserved.</p><a href="/privacy">Privacy</a></footer>'


def paragraphs(seed, count=6):
    chance = random.Random(str(seed))

    def thing():
        return f"the {chance.choice(QUALITIES)} {chance.choice(THINGS)}"

    def sentence():
        pick = chance.choice
        return f"{pick(SUBJECTS)} {pick(VERBS)} {thing()} {pick(JOINTS)} {thing()}, and then {pick(VERBS)} {thing()}."

    return [" ".join(sentence() for _ in range(4)) for _ in range(count)]


def page(title, main, head=""):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f"<body>{NAVIGATION}<main>{main}</main>{FOOTER}</body></html>"
    )


def article(seed, title=None, texts=None, extra="", head=""):
    title = title or f"Notes on {seed}"
    body = "".join(f"<p>{text}</p>" for text in texts or paragraphs(seed))
    return page(title, f"<article><h1>{escape(title)}</h1>{body}{extra}</article>", head)


def index(paths, extra="", head=""):
    cards = "".join(
        f'<article class="card"><h2><a href="{path}">Notes on the story at {escape(path)}</a></h2>'
        f'<time>3 May 2025</time><p>A short look at the harbour...</p><a href="{path}">Read more</a></article>'
        for path in paths
    )
    return page("All posts", f"<h1>All posts</h1>{cards}{extra}", head)


def section(site, count, prefix="/blog"):
    """An index and its articles. Returns the articles' paths."""
    paths = [f"{prefix}/post-{number}" for number in range(count)]
    for path in paths:
        site[path] = article(path)
    site[f"{prefix}/"] = index(paths)
    return paths


def sitemap(dates):
    entries = "".join(
        f"<url><loc>{url}</loc>{f'<lastmod>{date}</lastmod>' if date else ''}</url>" for url, date in dates.items()
    )
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def rss(urls, bodies=None, generator="Harbour"):
    items = "".join(
        f"<item><title>Post {number}</title><link>{url}</link><pubDate>0{number % 9 + 1} Mar 2025 08:00 GMT</pubDate>"
        f"<content:encoded><![CDATA[{(bodies or {}).get(url, '<p>Text.</p>')}]]></content:encoded></item>"
        for number, url in enumerate(urls)
    )
    return (
        '<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>Harbour</title><generator>{generator}</generator>{items}</channel></rss>"
    )


def awesome(slugs, heading="Tools"):
    entries = "\n".join(
        f"- [{slug.split('/')[1]}](https://github.com/{slug}) - Keeps track of {slug.split('/')[1]} for you."
        for slug in slugs
    )
    return f"# Awesome Harbours\n\n> A curated list of harbour software.\n\n## {heading}\n\n{entries}\n"


def slugs(count, start=0):
    return [f"owner{number}/tool{number}" for number in range(start, start + count)]
