"""Timing whole commands, as a user meets them."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINNOW = (sys.executable, "-m", "crawler")


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    cpu_seconds: float  # of the process and its workers
    megabytes: float  # the peak of the largest of them

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} s CPU {self.megabytes:5.0f} MB"


def cost_of(*words: object, folder: Path, stdin: Path | None = None) -> Cost:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WINNOW_")}
    # An installed package has its bytecode, so the checkout may keep its own.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with (stdin or Path(os.devnull)).open("rb") as source, (folder / "command.log").open("w+b") as log:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, words)),
            cwd=folder,
            env=environment | {"PYTHONPATH": str(ROOT)},
            stdin=source,
            stdout=subprocess.DEVNULL,
            stderr=log,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            print(f"{words[:4]} exited with {process.returncode}: {log.read()[-300:]!r}", file=sys.stderr)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
