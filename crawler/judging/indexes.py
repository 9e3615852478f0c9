"""Indexes: pages whose job is to lead to other pages of the same site.

A run of cards on a plain page or a front page is one by rule. Shops and portals wrap theirs in prose, and articles
stand among cards, so a small fitted model judges the rest.
"""

import json
from functools import cache
from importlib.resources import files
from math import tanh
from pathlib import Path

from crawler.judging.judgement import Judgement
from crawler.judging.layout import MIN_CARDS, Cards, Flow, find_cards, follow_text, is_at_an_index, measure
from crawler.judging.view import MIN_NOTE_CHARS, View

WEIGHTS_FILE = "index_weights.json"
MAX_OWN_SHARE = 0.25  # of a run of cards, in prose that belongs to none of them
MAX_INTRODUCTION_CHARS = 600
MIN_LINKED_SHARE = 0.3  # where plain headings outnumber the cards, as on a product's landing page
MIN_MODELLED_LINKS = 5
MIN_DOUBTFUL_CHANCE = 0.6
MAX_PLAIN_PAGE_BLOCKS = 70
MAX_PLAIN_PAGE_META = 3
MIN_PROSE_SHARE = 0.9
RUN_OF_CARDS_ODDS = 1.5  # added to the model's log-odds: most of the indexes that it learned from are shops
MIN_ARTICLE_CHARS = 1200  # of prose: with this much, a page that declares itself one piece is believed


@cache
def read_weights(path: str) -> dict[str, float]:
    """From a file, or the packaged ones if the path is empty."""
    source = Path(path) if path else files(__package__).joinpath(WEIGHTS_FILE)
    weights: dict[str, float] = json.loads(source.read_bytes())
    return weights


def _chance(measures: dict[str, float], weights: dict[str, float], bonus: float) -> float:
    log_odds = bonus + weights["bias"] + sum([weights[name] * value for name, value in measures.items()])
    return 0.5 + 0.5 * tanh(log_odds / 2)


def _is_one_piece(view: View) -> bool:
    """Whether it declares itself an article or a product, at an address that could be one's."""
    is_declared = view.declares_article or "article:published_time" in view.meta or "Product" in view.schema_types
    last = view.path.rstrip("/").rpartition("/")[2]
    return is_declared and (not view.host or "-" in last or "_" in last or len(last) > 12)


def _own_chars(flow: Flow) -> int:
    """Under linked headings an excerpt may be a whole post."""
    return min(flow.own, flow.prose - flow.under_cards) if flow.headed_cards >= MIN_CARDS else flow.own


def _only_introduces(view: View, cards: Cards, flow: Flow) -> bool:
    """Whether the opening prose leads in to the cards. A short page beside a plain menu has that shape too."""
    are_content = flow.excerpts > MIN_CARDS or len(view.kept_set.intersection(cards.titles)) > MIN_CARDS
    return flow.opening < MAX_INTRODUCTION_CHARS and are_content


def _is_run_of_cards(view: View, cards: Cards, flow: Flow) -> bool:
    count, own = len(set(cards.titles.values())), _own_chars(flow)
    return (
        min(count, flow.later_cards) >= MIN_CARDS
        and own < min(MAX_OWN_SHARE * (flow.prose + flow.linked), view.options.max_wall_chars)
        and (flow.opening < MIN_NOTE_CHARS or _only_introduces(view, cards, flow))
        and (flow.plain_headings <= count or flow.linked > MIN_LINKED_SHARE * flow.total)
        and not _is_one_piece(view)
    )


def _is_plain(view: View) -> bool:
    """A small page with next to no metadata. The model has seen too few like it."""
    return len(view.blocks) <= MAX_PLAIN_PAGE_BLOCKS and len(view.meta) <= MAX_PLAIN_PAGE_META


def _is_front_page_of_posts(view: View, cards: Cards, flow: Flow) -> bool:
    """A product's landing page has cards too, but they are not dated and not its main content."""
    if not view.host or view.path not in ("", "/", "/index.html") or "p=" in view.query:
        return False
    if flow.under_cards > MIN_PROSE_SHARE * flow.prose:
        return True
    return max(len(view.kept_set.intersection(cards.titles)), len(view.tree.findall(".//time"))) >= 2 * MIN_CARDS


def _is_short_piece(view: View, flow: Flow) -> bool:
    """A small page that is prose beside a menu. The model has seen few of those too."""
    if len(view.blocks) > MAX_PLAIN_PAGE_BLOCKS or view.prose_chars < MIN_NOTE_CHARS:
        return False
    is_beside_a_menu = flow.longest_run == flow.prose and 2 * flow.own > flow.linked
    return is_beside_a_menu or view.prose_chars >= MIN_PROSE_SHARE * view.main_chars


def _is_a_teaser_or_two(view: View, cards: Cards, flow: Flow) -> bool:
    """The last page of an archive: a headline, and then only excerpts. A post's own title may be a link too."""
    is_own_title = any(view.path and view.path in href.lower()[-len(view.path) - 1 :] for href in cards.titles.values())
    has_plain_headline = bool(view.headline) and all(view.blocks[index].text != view.headline for index in cards.titles)
    return (
        0 < flow.headed_cards == flow.later_cards < MIN_CARDS
        and flow.under_cards == flow.prose
        and max(flow.prose, view.prose_chars) <= 2 * MIN_NOTE_CHARS * flow.headed_cards
        and has_plain_headline
        and not (is_own_title or _is_one_piece(view))
    )


def _is_docs_overview(view: View, flow: Flow) -> bool:
    """Such a page explains what it links."""
    unlisted = view.prose_chars - (flow.under_cards if flow.headed_cards >= MIN_CARDS else 0)
    is_all_cards = flow.headed_cards >= MIN_CARDS and not flow.opening and not flow.plain_headings
    return view.is_in_docs and unlisted >= MAX_INTRODUCTION_CHARS and not is_all_cards


def index(view: View) -> Judgement | None:
    is_long_piece = view.prose_chars >= MIN_ARTICLE_CHARS and _is_one_piece(view)
    if view.is_given or (is_long_piece and "Product" not in view.schema_types):  # shelves declare their products
        return None
    if view.tab_title.startswith(("Index of /", "Directory listing for /")):
        return Judgement("index", ["It is a web server's listing of a folder."])
    cards = find_cards(view)
    flow = follow_text(view, cards)
    if _is_docs_overview(view, flow):
        return None
    figures = (
        f"It links {len(cards.targets)} pages of its site, {len(set(cards.titles.values()))} of them by title, "
        f"and has {_own_chars(flow):,} characters of prose of its own."
    )
    is_run = _is_run_of_cards(view, cards, flow)
    is_expected = is_run and (_is_plain(view) or is_at_an_index(view) or _is_front_page_of_posts(view, cards, flow))
    if is_expected or _is_a_teaser_or_two(view, cards, flow):
        return Judgement("index", [figures])
    # A shop's shelf that scripts fill has few links too, so the model may still refuse one that it is sure of.
    is_doubtful = not is_run and (len(cards.targets) < MIN_MODELLED_LINKS or _is_short_piece(view, flow))
    if is_doubtful and (len(view.meta) <= MAX_PLAIN_PAGE_META or not view.main_chars):
        return None
    weights = read_weights(view.options.index_weights)
    chance = _chance(measure(view, cards, flow), weights, RUN_OF_CARDS_ODDS if is_run else 0)
    if chance < max(view.options.min_index_chance, MIN_DOUBTFUL_CHANCE if is_doubtful else 0):
        return None
    return Judgement("index", [figures, f"Its layout gives a {chance:.0%} chance of a listing."])
