"""A record's Markdown as chunks for retrieval: split at headings, then by size, never through code or a table row.

Winnow writes only ATX headings and backtick fences, so lines are enough to find the blocks, at a twentieth of a full
parser's cost.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

from crawler.items import Record
from crawler.records import record_id

COPIED_FIELDS = ("kind", "url", "title", "published", "language")
HEADING = re.compile(r"(#{1,6}) (.*)")
# After any quote signs and list markers.
FENCE = re.compile(r"(?:[ >]|- |\d{1,9}\. )*(`{3,})([^`]*)")
TABLE_ROW = re.compile(r"(?:[ >]|- |\d{1,9}\. )*\| .* \|")
TABLE_RULE = re.compile(r"[ >]*\|(?: --- \|)+")
SENTENCE_END = re.compile(r"[.!?][\"'”’)]* |[。！？]")
# Links and code spans, which no cut should go through.
UNCUTTABLE = re.compile(r"!?\[(?:[^\[\]\\]|\\.){0,500}\]\(\S{1,4000}\)|`[^`]{1,500}`")
MARKUP = re.compile(r"\\(.)|(`+) ?(.+?) ?\2|\]\((?:[^\s\\)]|\\.)*\)|!?\[|\*+|</?\w+>")

Block = list[str]  # its lines, where a whole code block counts as one


def chunks(record: Record, size: int) -> list[Record]:
    """An id depends on the record, the heading path and the place under it, so other sections' edits leave it be."""
    found: list[Record] = []
    seen: Counter[str] = Counter()
    copied = {name: record[name] for name in COPIED_FIELDS}
    for path, headings, blocks in _sections(record["markdown"] or record["title"] or ""):
        key = "\n".join(path)
        for text in _packed(headings, blocks, size):
            seen[key] += 1
            found.append(
                {
                    "id": record_id(f"{record['id']}\n{key}\n{seen[key]}"),
                    "record_id": record["id"],
                    "index": len(found),
                    **copied,
                    "heading_path": path or record.get("section") or [],
                    "text": text,
                    "content_hash": hashlib.sha256(text.encode()).hexdigest(),
                }
            )
    return found


def _blocks(markdown: str) -> Iterator[Block]:
    block: Block = []
    lines = iter(markdown.split("\n"))
    for line in lines:
        if "```" in line and (opening := FENCE.fullmatch(line)):
            code = [line]
            for inner in lines:
                code.append(inner)
                if inner.lstrip(" >") == opening[1]:
                    break
            block.append("\n".join(code))
        elif line:
            block.append(line)
        elif block:
            yield block
            block = []
    if block:
        yield block


def _sections(markdown: str) -> Iterator[tuple[list[str], list[str], list[Block]]]:
    """Each heading path, with the heading lines that open its text. A heading with no text opens the next section."""
    path: list[tuple[int, str]] = []
    headings: list[str] = []
    blocks: list[Block] = []
    for block in _blocks(markdown):
        heading = HEADING.fullmatch(block[0]) if len(block) == 1 else None
        if not heading:
            blocks.append(block)
            continue
        level = len(heading[1])
        if blocks or (path and level <= path[-1][0]):
            yield [title for _, title in path], headings, blocks
            headings, blocks = [], []
        title = MARKUP.sub(lambda found: found[1] or found[3] or "", heading[2]).strip()
        path = [*(each for each in path if each[0] < level), (level, title)]
        headings.append(block[0])
    if headings or blocks:
        yield [title for _, title in path], headings, blocks


def _packed(headings: list[str], blocks: list[Block], size: int) -> Iterator[str]:
    parts, length, has_text = list(headings), sum(len(heading) + 2 for heading in headings), False
    for block in blocks:
        for number, piece in enumerate(_pieces(block, size, size if has_text else max(size - length, size // 2))):
            if has_text and (number or length + len(piece) > size):
                yield "\n\n".join(parts)
                parts, length = [], 0
            parts.append(piece)
            length, has_text = length + len(piece) + 2, True
    if parts:
        yield "\n\n".join(parts)


def _pieces(block: Block, size: int, room: int) -> Iterator[str]:
    """The block in one piece if it fits in `room`. Each piece of a table repeats its header."""
    if len(whole := "\n".join(block)) <= room:
        yield whole
        return
    header: list[str] = []
    lines: list[str] = []
    length = 0
    for number, line in enumerate(block):
        is_row = bool(TABLE_ROW.fullmatch(line))
        in_header = is_row and any(map(TABLE_RULE.fullmatch, block[max(number - 1, 0) : number + 1]))
        if not is_row:
            header = []
        for part, cut in enumerate([line] if is_row or "\n" in line else _cut(line, size, room)):
            if lines and not in_header and (part or length + len(cut) > room):
                yield "\n".join(lines)
                lines, length, room = list(header), sum(len(each) + 1 for each in header), size
            lines.append(cut)
            length += len(cut) + 1
        if is_row and TABLE_RULE.fullmatch(line):
            header = block[max(number - 1, 0) : number + 1]
    yield "\n".join(lines)


def _cut(line: str, size: int, room: int) -> Iterator[str]:
    """At the end of a sentence if there is one, else of a word."""
    if len(line) <= room:
        yield line
        return
    shape = UNCUTTABLE.sub(lambda found: "\0" * len(found[0]), line)
    start = 0
    while len(line) - start > room:
        limit = start + max(room, 1)
        sentence = max((found.end() for found in SENTENCE_END.finditer(shape, start + room // 4, limit)), default=0)
        end = sentence or shape.rfind(" ", start + 1, limit) + 1 or limit
        while shape[end - 1 : end + 1] == "\0\0":
            end += 1
        if piece := line[start:end].rstrip():
            yield piece
        start, room = end, size
    if line[start:].strip():
        yield line[start:]
