"""What a page costs Redis: commands, traffic, memory and time under the fleet's lock. Needs redis-server."""

import argparse
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.corpus import read_set
from benchmarks.processes import WINNOW

SETTINGS = ("DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0", "METAREFRESH_ENABLED=0", "WINNOW_WORKERS=1")
COUNTERS = {
    "commands, with those inside scripts": "total_commands_processed",
    "round trips": "total_writes_processed",
    "bytes to Redis": "total_net_input_bytes",
    "bytes from Redis": "total_net_output_bytes",
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: Any) -> None:
        pass


@contextmanager
def redis_server(socket: Path) -> Iterator[Any]:
    from redis import Redis

    options = ["--port", "0", "--unixsocket", str(socket), "--save", "", "--notify-keyspace-events", "K$g"]
    with subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL) as process:
        try:
            while not socket.exists() and process.poll() is None:
                time.sleep(0.05)
            yield Redis(unix_socket_path=str(socket), decode_responses=True)
        finally:
            process.terminate()


def memory_by_space(redis: Any, pattern: str) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for key in redis.scan_iter(pattern):
        space = key.split(":")[3 if key.startswith("winnow:crawl") else 2]
        sizes[space] += redis.memory_usage(key, samples=0) or 0
    return sizes


def measure(redis: Any, commands: list[list[str]], pages: int) -> dict[str, float]:
    moments: list[float] = []
    events = redis.pubsub(ignore_subscribe_messages=True)
    events.subscribe(**{"__keyspace@0__:winnow:lock": lambda _: moments.append(time.monotonic())})
    listener = events.run_in_thread(sleep_time=0.1, daemon=True)
    before, peak = redis.info(), Counter[str]()
    workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    while any(worker.poll() is None for worker in workers):
        peak |= memory_by_space(redis, "winnow:crawl:*")
        time.sleep(0.5)
    listener.stop()
    if any(worker.returncode for worker in workers):
        raise SystemExit("A worker failed.")
    after = redis.info()
    totals = {label: after[name] - before[name] for label, name in COUNTERS.items()}
    totals["Redis CPU, ms"] = 1000 * sum(after[name] - before[name] for name in ("used_cpu_sys", "used_cpu_user"))
    totals |= {f"bytes kept: {name}": size for name, size in memory_by_space(redis, "winnow:state:*").most_common()}
    totals |= {f"bytes during the crawl, at most: {name}": size for name, size in peak.most_common()}
    held = statistics.median(end - start for start, end in zip(moments[::2], moments[1::2], strict=False))
    return {label: total / pages for label, total in totals.items()} | {"lock held, median ms": 1000 * held}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--set", default="wcxb")
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    pages = [page for page in read_set(options.corpus, options.set) if page.kind == "article"][: options.pages]
    with tempfile.TemporaryDirectory() as name, redis_server(Path(name, "redis")) as redis:
        (site := Path(name, "site")).mkdir()
        for page in pages:
            (site / f"{page.name}.html").write_bytes(page.html())
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(site)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        crawl = [*WINNOW, "crawl", "site", f"-aurl=http://127.0.0.1:{server.server_port}/"]
        crawl += ["-adepth=1", f"-sWINNOW_REDIS_URL=unix://{name}/redis", *(f"-s{each}" for each in SETTINGS)]
        commands = [[*crawl, f"-sWINNOW_DIR={name}/{number}"] for number in range(options.workers)]
        first = measure(redis, commands, len(pages))
        print(f"{len(pages)} pages gave {redis.hlen('winnow:state:record')} records.")
        again = measure(redis, commands, len(pages))
    print("| A page | First run | Rerun |\n|---|---|---|")
    for label, figure in first.items():
        print(f"| {label} | {figure:.1f} | {again.get(label, 0):.1f} |")
