"""Indexes: pages whose job is to lead to other pages of the same site.

A plain run of cards is one by rule. Shops and portals wrap theirs in prose, so a small fitted model judges the rest.
"""

import json
from functools import cache
from importlib.resources import files
from math import tanh

from crawler.judging.judgement import Judgement
from crawler.judging.layout import MIN_CARDS, Cards, Flow, find_cards, follow_text, measure
from crawler.judging.view import MIN_NOTE_CHARS, View

WEIGHTS_FILE = "index_weights.json"
MAX_OWN_SHARE = 0.25  # of a run of cards, in prose that belongs to none of them
MAX_INTRODUCTION_CHARS = 600
MIN_LINKED_SHARE = 0.3  # where plain headings outnumber the cards, as on a product's landing page
MIN_MODELLED_LINKS = 5  # the model has seen no smaller index, and a short note resembles none of its pages
MIN_ARTICLE_CHARS = 2500


@cache
def packaged_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_bytes())
    return weights


def log_odds(measures: dict[str, float], weights: dict[str, float]) -> float:
    return weights["bias"] + sum([weights[name] * value for name, value in measures.items()])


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


def index(view: View) -> Judgement | None:
    if view.is_given or (view.prose_chars >= MIN_ARTICLE_CHARS and view.declares_article and _is_one_piece(view)):
        return None
    if view.tab_title.startswith(("Index of /", "Directory listing for /")):
        return Judgement("index", ["It is a web server's listing of a folder."])
    cards = find_cards(view)
    if len(cards.targets) < MIN_CARDS:
        return None
    flow = follow_text(view, cards)
    figures = (
        f"It links {len(cards.targets)} pages of its site, {len(set(cards.titles.values()))} of them by title, "
        f"and has {_own_chars(flow):,} characters of prose of its own."
    )
    if _is_run_of_cards(view, cards, flow):
        return Judgement("index", [figures])
    if len(cards.targets) < MIN_MODELLED_LINKS:
        return None
    chance = 0.5 + 0.5 * tanh(log_odds(measure(view, cards, flow), packaged_weights()) / 2)
    if chance < view.options.min_index_chance:
        return None
    return Judgement("index", [figures, f"Its layout gives a {chance:.0%} chance of a listing."])
