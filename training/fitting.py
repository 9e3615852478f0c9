"""Fits the network with PyTorch."""

import random
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from crawler.extraction.model import tokens
from crawler.extraction.model.features import Features
from crawler.extraction.model.network import PAGE_TYPES, forward
from crawler.extraction.model.outline import Array
from training.data import NO_TYPE, Example


@dataclass(frozen=True, slots=True)
class Plan:
    """More epochs, a higher rate, a third round and more decay all did no better in cross-validation."""

    width: int = 48
    name_width: int = 24
    word_width: int = 16
    rounds: int = 2

    epochs: int = 8
    pages_per_step: int = 4
    rate: float = 1.2e-3
    decay: float = 0.1
    seed: int = 0
    max_blocks: int = 700  # larger pages are drawn less often, to save time

    dropout: float = 0.1
    number_dropout: float = 0.1
    name_dropout: float = 0.3
    word_dropout: float = 0.4
    nameless_share: float = 0.1  # of pages, seen with no class names at all

    size_power: float = 0.7  # a block's weight grows with its words, but short blocks must be right too
    noisy_loss: float = 1.5  # beyond this, a page's loss grows only as its logarithm
    f1_weight: float = 3.0
    type_weight: float = 0.2
    checked_weight: float = 0.5


# How often an epoch shows each example of these sets and variants. The others are shown once.
DRAWS = {"news": 2.0, "plain": 0.2, "short": 0.2, "thinned": 0.25}


class TorchOperations:
    def __init__(self, dropout: float) -> None:
        self.dropout = dropout
        # Drawing fresh random numbers would cost more than the layers do.
        self.masks = (torch.rand(1 << 22) >= dropout) / (1 - dropout)

    def take(self, rows: Tensor, indexes: Tensor) -> Tensor:
        return rows.index_select(0, indexes)

    def bag(self, table: Tensor, ids: Tensor) -> Tensor:
        return functional.embedding_bag(ids.T, table, mode="sum", padding_idx=tokens.NOTHING)

    def join(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts, 1)

    def stack(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts)

    def sums_before(self, rows: Tensor) -> Tensor:
        return functional.pad(rows.cumsum(0), (0, 0, 1, 0))

    def activate(self, rows: Tensor) -> Tensor:
        if not self.dropout or rows.numel() >= len(self.masks):
            return rows.relu()
        start = random.randrange(len(self.masks) - rows.numel())
        return rows.relu() * self.masks[start : start + rows.numel()].view(rows.shape)


def joined(pages: list[Features]) -> Features:
    """Many pages as one, with their indexes moved along."""
    columns: dict[str, list[Array]] = {each.name: [] for each in fields(Features)}
    all_groups = sum(len(page.starts) for page in pages)
    blocks = groups = names = 0
    for number, page in enumerate(pages):
        size = len(page.starts)
        shifts = {
            **dict.fromkeys(("block_names", "group_names", "page_names"), names),
            **dict.fromkeys(("starts", "ends", "neighbours"), blocks),
            **dict.fromkeys(("parents", "owners", "roots"), groups),
            "pages": number,
            "entries": 2 * groups,
            "tour": groups + (page.tour >= size) * (all_groups - size),
        }
        for name, column in columns.items():
            column.append(getattr(page, name) + shifts[name] if name in shifts else getattr(page, name))
        blocks, groups, names = blocks + len(page.owners), groups + size, names + page.names.shape[1]
    wide = ("words", "names", "neighbours")
    return Features(**{name: np.concatenate(column, int(name in wide)) for name, column in columns.items()})


