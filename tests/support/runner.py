"""Runs Winnow's command line as a user would, and reads what it wrote."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Politeness is off for speed, and outside services point at a closed loopback port.
SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": False,
    "RETRY_TIMES": 0,
    "WINNOW_WORKERS": 1,
    "WINNOW_GITHUB_RAW_URL": "http://127.0.0.1:1",
    "WINNOW_GITHUB_API_URL": "http://127.0.0.1:1",
    "WINNOW_SUBSTACK_URL": "http://127.0.0.1:1",
}


def read_lines(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@dataclass
class Result:
    code: int
    out: str
    err: str
    records: list  # the lines that this run added
    refusals: list
    summary: dict | None

    @property
    def urls(self):
        return sorted(record["url"] for record in self.records)

    @property
    def changes(self):
        return {record["url"]: record["change"] for record in self.records}

    @property
    def reasons(self):
        return {refusal["url"]: refusal["reason"] for refusal in self.refusals}

    @property
    def reason_counts(self):
        return Counter(refusal["reason"] for refusal in self.refusals)


class Winnow:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "winnow-data"
        self.processes = []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("WINNOW_")}
        self.env = inherited | {"PYTHONPATH": os.pathsep.join((str(ROOT), str(folder)))}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command would compile the project anew

    def lines(self, kind="records"):
        return read_lines(*sorted(self.data.glob(f"{kind}/*.jsonl")))

    def start(self, *words, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "crawler", *map(str, words)]
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.env, text=True, start_new_session=True, **pipes | options
        )
        self.processes.append(process)
        return process

    def run(self, *words, code=0, **options):
        """`code` is the exit status to expect, or None for any."""
        before = set(self.data.glob("*/*.json*"))
        process = self.start(*words, **options)
        out, err = process.communicate(timeout=300)
        assert code is None or process.returncode == code, err
        added = sorted(set(self.data.glob("*/*.json*")) - before)
        records, refusals = (
            read_lines(*(path for path in added if path.parent.name == kind)) for kind in ("records", "refused")
        )
        summary = next((json.loads(path.read_bytes()) for path in added if path.parent.name == "runs"), None)
        return Result(process.returncode, out, err, records, refusals, summary)

    def crawl_words(self, spider, *words, **given):
        """Upper-case keywords are settings, with None for the default; the rest are the spider's arguments."""
        words = ["crawl", spider, *words]
        for name, value in (SETTINGS | given).items():
            if value is not None:
                words += [
                    "-s" if name.isupper() else "-a",
                    f"{name}={json.dumps(value) if isinstance(value, dict) else value}",
                ]
        return words

    def crawl(self, spider, *words, code=0, **given):
        return self.run(*self.crawl_words(spider, *words, **given), code=code)

    def capture(self, *urls, **given):
        (self.folder / "urls.txt").write_text("\n".join(urls))
        return self.crawl("capture", urls="urls.txt", **given)

    def kill_all(self):
        for process in self.processes:
            if process.poll() is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.communicate()


def everything_written(winnow, result):
    files = [path for path in winnow.data.rglob("*") if path.is_file()]
    contents = [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in files]
    return b"".join(contents).decode("latin-1") + result.out + result.err
