"""What a report shows, gathered in a scratch database so that memory does not grow with the run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from crawler.exports.current import CurrentRecords, scan, scratch_database
from crawler.exports.folders import logs
from crawler.items import Record
from crawler.refusals import HINTS
from crawler.report import rows
from crawler.report.runs import summary_of

TABLES = """
CREATE TABLE rows (section, key, kind, rank, html, UNIQUE (section, key));
CREATE TABLE kept (url TEXT PRIMARY KEY, fetched_at) WITHOUT ROWID;
"""


class Findings:
    """Of one run, or with none named, of the folder as it stands."""

    def __init__(self, folder: Path, run: str | None, low_confidence: float) -> None:
        self.run, self.low_confidence = run, low_confidence
        self.summary = summary_of(folder, run) if run else {}
        self.changes: Counter[str] = Counter()
        self.met: Counter[str] = Counter()
        self.hints: dict[str, str] = {}
        self.database = scratch_database(TABLES)
        with CurrentRecords(logs(folder, "records", run), []) as records:
            for record in records.read(with_removed=bool(run), label="Sorting records"):
                self._add_record(record)
        for _, _, refusal in scan(logs(folder, "refused", run), "Reading refusals"):
            self._add_refusal(refusal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.database.close()

    def kinds(self, section: str) -> dict[str, int]:
        """How many rows each of the section's filters has, most first."""
        query = "SELECT kind, count(*) FROM rows WHERE section = ? GROUP BY kind ORDER BY 2 DESC, 1"
        return dict(self.database.execute(query, (section,)))

    def rows(self, section: str, limit: int = -1) -> Iterator[tuple[str, str]]:
        """The kind and HTML of each, most in need of attention first."""
        query = "SELECT kind, html FROM rows WHERE section = ? ORDER BY rank, rowid LIMIT ?"
        return self.database.execute(query, (section, limit))

    def _add(self, section: str, key: str, kind: str, html: str, rank: float = 0) -> None:
        self.database.execute("INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?, ?)", (section, key, kind, rank, html))

    def _add_record(self, record: Record) -> None:
        self.changes[record["change"]] += 1
        is_removed = record["change"] == "removed"
        self._add("records", record["id"], "removed" if is_removed else rows.label_of(record), rows.record_row(record))
        if is_removed:
            return
        if not self.run:
            kept = ((url, record["fetched_at"]) for url in {record["url"], record["source_url"]})
            self.database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", kept)
        for repo in record["repos"]:
            if repo["verdict"] == "review":
                key = f"{repo['slug'].lower()} {record['id']}"
                self._add("review", key, repo["reason"] or "review", rows.review_row(repo, record))
        if (extraction := record["extraction"]) and (doubt := self._doubt(record)):
            self._add("doubts", record["id"], doubt, rows.doubt_row(record, doubt), extraction["confidence"])

    def _doubt(self, record: Record) -> str | None:
        if rows.stale_rules(record):
            return "stale recipe"
        if record["extraction"]["guard"]:
            return "guard"
        return "low confidence" if record["extraction"]["confidence"] < self.low_confidence else None

    def _add_refusal(self, refusal: Record) -> None:
        url, reason = refusal["url"], refusal["reason"]
        kept_since = "SELECT 1 FROM kept WHERE url = ? AND fetched_at >= ?"
        if self.database.execute(kept_since, (url, refusal["fetched_at"])).fetchone():
            return
        # A hint made for one page is shown only if it is true of all with that reason.
        if self.hints.setdefault(reason, refusal["hint"]) != refusal["hint"]:
            self.hints[reason] = HINTS.get(reason, self.hints[reason])
        self.met[reason] += 1  # as its rank, so that the first rows show every reason
        self._add("refusals", f"{url} {refusal['via']}", reason, rows.refusal_row(refusal), self.met[reason])
