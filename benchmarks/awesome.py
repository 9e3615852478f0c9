"""The `awesome` spider on the corpus's largest list, and on ten times that."""

import argparse
import gzip
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.loopback import crawl_words, last_counts, serving
from benchmarks.processes import cost_of

OWNER = re.compile(rb"(?<=github\.com/)(?=[\w-]{1,30}/)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    lists = (gzip.decompress(path.read_bytes()) for path in parser.parse_args().corpus.glob("lists/*.md.gz"))
    largest = max(lists, key=lambda text: len(OWNER.findall(text)))
    for times in (1, 10):
        body = b"\n\n".join(OWNER.sub(b"n%d" % copy, largest) for copy in range(times))
        with TemporaryDirectory() as name, serving({"/list.md": body}.get) as origin:
            cost = cost_of(*crawl_words("awesome", f"{origin}/list.md"), folder=Path(name))
            print(f"{len(body) / 1e6:4.1f} MB {cost} ({last_counts(Path(name))})")