def _initial_weights(plan: Plan, sample: Features, names: int, words: int) -> dict[str, Tensor]:
    width = plan.width
    shapes = {
        "blocks": (sample.blocks.shape[1] + plan.name_width + plan.word_width + plan.word_width // 2, width),
        "groups": (sample.groups.shape[1] + plan.name_width, width),
        "score": (width, 1),
        "page_type": (width, len(PAGE_TYPES)),
    }
    for step in range(plan.rounds):
        shapes |= {
            f"{step}_{name}": (parts * width, width)
            for name, parts in (("up", 4), ("down", 4), ("across", 7), ("out", 1))
        }
        shapes[f"{step}_page"] = (2 * width + 2 * plan.name_width, width)
    weights = {name: torch.randn(shape) * 0.8 / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    for name, shape in (
        ("names", (names, plan.name_width)),
        ("words", (words, plan.word_width)),
        ("first_words", (words, plan.word_width // 2)),
    ):
        weights[name] = torch.randn(shape) * 0.02
        weights[name][tokens.NOTHING] = 0
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _blur(batch: Features, examples: list[Example], plan: Plan, is_tag: Array, rng: np.random.Generator) -> None:
    """Hide tokens at random, so that no class name or word decides alone."""
    by_page = np.where(rng.random(len(examples)) < plan.nameless_share, 1.0, plan.name_dropout)
    rates = np.repeat(by_page, [example.features.names.shape[1] for example in examples])
    batch.names[(rng.random(batch.names.shape, np.float32) < rates) & ~is_tag[batch.names]] = tokens.NOTHING
    batch.words[(rng.random(batch.words.shape, np.float32) < plan.word_dropout) & (batch.words != tokens.NOTHING)] = (
        tokens.UNKNOWN
    )


def _loss(odds: Tensor, types: Tensor, examples: list[Example], plan: Plan) -> Tensor:
    def column(arrays: list[Any]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays, dtype=np.float32))

    def weights(example: Example) -> Any:
        weight = example.sizes**plan.size_power
        # Against the amount of content, so that a short piece on a long page counts in full.
        scale = 0.8 * (weight * example.labels).sum() + 0.2 * weight.sum() + 10
        return example.trust * weight / scale + plan.checked_weight * example.checked / max(example.checked.sum(), 1)

    labels, sizes = column([each.labels for each in examples]), column([each.sizes for each in examples])
    losses = functional.binary_cross_entropy_with_logits(
        odds, labels, column(list(map(weights, examples))), reduction="none"
    )
    pages = torch.from_numpy(np.repeat(np.arange(len(examples)), [len(each.labels) for each in examples]))
    # Some labelled texts stop halfway. The logarithm keeps such a page from outweighing the rest.
    loss = (plan.noisy_loss * (torch.zeros(len(examples)).index_add(0, pages, losses) / plan.noisy_loss).log1p()).sum()
    kept = odds.sigmoid() * sizes
    right, found, wanted = torch.zeros(3, len(examples)).index_add(
        1, pages, torch.stack([kept * labels, kept, sizes * labels])
    )
    trust = torch.tensor([each.trust for each in examples])
    loss = loss + plan.f1_weight * (trust * (1 - (2 * right + 1) / (found + wanted + 1))).sum()
    known = torch.tensor([each.page_type for each in examples])
    loss = loss + plan.type_weight * functional.cross_entropy(types, known, ignore_index=NO_TYPE, reduction="sum")
    return loss / len(examples)


def _draws(example: Example, plan: Plan) -> float:
    """How often an epoch shows it, on average."""
    if not example.labels.any():  # a page that was left unlabelled
        return 0.0
    return DRAWS.get(example.dataset, 1.0) * min(1.0, plan.max_blocks / len(example.labels))


def fit(examples: list[Example], names: tokens.Vocabulary, words: tokens.Vocabulary, plan: Plan) -> dict[str, Array]:
    torch.manual_seed(plan.seed)
    random.seed(plan.seed)
    rng = np.random.default_rng(plan.seed)
    weights = _initial_weights(plan, examples[0].features, len(names.keys), len(words.keys))
    scales = {name: _scale([getattr(each.features, name) for each in examples]) for name in ("blocks", "groups")}
    is_tag = names.keys & np.uint64(0xFF) == ord("<")
    draws = np.array([_draws(example, plan) for example in examples])
    epochs = (
        np.repeat(np.arange(len(examples)), (draws + rng.random(len(draws))).astype(int)) for _ in range(plan.epochs)
    )
    order = np.concatenate([rng.permutation(epoch) for epoch in epochs])
    steps = np.array_split(order, max(1, len(order) // plan.pages_per_step))
    optimiser = torch.optim.AdamW(weights.values(), plan.rate, (0.9, 0.98), weight_decay=plan.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, plan.rate, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    operations = TorchOperations(plan.dropout)
    for step in steps:
        chosen = [examples[index] for index in step]
        batch = joined([example.features for example in chosen])
        _blur(batch, chosen, plan, is_tag, rng)
        for name, (mean, spread) in scales.items():
            shown = rng.random((len(chosen), len(mean)), np.float32) >= plan.number_dropout
            factors = shown / spread / np.float32(1 - plan.number_dropout)
            pages = batch.pages if name == "groups" else batch.pages[batch.owners]
            setattr(batch, name, (getattr(batch, name) - mean) * factors[pages])
        tensors: Any = [torch.from_numpy(getattr(batch, each.name)) for each in fields(Features)]
        optimiser.zero_grad()
        _loss(*forward(weights, Features(*tensors), operations), chosen, plan).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
    fitted = {name: weight.detach().numpy() for name, weight in weights.items()}
    for name, (mean, spread) in scales.items():  # fold the scaling into the first layers
        fitted[name][: len(mean)] /= spread[:, None]
        fitted[f"{name}_bias"] -= mean @ fitted[name][: len(mean)]
    return fitted


def _scale(tables: list[Array]) -> tuple[Array, Array]:
    rows = np.concatenate([table[:: 1 + len(table) // 50] for table in tables])
    return rows.mean(0), np.maximum(rows.std(0), 0.3)
