"""Small, plainly marked-up pages, made from the corpus's text.

The corpus holds heavy pages of large sites. Without these the model would meet no hand-written page in training.
"""

from dataclasses import dataclass, field
from html import escape
from random import Random

WRAPPERS = (
    "<article>{}</article>", "<main><article>{}</article></main>", "<main>{}</main>", '<div id="content">{}</div>',
    '<div class="post">{}</div>', '<div role="main">{}</div>', "<div>{}</div>", "<section>{}</section>", "{}",
    '<div class="container"><div class="page">{}</div></div>', '<main><article class="post">{}</article></main>',
    '<table><tr><td>{}</td></tr></table>', '<form id="form1"><div id="main">{}</div></form>',
)  # fmt: skip
BODIES = (
    "{}",
    "{}",
    "{}",
    "<div>{}</div>",
    '<div class="entry-content">{}</div>',
    '<div class="text">{}</div>',
    "<article>{}</article>",
)
HEADERS = (
    "<header>{}</header>",
    "<nav>{}</nav>",
    '<div id="top">{}</div>',
    '<div class="header">{}</div>',
    "<div>{}</div>",
)
SIDES = (
    "<aside>{}</aside>",
    '<div id="sidebar">{}</div>',
    '<div class="side">{}</div>',
    '<section class="related">{}</section>',
    '<div class="more">{}</div>',
)
FOOTERS = (
    "<footer>{}</footer>",
    '<div id="footer">{}</div>',
    '<div class="foot">{}</div>',
    '<div class="bottom">{}</div>',
)
CARD = '<{0} class="card"><h3><a href="/p">{1}</a></h3><p>{2}</p></{0}>'
COMMENT = '<div class="comment"><a href="/u">{}</a><p>{}</p></div>'
BOX = '<div class="{}"><p>{}</p><input><button>Sign up</button></div>'
BOXES = ("newsletter", "subscribe", "promo", "share", "signup", "ad", "cookie-notice", "author-bio", "cta")


@dataclass(slots=True)
class Stock:
    """Text that is not content, from one page."""

    links: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)


def plain_page(title: str, parts: list[str], stock: Stock, random: Random) -> str:
    """`parts` are the content, as top-level elements."""

    def some(texts: list[str], default: str) -> str:
        return escape(random.choice(texts)) if texts else default

    def maybe(chance: float, html: str) -> str:
        return html if random.random() < chance else ""

    def links() -> str:
        anchors = [f'<a href="/{n}">{some(stock.links, "Home")}</a>' for n in range(random.randint(1, 6))]
        listed = "<ul>" + "".join(f"<li>{anchor}</li>" for anchor in anchors) + "</ul>"
        return random.choice((listed, listed, " ".join(anchors)))

    def cards() -> str:
        tag = random.choice(("article", "div"))
        teasers = ((some(stock.links, "More"), some(stock.lines, "")) for _ in range(random.randint(2, 4)))
        return "".join(CARD.format(tag, *teaser) for teaser in teasers)

    def comments() -> str:
        posts = (
            COMMENT.format(some(stock.links, "Ann")[:16], some(stock.lines, "Thanks!"))
            for _ in range(random.randint(1, 3))
        )
        return f'<section id="comments"><h2>Comments</h2>{"".join(posts)}</section>'

    box = BOX.format(random.choice(BOXES), some(stock.footers, "Subscribe"))
    parts = _restyled(parts, random)
    parts.insert(random.randint(1, len(parts)), maybe(0.12, box))
    heading = random.choice(("h1", "h1", "h1", "h2"))
    head = maybe(0.9, f"<{heading}>{escape(title)}</{heading}>") + maybe(0.3, _byline(random))
    if random.random() < 0.15:
        head = f"<header>{head}{parts.pop(0) if len(parts) > 2 else ''}</header>"
    piece = random.choice(WRAPPERS).format(head + random.choice(BODIES).format("".join(parts)))
    side = f"<h3>{some(stock.headings, 'More')}</h3>" + (cards() if random.random() < 0.3 else links())
    foot = random.choice(("<p>{}</p>", "{}")).format(
        some(stock.footers, "© All rights reserved.") + maybe(0.4, " " + links())
    )
    furnished = random.choice((0.0, 0.5, 0.9, 0.9))
    opening = f"<html><head><title>{escape(title)}</title></head><body>"
    if random.random() < 0.06:
        return f"{opening}<table><tr><td>{links()}</td><td>{piece}</td></tr><tr><td>{foot}</td></tr></table>"
    return (
        opening
        + maybe(furnished, random.choice(HEADERS).format(maybe(0.6, '<a href="/">Home</a>') + links()))
        + piece
        + maybe(furnished / 5, comments())
        + maybe(furnished * 0.8, random.choice(SIDES).format(side))
        + maybe(furnished, random.choice(FOOTERS).format(foot))
    )


def _byline(random: Random) -> str:
    line = random.choice(("By Ada Byrne", "By Jo Marsh | 3 May 2021", "12 March 2020", "Posted on June 4, 2019 by Sam"))
    return random.choice(('<p class="byline">{}</p>', '<div class="meta">{}</div>', "<p>{}</p>")).format(line)


def _restyled(parts: list[str], random: Random) -> list[str]:
    """The same content as other authors would mark it up."""
    style = random.random()
    if style < 0.08:
        return [part.replace("<p>", "").replace("</p>", "<br><br>") for part in parts]
    if style < 0.14:
        return [part.replace("<p>", "<div>").replace("</p>", "</div>") for part in parts]
    if style < 0.3:
        tag, size = random.choice(("section", "article", "div")), random.randint(2, 4)
        return [f"<{tag}>{''.join(parts[start : start + size])}</{tag}>" for start in range(0, len(parts), size)]
    return list(parts)
