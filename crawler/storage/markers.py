"""Which runs have left work unfinished, and whether they are still alive to finish it."""

import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

# The duties. One ends when the logs are closed; the other when a feed that has the run's records is.
WRITING, UNDELIVERED = "writing", "undelivered"


def new_run_name(label: str, job: str | None = None) -> str:
    """Sorts by time, and is safe as a file name."""
    moment = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%f")[:-3]
    return re.sub(r"[^A-Za-z0-9_-]", "_", f"{moment}Z-{label}-{job or secrets.token_hex(3)}")[:120]


class Markers:
    """Empty files in `active/`, named `<run>.<duty>`. A run holds `<run>.lock` for as long as it lives."""

    def __init__(self, folder: Path, run: str) -> None:
        self.folder = folder / "active"
        self.run = run
        self.folder.mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(self.folder / f"{run}.lock")
        self.lock.acquire()
        self.adopted: dict[str, FileLock] = {}

    def set(self, duty: str) -> None:
        (self.folder / f"{self.run}.{duty}").touch()

    def clear(self, duty: str, run: str | None = None) -> None:
        (self.folder / f"{run or self.run}.{duty}").unlink(missing_ok=True)

    def others(self, duty: str) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"*.{duty}") if path.stem != self.run)

    def adopt(self, duty: str) -> list[str]:
        """The dead runs with this duty. They are this run's until it ends."""
        for run in self.others(duty):
            with suppress(Timeout):
                if run not in self.adopted:
                    lock = FileLock(self.folder / f"{run}.lock")
                    lock.acquire(blocking=False)
                    self.adopted[run] = lock
        return [run for run in self.others(duty) if run in self.adopted]

    def close(self) -> None:
        for lock in (self.lock, *self.adopted.values()):
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()
