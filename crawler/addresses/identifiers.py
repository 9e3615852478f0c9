"""Papers, models, datasets and PDFs: one id for all the addresses of one thing, and for nothing else."""

import re
from collections.abc import Callable
from urllib.parse import SplitResult, parse_qs, quote, unquote, urlsplit

from crawler.addresses.canonical import canonical
from crawler.document import Reference

KINDS = ("paper", "model", "dataset", "space", "notebook", "competition", "pdf", "link")


_ARXIV_ID = r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z-]+)(?:\.[a-z-]+)?/(?P<old>\d{7}))(?:v\d+)?"
_ARXIV_PATH = re.compile(
    rf"/(?:abs|pdf|html|format|src|e-print|papers|overview)/(?:arxiv:)?{_ARXIV_ID}(?:\.pdf)?[/.,;]?", re.IGNORECASE
)
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.{_ARXIV_ID}")
_DOI = r"(10\.\d{4,9}(?:\.\d+)*/\S+)"
_RESOLVER_PATH = re.compile(rf"/(?:doi:)?{_DOI}", re.IGNORECASE)
_PUBLISHER_PATH = re.compile(rf"/(?:doi(?:/(?:abs|full|pdf|epdf|fullHtml))?|article|chapter)/{_DOI}")
# Registrants that give DOIs to data: Zenodo, figshare, Dryad, Harvard Dataverse, Mendeley Data, Kaggle.
_DATA_DOI_PREFIXES = ("10.5281/", "10.6084/", "10.5061/", "10.7910/", "10.17632/", "10.34740/")

_HUB_REPO = re.compile(
    r"/(?:(?P<area>datasets|spaces)/)?(?P<owner>\w[\w.-]{0,95})/(?P<name>\w[\w.-]{0,95}?)(?:\.git|\.)?"
    r"(?:/(?:(?:tree|blob|resolve|raw|blame|viewer)(?:/.*)?)?)?",
    re.ASCII,
)
_HUB_PAGES = frozenset(
    """
    api blog buckets chat collections course datasets docs enterprise inference join kernels learn login models new
    organizations papers posts pricing settings spaces tasks transformers
    """.split()  # noqa: SIM905
)
_HUB_KINDS = {None: "model", "datasets": "dataset", "spaces": "space"}
_KAGGLE_VIEW = r"(?:/(?:versions/\d+|data|overview|notebook))?/?"
_KAGGLE_PATHS = (
    ("dataset", "datasets", re.compile(rf"/datasets/([\w-]+/[\w-]+){_KAGGLE_VIEW}")),
    ("notebook", "code", re.compile(rf"/code/([\w-]+/[\w-]+){_KAGGLE_VIEW}")),
    ("competition", "competitions", re.compile(rf"/(?:c|competitions)/([\w-]+){_KAGGLE_VIEW}")),
    ("model", "models", re.compile(r"/models/([\w-]+/[\w.-]+)(?:/(?!discussion|code)[\w-]+/[\w.-]+(?:/\d+)?)?/?")),
)
_OLLAMA_PATH = re.compile(r"/(?P<owner>\w[\w-]{0,79})/(?P<name>\w[\w.-]{0,79})(?::(?P<tag>\w[\w.-]{0,79}))?/?")
_OLLAMA_PAGES = frozenset(("api", "assets", "blog", "docs", "download", "public", "search", "settings", "signin"))


def _arxiv_paper(match: re.Match[str] | None) -> Reference | None:
    if match is None:
        return None
    number = match["new"] or f"{match['archive'].lower()}/{match['old']}"
    return Reference("paper", f"arxiv:{number}", f"https://arxiv.org/abs/{number}")


def _arxiv(parts: SplitResult) -> Reference | None:
    return _arxiv_paper(_ARXIV_PATH.fullmatch(parts.path))


