"""The stored format: records and refusals as JSON objects."""

import hashlib
import re
from dataclasses import asdict
from typing import Any

import orjson

from crawler.addresses.canonical import without_passwords
from crawler.addresses.github import repo_root
from crawler.dedup.changes import content_hash
from crawler.extraction.inline import escape, escape_line_starts
from crawler.items import Candidate, Record

SCHEMA = 1
# Legal in JSON, but many readers split lines at them.
LINE_SEPARATORS = {mark.encode(): f"\\u{ord(mark):04x}".encode() for mark in "\x85\u2028\u2029"}
SURROGATES = re.compile("[\ud800-\udfff]")


def record_id(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:24]


def repo_id(slug: str) -> str:
    return record_id(f"repo:{slug.lower()}")


def repo_url(slug: str) -> str:
    return f"https://github.com/{slug}"


def source_name(url: str) -> str:
    """How a repo's record names a list, post or capture that has it. Slugs ignore case."""
    return url.lower() if repo_root(url) else url


def build_record(candidate: Candidate) -> Record:
    """The record as if nothing were stored yet."""
    document, visit = candidate.document, candidate.visit
    record: Record = {
        "schema": SCHEMA,
        "id": record_id(document.url),
        "kind": document.kind,
        "url": document.url,
        "source_url": visit.url,
        "fetched_url": document.url,
        "via": visit.via,
        "change": "new",
        "revision": 1,
        "content_hash": None,
        "fetched_at": candidate.fetched_at,
        "title": document.title,
        "authors": document.authors,
        "published": document.published,
        "language": document.language,
        "archetype": document.archetype,
        "text": document.text,
        "markdown": document.markdown,
        "extraction": asdict(document.extraction) if document.extraction else None,
        "repos": [{"slug": repo.slug, "verdict": repo.verdict, "reason": repo.reason} for repo in document.repos],
        "references": [asdict(reference) for reference in document.references],
        "fields": document.fields,
        "raw": candidate.raw,
    }
    if repo := candidate.repo:
        record |= {
            "id": repo_id(repo.slug),
            "url": repo_url(repo.slug),
            "title": repo.name or repo.slug,
            "slug": repo.slug,
            "name": repo.name,
            "description": repo.description,
            "section": repo.section,
            "sources": [source_name(visit.via or repo_url(repo.slug))],
            "github": candidate.github,
        }
        if not document.extraction:
            record["text"] = repo.description or ""
            record["markdown"] = escape_line_starts(escape(record["text"]))
    record["content_hash"] = content_hash(record)
    return record


def build_refusal(candidate: Candidate) -> Record:
    document, refusal = candidate.document, candidate.document.refusal
    assert refusal
    return {
        "schema": SCHEMA,
        "url": candidate.visit.url,
        "fetched_url": document.url,
        "via": candidate.visit.via,
        "reason": refusal.reason,
        "detail": without_passwords(refusal.detail),
        "hint": refusal.hint,
        "fetched_at": candidate.fetched_at,
        "status": candidate.status,
        "title": document.title,
        "archetype": document.archetype,
        "duplicate_of": candidate.stored_as if refusal.reason == "duplicate" else None,
        "entries": [asdict(entry) for entry in refusal.entries],
        "raw": candidate.raw,
    }


def to_line(value: Any) -> bytes:
    try:
        line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        line = orjson.dumps(_without_surrogates(value), option=orjson.OPT_APPEND_NEWLINE)
    for mark, escaped in LINE_SEPARATORS.items():
        line = line.replace(mark, escaped)
    return line


def _without_surrogates(value: Any) -> Any:
    """JSON inside pages can spell half a character, which UTF-8 cannot hold."""
    if isinstance(value, dict):
        return {key: _without_surrogates(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_surrogates(each) for each in value]
    return SURROGATES.sub("\ufffd", value) if isinstance(value, str) else value
