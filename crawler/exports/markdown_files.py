"""One Markdown file for each record, with YAML front matter."""

import json
import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from crawler.errors import StorageError
from crawler.exports.current import CurrentRecords, scratch_database
from crawler.items import Record

FRONT_MATTER = (
    "id", "kind", "title", "url", "via", "authors", "published", "language", "archetype", "fetched_at", "content_hash",
    "slug", "description", "section", "fields",
)  # fmt: skip
MAX_STEM_CHARS = 80
EXPORTED_NAME = re.compile(r"[a-z0-9-]+-([0-9a-f]{24})\.md")
# JSON is YAML, but for characters that YAML bars or takes for line ends. Many tools end front matter at any "---".
NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-")


def file_name(record: Record) -> str:
    """From the address, so that it outlives a change of title; only ASCII letters, digits and hyphens."""
    address = unicodedata.normalize("NFKD", unquote(record["url"]).partition("://")[2].removeprefix("www."))
    stem = _hyphenated(address.encode("ascii", "ignore").decode())[:MAX_STEM_CHARS].rstrip("-")
    return f"{stem or 'page'}-{_hyphenated(record['id'])}.md"


def _hyphenated(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))


def markdown_file(record: Record) -> str:
    lines = (f"{name}: {json.dumps(record[name], ensure_ascii=False)}\n" for name in FRONT_MATTER if name in record)
    front_matter = NOT_FOR_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", "".join(lines))
    return f"---\n{front_matter}---\n\n{record['markdown']}\n"


def write_markdown_files(records: CurrentRecords, folder: Path) -> int:
    """Returns how many. An earlier export's files of records that have gone or moved are deleted, and no others."""
    written = scratch_database("CREATE TABLE names (name TEXT PRIMARY KEY) WITHOUT ROWID;")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for record in records.read():
            name = file_name(record)
            (folder / name).write_bytes(markdown_file(record).encode())
            written.execute("INSERT OR REPLACE INTO names VALUES (?)", (name,))
        with os.scandir(folder) as entries:
            for entry in entries:
                ours = EXPORTED_NAME.fullmatch(entry.name)
                is_stale = ours and not written.execute("SELECT 1 FROM names WHERE name = ?", (entry.name,)).fetchone()
                if ours and is_stale and records.knows(ours[1]):
                    Path(entry.path).unlink()
        return written.total_changes
    except OSError as error:
        raise StorageError(f"cannot write to {folder}: {error.strerror}") from None
    finally:
        written.close()
