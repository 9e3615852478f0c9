"""Archetypes and repo verdicts against labelled pages and lists, cross-validated by site."""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks.corpus import Page, read_set
from crawler.document import Document
from crawler.extraction.options import ExtractionOptions
from crawler.fetched import Fetched
from crawler.judging.judgement import REFUSED_ARCHETYPES
from crawler.judging.options import JudgingOptions
from crawler.options import Options
from crawler.reading import read
from crawler.stages import extract, run_stages

INDEX_KINDS = ("listing", "collection", "index")
JUNK_KINDS = ("wall", "index", "digest")
GOOD_KINDS = ("post", "announcement", "docs", "article", "documentation")
MIN_READABLE_CHARS = 500  # a WCXB page with less labelled text was saved without its content

Results = list[tuple[Page, Document]]


def weights_file(models: Path, fold: int) -> Path:
    return models / f"index-fold-{fold}.json"


def options_by_fold(models: Path) -> list[Options]:
    files = sorted(models.glob("fold-*.npz"))
    if not files:
        raise SystemExit(f"{models} has no fold-N.npz. Write them with python -m training --folds.")
    return [
        Options(ExtractionOptions(model=str(file)), JudgingOptions(index_weights=str(weights_file(models, fold))))
        for fold, file in enumerate(files)
    ]


def report(name: str, outcomes: Iterable[bool]) -> None:
    counts = Counter(outcomes)
    if counts:
        print(f"{name:50}{counts[True]:>6} of {counts.total():<6}{counts[True] / counts.total():7.1%}")


def print_confusion(results: Results) -> None:
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page, document in results:
        rows[page.kind][document.refusal.reason if document.refusal else str(document.archetype)] += 1
    for kind, counts in sorted(rows.items()):
        found = (f"{name}{'*' * (name in REFUSED_ARCHETYPES)} {count}" for name, count in counts.most_common())
        print(f"  {kind} ({counts.total()}): {', '.join(found)}")


def verdicts(results: Results, label: str) -> list[str]:
    """A repo that was not found at all counts as rejected."""
    return [
        next((repo.verdict for repo in document.repos if repo.slug.lower() == slug.lower()), "rejected")
        for page, document in results
        for slug in page.labels.get(label, ())
    ]


def report_pages(results: Results) -> None:
    good = [
        (page, document)
        for page, document in results
        if page.kind in GOOD_KINDS and (page.dataset != "wcxb" or len(page.text) >= MIN_READABLE_CHARS)
    ]
    report("Posts, announcements and docs refused", (document.refusal is not None for _, document in good))
    for name, kinds in (("Walls, indexes and digests", JUNK_KINDS), ("Listings and collections", INDEX_KINDS[:2])):
        report(f"{name} kept", (document.refusal is None for page, document in results if page.kind in kinds))
    report("Cited repos accepted or for review", (each != "rejected" for each in verdicts(good, "repos_content")))
    for verdict in ("accepted", "rejected"):
        report(f"Boilerplate repos {verdict}", (each == verdict for each in verdicts(results, "repos_boilerplate")))
    print_confusion(results)


def report_lists(folder: Path) -> None:
    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    for label in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        headers = {"content-type": "text/x-rst" if label["path"].endswith(".rst") else "text/markdown"}
        body = gzip.decompress((folder / label["file"]).read_bytes())
        fetched = Fetched(f"https://github.com/{label['repo']}", body, headers=headers, as_list=True)
        document = run_stages(read(fetched, Options()), Options())
        if not label["is_list"]:
            outcomes["Ordinary READMEs taken as lists"].append(document.refusal is None)
            continue
        entries = {repo.slug.lower(): repo for repo in document.repos if repo.place == "entry"}
        accepted = {slug for slug, repo in entries.items() if repo.verdict == "accepted"}
        outcomes["Lists recognised"].append(document.archetype == "list")
        outcomes["Repos linked in lists that are entries"] += [repo.place == "entry" for repo in document.repos]
        outcomes["Badge, sponsor and own repos accepted"] += [slug.lower() in accepted for slug in label["lacks"]]
        for wanted in label["has"]:
            repo = entries.get(wanted["slug"].lower())
            is_placed = repo and (wanted["heading"] in repo.section or wanted.get("entry") == repo.name)
            outcomes["Labelled entries found, under their heading"].append(bool(is_placed))
    for name, found in outcomes.items():
        report(name, found)


def main() -> None:
    sets = ["pages", "wcxb", "news", "multilingual", "lists"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of labelled sets")
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    parser.add_argument("--models", type=Path, help="the folds of training and training.indexes; else not validated")
    arguments = parser.parse_args()
    by_fold = options_by_fold(arguments.models) if arguments.models else [Options()]
    print("Cross-validated by site." if arguments.models else "The packaged models were trained on these pages.")
    print("An asterisk marks a refusal.")
    for name in arguments.sets:
        print(f"\n{name}")
        if name == "lists":
            report_lists(arguments.corpus / name)
        else:
            pages = read_set(arguments.corpus, name)
            report_pages([(page, extract(page.html(), page.url, by_fold[page.fold(len(by_fold))])) for page in pages])
