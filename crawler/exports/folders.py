"""Finding a data folder's files."""

from pathlib import Path

from crawler.crawl_options import CrawlOptions
from crawler.errors import InputError
from crawler.options import Settings, read_group

PARTS = ("records", "refused", "sources", "raw", "runs", "state.sqlite")


def data_folder(settings: Settings) -> Path:
    return Path(read_group(CrawlOptions, settings).dir).expanduser()


def own_parts(place: Path) -> list[Path]:
    """What only Winnow's runs may write, in a data folder; or the file or `records/` that was named instead."""
    return [place] if place.is_file() or place.name == "records" else [place / part for part in PARTS]


def logs(folder: Path, kind: str, run: str | None = None) -> list[Path]:
    """Oldest first."""
    if not any((folder / part).exists() for part in PARTS):
        problem = "is not a Winnow data folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. Capture something first, or name the folder with -s WINNOW_DIR=FOLDER")
    return sorted(path for path in (folder / kind).glob("*.jsonl") if run in (None, path.stem))
