"""Judging's thresholds. Each field is the setting of the same name, with `WINNOW_` in front."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class JudgingOptions:
    keep_archetypes: tuple[str, ...] = ("post", "announcement", "docs", "pointer", "release", "thread", "list")
