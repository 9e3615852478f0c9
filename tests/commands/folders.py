"""Data folders made by hand, for the commands that only read them."""

from crawler.document import Document
from crawler.extraction.content import Extraction
from crawler.items import Candidate
from crawler.records import build_record, build_refusal, to_line
from crawler.refusals import Refusal
from crawler.visit import Source, Visit

MOMENT = "2025-05-03T08:00:00Z"


def visit(path):
    return Visit(Source("capture"), f"https://mill.example/{path}")


def record(path, confidence=0.95, **fields):
    text, extraction = "The wheel turns.", Extraction("auto", confidence, 0.8)
    document = Document(visit(path).url, title=path, archetype="post", text=text, markdown=text, extraction=extraction)
    return build_record(Candidate(visit(path), document, fetched_at=MOMENT)) | fields


def refusal(path, reason, **fields):
    return (
        build_refusal(Candidate.refused(visit(path), Refusal(reason, "So it seems."))) | {"fetched_at": MOMENT} | fields
    )


def write_log(folder, kind, run, lines):
    path = folder / kind / f"{run}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(map(to_line, lines)))
    return path
