"""A page as blocks in nested groups. Wrappers around the same text are one group, or part of their one block."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crawler.extraction.walk import Walker

Array = NDArray[Any]
MAX_NAME_CHARS = 240


@dataclass(slots=True)
class Outline:
    """Group 0 is the page, and parents come before their children. A name is tags, classes and ids, innermost first."""

    block_names: list[str]
    group_names: list[str]
    starts: Array  # each group's first block
    ends: Array
    parents: Array  # the page is its own parent
    owners: Array  # each block's innermost group


def outline_of(page: Walker) -> Outline:
    count = len(page.blocks)
    block_names = [place[4] for place in page.places]
    group_names: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    last_start = last_end = -1
    for start, end, tag, names, _ in page.nodes:
        if end - start == 1:
            if len(block_names[start]) < MAX_NAME_CHARS:
                block_names[start] = f"{block_names[start]} <{tag} {names}"
        elif start != last_start or end != last_end:
            last_start, last_end = start, end
            starts.append(start)
            ends.append(end)
            group_names.append(f"<{tag} {names}")
        elif len(group_names[-1]) < MAX_NAME_CHARS:
            group_names[-1] = f"{group_names[-1]} <{tag} {names}"
    if (last_start, last_end) != (0, count):
        starts.append(0)
        ends.append(count)
        group_names.append("<body")
    for column in (starts, ends, group_names):
        column.reverse()
    owners = np.zeros(count, np.intp)
    parents = []
    for group, start in enumerate(starts):
        parents.append(owners[start])
        owners[start : ends[group]] = group
    return Outline(block_names, group_names, np.array(starts), np.array(ends), np.array(parents), owners)
