"""Indexes: pages whose job is to lead to other pages of the same site."""

from crawler.judging.judgement import Judgement
from crawler.judging.view import HEADINGS, View

MIN_CARDS = 3
MAX_EXCERPT_CHARS = 1200


def index(view: View) -> Judgement | None:
    if view.is_given:
        return None
    titles = {
        link.block
        for link in view.content.links
        if link.region == "body"
        and link.text
        and link.block < len(view.blocks)
        and not link.href.startswith("#")
        and not view.is_outbound(link.href)
        and 2 * len(link.text) > len(view.blocks[link.block].text)
    }
    own = room = 0
    for number, block in enumerate(view.blocks):
        if number in titles:
            room = MAX_EXCERPT_CHARS if block.tag in HEADINGS else 0
        elif number in view.kept_set:
            own += max(len(block.text) - room, 0)
            room = max(room - len(block.text), 0)
    listed = titles & view.kept_set
    if len(listed) >= MIN_CARDS and own < 0.3 * view.main_chars:
        return Judgement("index", [f"It lists {len(listed)} pages of its site, with {own} characters of its own."])
    return None
