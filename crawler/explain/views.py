"""An account as text for a terminal, and as a page with every block coloured by its decision."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from crawler.explain.account import Account, Decision
from crawler.report.page import asset, page_head
from crawler.report.rows import link
from crawler.summary import printable

LABEL_WIDTH = 12
MOST_LINES = 25
MOST_RUNS = 60
EXCERPT_CHARS = 70


def as_text(account: Account, in_full: bool) -> str:
    """Unless `in_full`, neighbouring blocks with one decision share a line, and long lists are cut."""
    lines = [account.url, ""]
    for name, facts in account.sections.items():
        shown = facts if in_full else _capped(facts, MOST_LINES)
        lines += [f"{'' if place else name:<{LABEL_WIDTH}}{fact}" for place, fact in enumerate(shown)]
    if account.decisions:
        runs = [[each] for each in account.decisions] if in_full else list(_runs(account.decisions))
        described = [_run_line(run, account.is_scored) for run in runs]
        lines += ["", "Blocks, in page order", *(described if in_full else _capped(described, MOST_RUNS))]
    return "".join(f"{printable(line)}\n" for line in lines)


def _capped(lines: list[str], most: int) -> list[str]:
    return [*lines[:most], f"... and {len(lines) - most} more; --all shows them"] if len(lines) > most else lines


def _runs(decisions: list[Decision]) -> Iterator[list[Decision]]:
    return (list(run) for _, run in groupby(decisions, key=lambda each: (each.kept, each.why)))


def _run_line(run: list[Decision], is_scored: bool) -> str:
    first, chars = run[0], sum(len(each.block.text) for each in run)
    score = sum(each.block.score * len(each.block.text) for each in run) / max(chars, 1)
    text = " ".join(" | ".join(each.block.text[: 2 * EXCERPT_CHARS] for each in run[:EXCERPT_CHARS]).split())
    excerpt = text if len(text) <= EXCERPT_CHARS else f"{text[: EXCERPT_CHARS - 3]}..."
    size = f"{len(run)} blocks" if len(run) > 1 else first.block.tag
    figures = f"{size:>10} {chars:>7,} chars" + (f"  score {score:.2f}" if is_scored else "")
    return f"  {'kept' if first.kept else 'dropped':<8}{figures}  {first.why + ':':<15} {excerpt}"


def as_html(account: Account) -> str:
    facts = "".join(
        f"<tr><th>{name}</th><td>{'<br>'.join(map(escape, lines))}</td></tr>"
        for name, lines in account.sections.items()
    )
    legend = '<span class="kept">kept</span> <span class="dropped">dropped</span>'
    legend += ' <span class="close">a close call</span>' if account.is_scored else ""
    return (
        page_head(f"Winnow explains {account.url}", asset("report.css"))
        + f"<h1>Winnow explains</h1><p>{link(account.url)}</p><table>{facts}</table>"
        + f'<h2>Blocks</h2><p class="legend">{legend}</p><ul class="blocks">\n'
        + "".join(_block_row(each, account.is_scored) for each in account.decisions)
        + "</ul></body></html>\n"
    )


def _block_row(decision: Decision, is_scored: bool) -> str:
    block, verdict = decision.block, "kept" if decision.kept else "dropped"
    note = f"{verdict} {block.tag}{f' {block.score:.2f}' if is_scored else ''}\n{decision.why}"
    classes = f"{verdict}{' close' if decision.is_close else ''}"
    return f'<li class="{classes}"><small>{escape(note)}</small><div>{escape(block.text)}</div></li>\n'