def _doi_work(match: re.Match[str] | None) -> Reference | None:
    if match is None:
        return None
    doi = match[1].lower().rstrip("/.,;")
    if doi.endswith(")") and doi.count(")") > doi.count("("):
        doi = doi[:-1]
    kind = "dataset" if doi.startswith(_DATA_DOI_PREFIXES) else "paper"
    url = f"https://doi.org/{quote(doi, safe='/():;', errors='replace')}"
    return _arxiv_paper(_ARXIV_DOI.fullmatch(doi)) or Reference(kind, f"doi:{doi}", url)


def _doi(parts: SplitResult) -> Reference | None:
    return _doi_work(_RESOLVER_PATH.fullmatch(parts.path))


def _hugging_face(parts: SplitResult) -> Reference | None:
    if parts.path.startswith("/papers/"):
        return _arxiv(parts)
    match = _HUB_REPO.fullmatch(parts.path)
    if match is None or match["owner"].lower() in _HUB_PAGES or parts.path.lower().endswith(".pdf"):
        return None
    path = "/".join(filter(None, match.group("area", "owner", "name")))
    return Reference(_HUB_KINDS[match["area"]], f"hf:{path.lower()}", f"https://huggingface.co/{path}")


def _kaggle(parts: SplitResult) -> Reference | None:
    for kind, area, pattern in _KAGGLE_PATHS:
        if match := pattern.fullmatch(parts.path.lower()):
            return Reference(kind, f"kaggle:{area}/{match[1]}", f"https://www.kaggle.com/{area}/{match[1]}")
    return None


def _ollama(parts: SplitResult) -> Reference | None:
    match = _OLLAMA_PATH.fullmatch(parts.path.lower())
    if match is None or match["owner"] in _OLLAMA_PAGES:
        return None
    tag = "" if match["tag"] in (None, "latest") else f":{match['tag']}"
    path = f"{match['owner']}/{match['name']}{tag}"
    return Reference("model", f"ollama:{path}", f"https://ollama.com/{path}")


def _openreview(parts: SplitResult) -> Reference | None:
    paper = parse_qs(parts.query).get("id", [""])[0]
    if parts.path not in ("/forum", "/pdf") or not re.fullmatch(r"[\w-]+", paper):
        return None
    return Reference("paper", f"openreview:{paper}", f"https://openreview.net/forum?id={paper}")


_READERS: dict[str, Callable[[SplitResult], Reference | None]] = {
    **dict.fromkeys(("arxiv.org", "browse.arxiv.org", "export.arxiv.org", "ar5iv.labs.arxiv.org"), _arxiv),
    **dict.fromkeys(("doi.org", "dx.doi.org"), _doi),
    **dict.fromkeys(("huggingface.co", "hf.co"), _hugging_face),
    **dict.fromkeys(("ollama.com", "ollama.ai"), _ollama),
    "kaggle.com": _kaggle,
    "openreview.net": _openreview,
}


def plain_reference(kind: str, url: str) -> Reference | None:
    """A reference that has no identity but its address."""
    try:
        address = canonical(url)
    except ValueError:
        return None
    return Reference(kind, f"{kind}:{address}", address)


def _may_identify(url: str) -> bool:
    """Quickly false for most addresses."""
    is_paper = "xiv." in url or "doi" in url or "/10." in url or ".pdf" in url or "openreview.net" in url
    return is_paper or "huggingface.co" in url or "hf.co" in url or "kaggle.com" in url or "ollama." in url


def identify(url: str) -> Reference | None:
    """The thing that an address names. A page about the thing, such as a model's discussion, is not the thing."""
    if not _may_identify(url.lower()):
        return None
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    parts = parts._replace(path=unquote(parts.path))
    reader = _READERS.get((parts.hostname or "").removeprefix("www."))
    found = reader(parts) if reader else _doi_work(_PUBLISHER_PATH.fullmatch(parts.path))
    if found is None and parts.path.lower().endswith(".pdf"):
        return plain_reference("pdf", url)
    return found
