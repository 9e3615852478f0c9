"""The network, written once for two libraries: PyTorch trains it and NumPy runs it.

Blocks and groups each hold a vector. In every round a group reads its blocks and its parent; then a block reads its
groups, its neighbours, its heading and the page.
"""

from collections.abc import Mapping
from typing import Any, Protocol

from crawler.extraction.model.features import Features

PAGE_TYPES = ("article", "forum", "product", "listing", "collection", "documentation", "service")
ANCESTOR_SCALE = 0.25  # keeps the sum over a typical block's ancestors near the size of one of them


class Operations(Protocol):
    """What the two libraries spell differently. All work along the first axis, except `join`."""

    def take(self, rows: Any, indexes: Any) -> Any: ...
    def bag(self, table: Any, ids: Any) -> Any: ...
    def join(self, parts: list[Any]) -> Any: ...
    def stack(self, parts: list[Any]) -> Any: ...
    def sums_before(self, rows: Any) -> Any: ...
    def activate(self, rows: Any) -> Any: ...


def forward(weights: Mapping[str, Any], page: Features, do: Operations) -> tuple[Any, Any]:
    """The log-odds that each block is content, and the logits of each page's type."""

    def layer(name: str, *inputs: Any) -> Any:
        rows = (do.join(list(inputs)) if len(inputs) > 1 else inputs[0]) @ weights[name]
        rows += weights[name + "_bias"]
        return rows

    take = do.take
    names = do.bag(weights["names"], page.names)
    words = do.bag(weights["words"], page.words)
    first_words = take(weights["first_words"], page.words[0])
    blocks = do.activate(layer("blocks", page.blocks, take(names, page.block_names), words, first_words))
    groups = do.activate(layer("groups", page.groups, take(names, page.group_names)))
    declared = take(names, page.page_names).reshape(len(page.roots), -1)

    before, after, heading, window_start, window_end = page.neighbours
    introductions = take(before, page.starts)  # the block before each group, often its heading
    mass = do.sums_before(page.weights)
    group_mass = take(mass, page.ends) - take(mass, page.starts)
    mass_before = mass[1:] - take(mass, window_start)
    mass_after = take(mass[1:], window_end) - mass[:-1]
    for step in range(sum(name.endswith("_up") for name in weights)):
        sums = do.sums_before(blocks * page.weights)
        inside = (take(sums, page.ends) - take(sums, page.starts)) / group_mass
        groups = groups + do.activate(
            layer(f"{step}_up", groups, inside, take(blocks, page.starts), take(blocks, introductions))
        )
        whole = do.activate(layer(f"{step}_page", take(inside, page.roots), take(groups, page.roots), declared))
        ancestors = take(do.sums_before(take(do.stack([groups, -groups]), page.tour))[1:], page.entries)
        around = do.activate(
            layer(
                f"{step}_down", groups, take(groups, page.parents), ancestors * ANCESTOR_SCALE, take(whole, page.pages)
            )
        )
        seen = layer(
            f"{step}_across",
            blocks,
            take(around, page.owners),
            take(blocks, before),
            take(blocks, after),
            take(blocks, heading),
            (sums[1:] - take(sums, window_start)) / mass_before,
            (take(sums[1:], window_end) - sums[:-1]) / mass_after,
        )
        blocks = blocks + layer(f"{step}_out", do.activate(seen))
    return layer("score", blocks)[:, 0], layer("page_type", whole)
