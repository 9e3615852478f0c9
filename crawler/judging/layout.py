"""Measuring how much a page is a run of cards that lead to other pages of its site."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import log1p

from crawler.addresses.sites import host_of
from crawler.judging.view import HEADINGS, MIN_PROSE_CHARS, View, weight

MIN_TITLE_CHARS = 15  # of a link that is no heading: a shorter one is a tag or a button
MAX_EXCERPT_CHARS = 700  # text after a card's title beyond this is the page's own
MAX_DATE_CHARS = 25  # beside a title
MAX_BYLINE_CHARS = 80  # after one
MAX_CARD_BLOCKS = 8
MAX_HOST_END = 60  # an absolute address names its host within this many characters
MIN_CARDS = 3

_CURRENCIES = ("$", "€", "£", "¥", "₹", "₽", "円", "zł", " kr\n", " usd", " eur\n")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_PAGING = re.compile(r"[/?&](?:page|paged|seite|pg|p|start|offset)[/=-]?[1-9]\d{0,2}(?:$|[/&.#])")
_CONTROLS = (
    "sort",
    "filter",
    "load more",
    "show more",
    " results",
    " items",
    " products",
    "older",
    "next page",
    "trier",
)
_INDEX_SEGMENT = re.compile(
    r"c|cat|categor\w+|kategorie|product-category|collections?|tags?|topics?|sections?|browse|search|authors?|"
    r"archives?|lists?|catalogs?|directory|page|shop|rubrique"
)
_INDEX_ENDING = re.compile(r"blog|news|posts|articles|issues|archives?|newsletters?|shop|products|all|index\.\w+|\d{4}")
_INDEX_ADDRESS = re.compile(
    r"/(?:blog|news|posts?|articles|issues|archives?|newsletters?|page/\d+|(?:tags?|categor\w+)/[^/]+|\d{4}(?:/\d\d)?)"
    r"(?:/|/index\.html?|\.html?)?$"
)
_PIECE_SEGMENT = re.compile(r"p|products?|items?|dp|articles?|posts?|blogs?|docs?|wiki|services?|solutions|story")
_INDEX_CLASS = re.compile(r"(?:^|[ _-])(?:archive|category|collection|list|listing|home|blog|search|tag|plp)(?: |$)")
_PIECE_CLASS = re.compile(r"single|postid|template-product|product-(?:page|view|detail)|article|pdp")
_SHOP_WORD = re.compile(r"\b(?:shop|buy|store|browse|archives?|latest|free shipping)\b")
_ADVICE_WORD = re.compile(r"\b(?:how|what|why|guide|review|tips)\b")
_INDEX_SCHEMAS = frozenset(("CollectionPage", "ItemList", "Blog", "SearchResultsPage", "OfferCatalog"))


@dataclass(slots=True)
class Cards:
    """The body's links to other pages of the site."""

    titles: dict[int, str] = field(default_factory=dict)  # blocks that are little but such a link, with its target
    targets: Counter[str] = field(default_factory=Counter)
    pictured: int = 0
    outbound: int = 0
    inline: int = 0
    paged: bool = False


@dataclass(slots=True)
class Flow:
    """How the body's text runs between the cards."""

    total: int = 0
    linked: int = 0
    prose: int = 0
    own: int = 0  # prose that is no card's excerpt
    longest_run: int = 0  # of prose with no card in it
    opening: int = 0  # prose between the headline and the first card after it
    under_cards: int = 0  # prose in the sections that cards' titles head
    later_cards: int = 0  # after the headline: those before it are a menu
    headed_cards: int = 0
    excerpts: int = 0  # cards that have one
    plain_headings: int = 0
    cut_short: int = 0
    code: int = 0
    labels: list[str] = field(default_factory=list)  # short blocks


def _title_from_above(view: View, cards: Cards, ends: dict[str, int]) -> None:
    """Where a link closes each card, as "Read more" or an empty overlay does, the heading above is its title."""
    if len(ends) < MIN_CARDS:
        return
    for href, end in ends.items():
        above = range(end - 1, max(end - MAX_CARD_BLOCKS, 0) - 1, -1)
        title = next((index for index in above if view.blocks[index].tag in HEADINGS), None)
        if title is not None and view.blocks[title].tag != "h1":
            cards.titles.setdefault(title, href)


