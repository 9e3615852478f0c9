"""Writing the report. Its first rows are plain HTML; all rows follow, compressed, and load after it has opened."""

import base64
import hashlib
from collections.abc import Iterator
from html import escape
from importlib import resources
from itertools import islice
from typing import BinaryIO

import orjson
from isal import igzip

from crawler.report.findings import Findings
from crawler.report.rows import words

FIRST_ROWS = 10
PARCEL_ROWS = 2000
SECTIONS = {
    "refusals": ("Refusals", "Nothing was refused."),
    "review": ("Repos to review", "No repo awaits review."),
    "doubts": ("Low confidence", "No record is in doubt."),
    "records": ("Records", "No record was written."),
}


def asset(name: str) -> str:
    return resources.files("crawler.report").joinpath(name).read_text(encoding="utf-8")


def page_head(title: str, style: str, script: str = "") -> str:
    """The policy lets nothing run or load but these two, whatever the text of a page holds."""
    allowed = [
        f"'sha256-{base64.b64encode(hashlib.sha256(each.encode()).digest()).decode()}'" for each in (style, script)
    ]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="referrer" content="no-referrer">'
        f'<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; style-src {allowed[0]}; '
        f'script-src {allowed[1]}"><title>{escape(title)}</title><style>{style}</style></head><body>\n'
    )


def write_page(findings: Findings, file: BinaryIO) -> None:
    file.writelines(part.encode(errors="replace") for part in _page(findings))


def _page(findings: Findings) -> Iterator[str]:
    script = asset("report.js")
    kinds = {section: findings.kinds(section) for section in SECTIONS}
    yield page_head(f"Winnow report: {findings.run or 'all runs'}", asset("report.css"), script)
    yield _header(findings, {section: sum(counts.values()) for section, counts in kinds.items()})
    for section, counts in kinds.items():
        yield _section(findings, section, counts)
    yield f"<script>{script}</script>\n"
    for section in SECTIONS:
        rows = findings.rows(section)
        while parcel := list(islice(rows, PARCEL_ROWS)):
            packed = base64.b64encode(igzip.compress(orjson.dumps(parcel), 2, mtime=0)).decode()
            yield f'<script type="text/plain" data-rows="{section}">{packed}</script>\n'
    yield "</body></html>\n"


def _header(findings: Findings, totals: dict[str, int]) -> str:
    summary = findings.summary
    counts = {"records": totals["records"], "refused": totals["refusals"]}
    if findings.run:
        counts = {name: findings.changes[name] for name in ("new", "changed", "unchanged", "removed")}
        counts["refused"] = totals["refusals"]
        # A killed run's summary was written at its start.
        counts |= summary.get("counts", {}) if summary.get("finished") else {}
    status = "not finished" if summary.get("status") == "running" else summary.get("status")
    about = [summary.get("spider"), summary.get("started"), status, findings.run or "all runs"]
    tiles = "".join(f"<div><b>{count:,}</b> {words(name)}</div>" for name, count in counts.items())
    troubles = [f"{url} failed: {cause}" for url, cause in summary.get("failed_sources", {}).items()]
    troubles += summary.get("errors", [])
    links = "".join(f'<a href="#{name}">{title} ({totals[name]:,})</a>' for name, (title, _) in SECTIONS.items())
    return (
        f"<header><h1>Winnow report</h1><p>{' · '.join(map(words, filter(None, about)))}</p>"
        f'<div class="tiles">{tiles}</div>'
        + "".join(f'<p class="error">{words(trouble)}</p>' for trouble in troubles)
        + "".join(f"<p>{words(note)}</p>" for note in summary.get("notes", [])[:FIRST_ROWS])
        + f'</header><nav>{links}<input type="search" id="search" aria-label="Search" '
        'placeholder="Search titles, addresses and details"></nav>\n'
    )


def _section(findings: Findings, section: str, kinds: dict[str, int]) -> str:
    title, if_empty = SECTIONS[section]
    if not kinds:
        return f'<section id="{section}"><h2>{title}</h2><p>{if_empty}</p></section>\n'
    total = sum(kinds.values())
    options = "".join(f'<option value="{words(kind)}">{words(kind)} ({n:,})</option>' for kind, n in kinds.items())
    first = "".join(html for _, html in findings.rows(section, FIRST_ROWS))
    return (
        f'<section id="{section}"><h2>{title}</h2><select aria-label="Filter {title.lower()}">'
        f'<option value="">all ({total:,})</option>{options}</select>'
        f"{_reasons(findings, kinds) if section == 'refusals' else ''}"
        f'<ul data-page="{FIRST_ROWS}">{first}</ul><p><output>{min(total, FIRST_ROWS)} of {total:,}</output> '
        f"<button{' hidden' if total <= FIRST_ROWS else ''}>Show more</button></p></section>\n"
    )


def _reasons(findings: Findings, kinds: dict[str, int]) -> str:
    lines = (
        f'<tr><td>{count:,}</td><td><a href="#refusals" data-kind="{words(reason)}">{words(reason)}</a></td>'
        f"<td>{words(findings.hints[reason])}</td></tr>"
        for reason, count in kinds.items()
    )
    return f"<table><tr><th>Count</th><th>Reason</th><th>What to do</th></tr>{''.join(lines)}</table>"
