"""What judging learns while the tree exists, as plain data that can leave the worker process."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Judgement:
    archetype: str
    evidence: list[str] = field(default_factory=list)  # short sentences with figures, for `explain`
