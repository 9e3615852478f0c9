"""Choosing a run, and reading its summary."""

import json
from pathlib import Path
from typing import Any

from crawler.errors import InputError
from crawler.exports.folders import logs


def choose_run(folder: Path, wanted: str | None) -> str:
    """The latest whose name contains `wanted`."""
    paths = [*logs(folder, "records"), *logs(folder, "refused"), *(folder / "runs").glob("*.json")]
    names = sorted({path.stem for path in paths})
    if not names:
        raise InputError(f"{folder} has no runs yet")
    part = Path(wanted).stem if wanted else ""
    if not (matching := [name for name in names if part in name]):
        raise InputError(f"no run in {folder} is named like {wanted}; the latest is {names[-1]}")
    return matching[-1]


def summary_of(folder: Path, run: str) -> dict[str, Any]:
    """Empty if it is lost: the logs still tell most of it."""
    try:
        return dict(json.loads((folder / "runs" / f"{run}.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