def _has_only_a_byline(text: str, title: str) -> bool:
    rest = len(text) - len(title)
    return rest < MAX_DATE_CHARS or (rest < MAX_BYLINE_CHARS and text.startswith(title))


def find_cards(view: View) -> Cards:
    cards, blocks, last = Cards(), view.blocks, len(view.blocks) - 1
    is_home = re.compile("|".join(map(re.escape, view.sites)) or "(?!)").search
    closers: defaultdict[str, dict[str, int]] = defaultdict(dict)  # by their text: targets and blocks
    elsewhere: dict[int, str] = {}  # headings that link another site
    for link in view.content.links if blocks else ():
        if link.region != "body" or not (href := link.href.partition("#")[0]):
            continue
        if ":" in href[:11] and (href[0] != "h" or not is_home(href, 0, MAX_HOST_END)):
            cards.outbound += 1
            if link.text and link.block <= last and blocks[link.block].tag in HEADINGS:
                elsewhere[link.block] = href
            continue
        block, size = blocks[min(link.block, last)], len(link.text)
        if size and (block.tag == "menu" or block.hidden):
            continue
        cards.targets[href] += 1
        if link.wraps_image:
            cards.pictured += 1
        if size > len(block.text):  # it is wrapped round a whole card
            inside = range(link.block, min(link.block + MAX_CARD_BLOCKS // 2, last + 1))
            cards.titles[next((index for index in inside if blocks[index].tag in HEADINGS), link.block)] = href
        elif size and block.tag in HEADINGS and 2 * block.link_chars > len(block.text):
            cards.titles[link.block] = href
        elif 0 < size < 4 and link.text.isdigit():
            cards.paged = cards.paged or _PAGING.search(href) is not None
        elif size >= MIN_TITLE_CHARS and (2 * size > len(block.text) or _has_only_a_byline(block.text, link.text)):
            cards.titles[link.block] = href
        elif size == len(block.text) or not (size or link.wraps_image) or (size and block.text.endswith(link.text)):
            closers[link.text][href] = link.block
        else:
            cards.inline += 1
    if len(elsewhere) > 2 * MIN_CARDS and len(set(map(host_of, elsewhere.values()))) == 1:  # the site's other name
        cards.titles |= elsewhere
        cards.targets.update(elsewhere.values())
    for ends in closers.values():
        _title_from_above(view, cards, ends)
    return cards


def follow_text(view: View, cards: Cards) -> Flow:
    flow, titles = Flow(), cards.titles
    run = room = 0
    card_tag = ""  # of the linked heading that the text is under
    cards_are_h1 = sum(view.blocks[index].tag == "h1" for index in titles) >= MIN_CARDS
    opening: bool | None = None  # whether the text is between the headline and the first card
    for index, block in enumerate(view.blocks):
        tag = block.tag
        if block.region != "body" or tag == "menu" or block.hidden:
            continue
        size = weight(block.text)
        linked = block.link_chars and block.link_chars * size // len(block.text)
        flow.total += size
        flow.linked += linked
        if tag in HEADINGS and (not card_tag or tag <= card_tag):
            card_tag = tag if index in titles else ""
        if tag == "h1" and opening is None and not (cards_are_h1 and card_tag):
            opening, card_tag, room = True, "", 0
            flow.later_cards = 0
        elif index in titles:
            flow.later_cards += 1
            flow.headed_cards += tag in HEADINGS
            run, room = 0, MAX_EXCERPT_CHARS
            opening = opening and not flow.opening and tag not in HEADINGS
        elif tag in HEADINGS:
            flow.plain_headings += not card_tag
        elif size < MIN_PROSE_CHARS:
            flow.labels.append(block.text)
        elif 2 * linked < size:
            flow.prose += size
            flow.excerpts += room == MAX_EXCERPT_CHARS
            flow.under_cards += size if card_tag else 0
            flow.own += max(size - room, 0)
            flow.opening += size if opening else 0
            flow.cut_short += block.text.endswith(("…", "...", "…]"))
            flow.code += tag == "pre"
            run, room = run + size, max(room - size, 0)
            flow.longest_run = max(flow.longest_run, run)
    if flow.excerpts < MIN_CARDS:  # prose after the last link of a menu is no excerpt
        flow.own = flow.prose
    return flow


def is_at_an_index(view: View) -> bool:
    """Whether the address is one where sites list their posts."""
    return bool(view.host) and _INDEX_ADDRESS.search(view.path) is not None


def _address_measures(view: View) -> dict[str, float]:
    segments = [segment for segment in view.path.split("/") if segment]
    last = segments[-1] if segments else ""
    return {
        "front_page": bool(view.host) and not segments and "id=" not in view.query and "p=" not in view.query,
        "slug_words": log1p(last.count("-") + last.count("_")),
        "plural_slug": last.removesuffix(".html").endswith("s"),
        "depth": log1p(len(segments)),
        "docs_path": view.is_in_docs,
        "dated_path": bool(_YEAR.search(view.path)) and len(last) > 4,
        "index_path": any(map(_INDEX_SEGMENT.fullmatch, segments[:-1])),
        "index_ending": _INDEX_ENDING.fullmatch(last) is not None,
        "piece_path": any(map(_PIECE_SEGMENT.fullmatch, segments[:-1])),
    }


def _declared_measures(view: View) -> dict[str, float]:
    body = view.tree.find("body")
    names = "" if body is None else body.get("class", "").lower()
    og_type, title = view.meta.get("og:type", ""), view.tab_title[:200].lower()
    return {
        "article_schema": view.declares_article,
        "product_schema": og_type in ("product", "og:product") or bool(view.schema_types & {"Product", "ProductGroup"}),
        "index_schema": bool(view.schema_types & _INDEX_SCHEMAS),
        "article_type": og_type == "article",
        "publication_time": "article:published_time" in view.meta,
        "index_class": _INDEX_CLASS.search(names) is not None,
        "piece_class": _PIECE_CLASS.search(names) is not None,
        "title_words": log1p(view.headline.count(" ")),
        "plural_headline": view.headline.endswith("s"),
        "dated": view.content.metadata.published is not None,
        "signed": bool(view.content.metadata.authors),
        "shop_title": _SHOP_WORD.search(f"{title} {view.meta.get('description', '')[:40].lower()}") is not None,
        "advice_title": _ADVICE_WORD.search(title) is not None,
        "no_headline": not view.headline,
    }


def measure(view: View, cards: Cards, flow: Flow) -> dict[str, float]:
    labels = "\n".join(flow.labels).lower()
    titled = set(cards.titles.values())
    below = view.path.rstrip("/") + "/"
    repeats = Counter(flow.labels).most_common(1)
    total = flow.total + 1
    return {
        "cards": log1p(len(titled)),
        "headed_cards": log1p(flow.headed_cards),
        "twice_linked_cards": log1p(sum(cards.targets[href] > 1 for href in titled)),
        "cards_below": log1p(sum(below in href for href in titled) if len(below) > 1 else 0),
        "excerpts": log1p(flow.excerpts),
        "pictured_links": log1p(cards.pictured),
        "inline_links": log1p(cards.inline),
        "outbound_links": log1p(cards.outbound),
        "paged": cards.paged,
        "linked_share": flow.linked / total,
        "prose_share": flow.prose / total,
        "own_share": flow.own / total,
        "under_cards_share": flow.under_cards / (flow.prose + 1),
        "run_share": flow.longest_run / total,
        "own": log1p(flow.own / 100),
        "longest_run": log1p(flow.longest_run / 100),
        "opening": log1p(flow.opening / 100),
        "plain_headings": log1p(flow.plain_headings),
        "cut_short": log1p(flow.cut_short),
        "code": log1p(flow.code),
        "labels": log1p(len(flow.labels)),
        "images": log1p(len(view.content.figures)),
        "kept_prose": log1p(view.prose_chars / 100),
        "kept_cards": log1p(len(view.kept_set.intersection(cards.titles))),
        "kept_linked_share": sum([block.link_chars for block in view.main]) / (view.main_chars + 1),
        "prices": log1p(sum(map(labels.count, _CURRENCIES))),
        "controls": log1p(sum(map(labels.__contains__, _CONTROLS))),
        "repeated_label": log1p(repeats[0][1] if repeats else 0),
        **_address_measures(view),
        **_declared_measures(view),
    }
