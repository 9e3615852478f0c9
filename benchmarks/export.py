"""Time and memory of `winnow export` and `winnow report` on a large data folder, and on a tenth of it."""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import WINNOW, cost_of
from crawler.document import Document, Repo
from crawler.extraction.content import Extraction
from crawler.items import Candidate
from crawler.records import build_record, build_refusal, record_id, to_line
from crawler.refusals import Refusal
from crawler.visit import Source, Visit

COMMANDS = {
    "export": ("export", "-o", "out.jsonl"),
    "export --format chunks": ("export", "--format", "chunks", "-o", "out.jsonl"),
    "export --format markdown": ("export", "--format", "markdown", "-o", "markdown"),
    "report": ("report", "-o", "report.html"),
}


def write_folder(folder: Path, count: int) -> None:
    """Records of about 10 KB. A tenth have a second version, a tenth are doubtful, and there are a tenth as many
    refusals."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(20_000)]
    paragraphs = [" ".join(chance.choices(words, k=60)) + "." for _ in range(20_000)]
    source = Source("capture")
    template = build_record(Candidate(Visit(source, ""), Document("", archetype="post", repos=[Repo("a/b")])))
    for kind in ("records", "refused"):
        (folder / kind).mkdir(parents=True)
    with (folder / "records/run.jsonl").open("wb") as records, (folder / "refused/run.jsonl").open("wb") as refused:
        for number in range(count):
            title = chance.choices(words, k=6)
            url = f"https://site{number % 500}.example/{number}/{'-'.join(title)}"
            parts = (f"## {chance.choice(words)}\n\n" + "\n\n".join(chance.choices(paragraphs, k=3)) for _ in range(4))
            text, extraction = "\n\n".join(parts), Extraction("auto", 0.95 if number % 10 else 0.5, 0.7)
            record = template | {"id": record_id(url), "url": url, "title": " ".join(title), "extraction": extraction}
            record |= {"text": text, "markdown": text}
            records.write(to_line(record))
            if number % 10 == 1:
                records.write(to_line(record | {"revision": 2, "change": "changed"}))
                refusal = Refusal("paywall", "Only a preview is public.")
                refused.write(to_line(build_refusal(Candidate.refused(Visit(source, f"{url}/paid"), refusal))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--keep-report", type=Path, metavar="FILE", help="to open it in a browser")
    arguments = parser.parse_args()
    for count in (arguments.records // 10, arguments.records):
        with TemporaryDirectory() as name:
            folder = Path(name)
            write_folder(folder / "winnow-data", count)
            print(f"{count:,} records, {(folder / 'winnow-data/records/run.jsonl').stat().st_size / 1e6:,.0f} MB")
            for label, words in COMMANDS.items():
                print(f"  {label:<26}{cost_of(*WINNOW, *words, folder=folder)}", flush=True)
            report = (folder / "report.html").read_bytes()
            print(f"  the report is {len(report) / 1e6:.1f} MB")
            if arguments.keep_report:
                arguments.keep_report.write_bytes(report)
