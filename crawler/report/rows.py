"""The report's rows as HTML. Everything that came from a page is escaped here."""

from html import escape
from typing import Any

from crawler.items import Record
from crawler.records import repo_url

PREVIEW_CHARS = 360
MAX_LABEL_CHARS = 300
MOST_ENTRIES = 100
REVIEW_REASONS = {
    "incidental": "Linked only in passing",
    "self_promotion": "Belongs to the page's own owner",
    "owner_diversity": "One of many from few owners",
}


def words(text: Any, limit: int = MAX_LABEL_CHARS) -> str:
    whole = str(text or "")
    return escape(" ".join(whole[:limit].split())) + ("…" if len(whole) > limit else "")


def link(url: str, label: str | None = None) -> str:
    """Only a web address becomes a link."""
    text = words(label or url)
    return f'<a href="{escape(url)}">{text}</a>' if url.startswith(("http://", "https://")) else text


def _row(tag: str, url: str, title: str | None, *notes: str) -> str:
    address = f" <small>{words(url)}</small>" if title else ""
    return f"<li><b>{words(tag)}</b><div>{link(url, title)}{address}{''.join(notes)}</div></li>"


def _facts(*facts: str) -> str:
    return f"<p>{' · '.join(filter(None, facts))}</p>" if any(facts) else ""


def _via(line: Record) -> str:
    return f"via {link(line['via'])}" if line.get("via") else ""


def refusal_row(refusal: Record) -> str:
    notes = [_facts(words(refusal["detail"], 2 * MAX_LABEL_CHARS), _via(refusal))]
    if entries := refusal.get("entries"):
        listed = "".join(
            f"<p>{each['number']:d}. {link(each['url'], each['title'])}</p>" for each in entries[:MOST_ENTRIES]
        )
        notes.append(f"<details><summary>{len(entries)} entries</summary>{listed}</details>")
    return _row(refusal["reason"], refusal["url"], refusal.get("title"), *notes)


def review_row(repo: dict[str, Any], record: Record) -> str:
    found = _facts(REVIEW_REASONS.get(repo["reason"], ""), f"linked from {link(record['url'], record['title'])}")
    return _row(repo["reason"] or "review", repo_url(repo["slug"]), repo["slug"], found)


def doubt_row(record: Record, doubt: str) -> str:
    extraction = record["extraction"]
    facts = [
        f"confidence {extraction['confidence']:.2f}",
        f"{words(extraction['engine'])} kept {extraction['kept_share']:.0%} of the page",
    ]
    if guard := extraction["guard"]:
        facts.append(f"the guard widened it to {words(guard.get('container'))}")
    facts += [f"recipe {words(each['key'])}: {words(each['detail'])}" for each in stale_rules(record)]
    preview = f"<blockquote>{words(record['text'], PREVIEW_CHARS)}</blockquote>"
    return _row(doubt, record["url"], record["title"], _facts(*facts), preview)


def record_row(record: Record) -> str:
    about = record.get("description") or ", ".join(record["authors"])
    facts = _facts(words(record["change"]), words(about), words(record["published"], 10).rstrip("…"), _via(record))
    return _row(label_of(record), record["url"], record["title"], facts)


def label_of(record: Record) -> str:
    return str(record["archetype"] or "page" if record["kind"] == "page" else record["kind"])


def stale_rules(record: Record) -> list[dict[str, str]]:
    """Something to remove is often on only some of a site's pages, so its absence is no sign of trouble."""
    recipe = record["extraction"]["recipe"] or {}
    return [each for each in recipe.get("fallbacks", ()) if each["key"] != "remove"]
