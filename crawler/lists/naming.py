"""Reading one line of a list: which words are the entry's name, which its description, and which only label a link."""

import re

from crawler.lists.lines import CELL_BREAK, Anchor, Line

MAX_LABEL_CHARS = 40
MAX_NAME_CHARS = 250  # a paper's title is a name
MAX_DESCRIPTION_CHARS = 1000
MIN_RESEMBLING_CHARS = 3

# Words that say what a link is, not what it is about.
_LABEL_WORDS = (
    r"git ?hub|gh|codes?|codebase|sources?|src|repos?|repository|links?|url|here|official|unofficial|implementation|"
    r"papers?|pdf|arxiv|abs|project|page|home ?page|home|web ?site|site|web|demo|docs?|documentation|video|blog|slides|"
    r"datasets?|data|models?|weights|bib(?:tex)?|poster|view|on|the|at|open|stars?|download|"
    r"代码|源码|源代码|论文|主页|官网|项目|地址|链接|仓库|开源|コード|코드|código|quellcode|fuente|код|исходники"
)
_LABEL = re.compile(rf"[\W_]*(?:(?:{_LABEL_WORDS})[\W_]*)*", re.IGNORECASE)
_FRAMEWORK = re.compile(r"(?:official )?(?:pytorch|torch|tensorflow|tf|keras|caffe|jax|mxnet|matlab)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|www\.|github\.com/)\S+$")
_SEPARATOR = re.compile(r"\s[-–—―|:]+\s|:\s|：|\s?[–—]+\s?|(?<=\w{3}[.?!])\s")
_TAG = re.compile(r"\[[^\[\]]{0,30}\]|\([^()]{0,30}\)|:[a-z0-9_+-]{1,30}:")
_EMPTY_BRACKETS = re.compile(r"[(\[（【][\s,;/|·•&]*[)\]）】]")
_SHORTCODE = re.compile(r"(?<![\w:])(?::[a-z][a-z0-9_+-]{1,30}:)+(?!\w)")
_LEADING_MARKS = re.compile(r"^(?:[^\w\"'“‘(\[.@#$<]|\.(?!\w))+")
# Between a name and its description: a star count, or tags that a dash follows.
_INTERJECTION = re.compile(r"^\s*(?:[★⭐🔥]\s*[\d.,]+k?|(?:[\[(]+[^\[\]()]{1,40}[\])]+\s*)+[-–—]\s)")
_NUMBERING = re.compile(r"^\d{1,3}[.)、]\s+")
_WORD = re.compile(r"[^\W\d_]")
_NAME_COLUMN = re.compile(r"name|title|project|tool|library|package|model|名称|名字|项目", re.IGNORECASE)
_DESCRIPTION_COLUMN = re.compile(r"descri|detail|about|summary|intro|note|what|beschreib|简介|描述|介绍|说明", re.I)


def tidy(text: str) -> str:
    """One line of plain words, without the marks that joined it to its neighbours."""
    text = " ".join(_SHORTCODE.sub(" ", text[: 4 * MAX_DESCRIPTION_CHARS]).split())
    text = _EMPTY_BRACKETS.sub("", _EMPTY_BRACKETS.sub("", text))
    text = _LEADING_MARKS.sub("", _INTERJECTION.sub("", text))
    return " ".join(text.split()).rstrip(" -–—|:：,;·•/¶")[:MAX_DESCRIPTION_CHARS]


def tidy_name(text: str) -> str:
    return _NUMBERING.sub("", tidy(text))[:MAX_NAME_CHARS]


def is_label(text: str) -> bool:
    """Whether the text is nothing but words such as "Code" or "GitHub repo", an address, or marks."""
    text = _SHORTCODE.sub("", text[:MAX_DESCRIPTION_CHARS]).strip()
    return bool(_ADDRESS.match(text)) or (len(text) <= MAX_LABEL_CHARS and _LABEL.fullmatch(text) is not None)


def has_words(text: str) -> bool:
    """Whether it says anything beyond marks, numbers and bracketed tags such as "[Python]"."""
    return _WORD.search(_TAG.sub("", text)) is not None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def resembles(slug: str, name: str) -> bool:
    """Whether a repo could be the thing of that name."""
    wanted = _letters(name)
    parts = (_letters(part) for part in slug.split("/"))
    return len(wanted) >= MIN_RESEMBLING_CHARS and any(
        len(part) >= MIN_RESEMBLING_CHARS and (part in wanted or wanted in part) for part in parts
    )


def anchor_text(line: Line, anchor: Anchor) -> str:
    return line.text[anchor.start : anchor.end]


def only_labels(line: Line, anchor: Anchor) -> bool:
    """Whether a link's text leaves its naming to the words round it."""
    text = anchor_text(line, anchor).strip()
    bracketed = text.startswith("[") or line.text[anchor.start - 1 : anchor.start] == "["
    if bracketed and _FRAMEWORK.fullmatch(text.strip("[]")):
        return True
    # A project may be called "Dataset" or "Paper": then its address says so too.
    is_own_name = _letters(text) != "" and anchor.href.lower().rstrip("/").endswith("/" + text.lower())
    return is_label(text) and not is_own_name


def without_labels(line: Line, start: int = 0, end: int | None = None) -> str:
    """A stretch of the line, less the links that only say "Code" or "Paper"."""
    end = min(len(line.text) if end is None else end, start + 4 * MAX_DESCRIPTION_CHARS)
    pieces = []
    for anchor in line.anchors:
        if start <= anchor.start and anchor.end <= end and only_labels(line, anchor):
            mid_sentence = line.text[anchor.end : anchor.end + 2].lstrip()[:1].islower()
            if not mid_sentence:
                pieces.append(line.text[start : anchor.start])
                start = anchor.end
    return "".join([*pieces, line.text[start:end]])


def _row_title(line: Line) -> tuple[str, str]:
    cells = [tidy(cell) for cell in without_labels(line).split(CELL_BREAK)]
    columns = line.header.text.split(CELL_BREAK) if line.header and line.header is not line else []

    def under(heading: re.Pattern[str], taken: str = "") -> str:
        pairs = zip(columns, cells, strict=False)
        return next((cell for column, cell in pairs if heading.search(column) and cell and cell != taken), "")

    worded = [cell for cell in cells if has_words(cell)]
    name = under(_NAME_COLUMN) or next(iter(worded), "")
    longest = max((cell for cell in worded if cell != name), key=len, default="")
    return tidy_name(name), under(_DESCRIPTION_COLUMN, name) or longest


def leading_anchor(line: Line) -> Anchor | None:
    """The link that names the line, if it starts with one."""
    for anchor in line.anchors:
        if has_words(line.text[: anchor.start]):
            return None
        if not only_labels(line, anchor):
            return anchor
    return None


def title_of(line: Line) -> tuple[str, str]:
    """The name and description that a line gives by itself. Both are empty if it only labels links."""
    if line.kind == "row":
        return _row_title(line)
    lead = leading_anchor(line)
    span = (lead.start, lead.end) if lead else line.bold
    if span and not has_words(line.text[: span[0]]) and (lead or not is_label(line.text[slice(*span)])):
        return tidy_name(line.text[slice(*span)]), tidy(without_labels(line, span[1]))
    text = tidy(without_labels(line))
    if is_label(text):
        return "", ""
    name, *rest = _SEPARATOR.split(_NUMBERING.sub("", text), maxsplit=1)
    return (tidy_name(text), "") if line.kind == "heading" else (tidy_name(name).rstrip("."), tidy("".join(rest)))
