"""What a run did: for a person at its end, and as JSON in `runs/`."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from crawler.addresses.canonical import without_passwords
from crawler.items import Candidate, now
from crawler.records import SCHEMA

OUTCOMES = ("new", "changed", "unchanged", "removed", "refused")
MOST_LINES = 10
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from a page, made harmless for a terminal or a log."""
    return CONTROL.sub(" ", without_passwords(text))


@dataclass
class Summary:
    run: str
    spider: str
    job: str | None = None
    dry_run: bool = False
    status: Literal["running", "finished", "interrupted", "failed"] = "running"
    started: str = field(default_factory=now)
    finished: str | None = None
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0))
    refused: Counter[str] = field(default_factory=Counter)
    first_refusals: dict[str, dict[str, str]] = field(default_factory=dict)
    failed_sources: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    feeds: list[str] = field(default_factory=list)
    resent: int = 0

    def count(self, candidate: Candidate) -> None:
        if candidate.outcome in ("new", "changed", "unchanged", "removed"):
            self.counts[candidate.outcome] += 1
        if refusal := candidate.document.refusal:
            self.counts["refused"] += 1
            self.refused[refusal.reason] += 1
            example = {"url": candidate.visit.url, "detail": without_passwords(refusal.detail), "hint": refusal.hint}
            self.first_refusals.setdefault(refusal.reason, example)

    def fail(self, cause: str) -> None:
        if (cause := without_passwords(cause)) not in self.errors:
            self.errors.append(cause)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def tally(self) -> str:
        return ", ".join(f"{count} {name}" for name, count in self.counts.items() if count or name != "removed")

    def lines(self) -> list[str]:
        lines = [("Dry run, nothing written: " if self.dry_run else "") + self.tally()]
        for reason, count in self.refused.most_common():
            first = self.first_refusals[reason]
            such_as = "such as " if count > 1 else ""
            lines += [
                f"  {count} {reason}: {such_as}{first['url']}",
                *(f"      {first[part]}" for part in ("detail", "hint")),
            ]
        lines += _capped(self.notes)
        lines += [f"{kind.capitalize()}: {path}" for kind, path in self.files.items() if kind in ("records", "refused")]
        resent = f" (records that an earlier feed missed: {self.resent})" if self.resent else ""
        lines += [f"Feed: {feed}{resent}" for feed in self.feeds]
        if self.status == "interrupted":
            lines.append("Interrupted. Run the same command again to finish.")
        lines += _capped([f"error: {url} failed: {cause}" for url, cause in self.failed_sources.items()])
        lines += _capped([f"error: {cause}" for cause in self.errors])
        return [printable(line) for line in lines]

    def save(self, folder: Path) -> None:
        path = folder / "runs" / f"{self.run}.json"
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps({"schema": SCHEMA} | vars(self), indent=2) + "\n", encoding="utf-8")
        draft.replace(path)


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"... and {more} more"] if more > 0 else lines
