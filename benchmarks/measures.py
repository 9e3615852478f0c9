"""Each set's figures, by the measure that its authors use."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean

from lxml import etree
from markdown_it import MarkdownIt

from benchmarks.corpus import Page
from benchmarks.peers import Output

Results = list[tuple[Page, Output]]
Figures = dict[str, float]

JUNK_KINDS = ("wall", "index", "digest")
GOOD_KINDS = ("post", "announcement", "pointer", "docs", "release")
READABLE_CHARS = 500  # WCXB pages with less labelled text may rightly be refused
SHINGLE_WORDS = 4


def _words(text: str | None) -> list[str]:
    return re.findall(r"\w+", text or "")


def _flat(text: str | None) -> str:
    return " ".join((text or "").split())


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [float("nan")])


def word_f1(text: str, truth: str) -> float:
    found, wanted = Counter(_words(text.lower())), Counter(_words(truth.lower()))
    if not wanted:
        return float(not found)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def _metadata(results: Results) -> Figures:
    def exact(name: str, form: Callable[[str], object]) -> float:
        pairs = ((getattr(page, name), getattr(output, name)) for page, output in results if page.kind == "article")
        return _mean(form(wanted) == form(found or "") for wanted, found in pairs if wanted)

    def spelling(value: str) -> list[str]:
        return _words(value.lower())

    return {
        "title": exact("title", spelling),
        "author": exact("author", spelling),
        "date": exact("published", lambda value: value[:10]),
    }


def _kept(results: Results, kinds: Iterable[str]) -> float:
    return _mean(output.kept for page, output in results if page.kind in kinds)


def _wcxb(results: Results) -> Figures:
    by_kind: dict[str, list[float]] = {}
    for page, output in results:
        by_kind.setdefault(page.kind, []).append(word_f1(output.text, page.text))
    readable = [(page, output) for page, output in results if len(page.text) >= READABLE_CHARS]
    return {
        "F1": _mean(score for scores in by_kind.values() for score in scores),
        **{f"F1, {kind}": _mean(by_kind[kind]) for kind in sorted(by_kind)},
        **_metadata(results),
        "articles and docs refused": 1 - _kept(readable, ("article", "documentation")),
        "listings and collections kept": _kept(results, ("listing", "collection")),
    }


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _words(text)
    starts = range(max(len(words) - SHINGLE_WORDS + 1, bool(words)))
    return Counter(tuple(words[start : start + SHINGLE_WORDS]) for start in starts)


def _news(results: Results) -> Figures:
    precisions, recalls = [], []
    for page, output in results:
        found, wanted = _shingles(output.text), _shingles(page.text)
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    precision, recall = _mean(precisions), _mean(recalls)
    return {"F1": 2 * precision * recall / (precision + recall), "precision": precision, "recall": recall}


def _multilingual(results: Results) -> Figures:
    tally: Counter[tuple[str, bool]] = Counter()
    for page, output in results:
        text = _flat(output.text)
        tally.update((side, _flat(passage) in text) for side in ("with", "without") for passage in page.labels[side])
    right, wrong = tally["with", True], tally["with", False] + tally["without", True]
    return {"F1": 2 * right / (2 * right + wrong), **_metadata(results)}


def _pages(results: Results) -> Figures:
    def verdicts(label: str, kinds: tuple[str, ...]) -> list[str]:
        chosen = ((page.labels.get(label, ()), output) for page, output in results if page.kind in kinds)
        return [output.verdicts.get(slug.lower(), "rejected") for slugs, output in chosen for slug in slugs]

    cited, boilerplate = verdicts("repos_content", GOOD_KINDS), verdicts("repos_boilerplate", GOOD_KINDS + JUNK_KINDS)
    return {
        "walls, indexes and digests kept": _kept(results, JUNK_KINDS),
        **{f"  {kind}": _kept(results, (kind,)) for kind in JUNK_KINDS},
        "good pages refused": 1 - _kept(results, GOOD_KINDS),
        "cited repos not rejected": _mean(verdict != "rejected" for verdict in cited),
        "boilerplate repos accepted": _mean(verdict == "accepted" for verdict in boilerplate),
        "boilerplate repos rejected": _mean(verdict == "rejected" for verdict in boilerplate),
    }


def rendered(markdown: str) -> etree._Element:
    return etree.HTML(f"<body>{MarkdownIt('commonmark').enable('table').render(markdown)}</body>")


def case_faults(page: Page, output: Output) -> Iterator[str]:
    text, tree = _flat(output.text), rendered(output.markdown)
    checks: dict[str, Callable[[str], object]] = {
        "text_has": lambda passage: _flat(passage) in text,
        "text_lacks": lambda passage: _flat(passage) not in text,
        "text_once": lambda passage: text.count(_flat(passage)) == 1,
        "markdown_has": lambda passage: passage in output.markdown,
        "html_of_markdown_has_xpath": tree.xpath,
    }
    if not output.kept:
        yield "refused"
    for name, holds in checks.items():
        yield from (f"{name}: {wanted!r}" for wanted in page.labels.get(name, ()) if not holds(wanted))
    for name in ("title", "author", "published"):
        if name in page.labels and page.labels[name] != (found := _flat(getattr(output, name))):
            yield f"{name}: {found!r}"


def _cases(results: Results) -> Figures:
    return {"passed": sum(not any(case_faults(*result)) for result in results), "of": len(results)}


MEASURES: dict[str, Callable[[Results], Figures]] = {
    "wcxb": _wcxb,
    "news": _news,
    "multilingual": _multilingual,
    "pages": _pages,
    "cases": _cases,
}
