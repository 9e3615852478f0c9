"""Tables of data as GFM tables, with every cell in its true column."""

from crawler.extraction.content import Frame

# A spanning cell is repeated down its rows, and gaps are padded, only while the table grows no more than this.
MAX_GROWTH = 20
MAX_REPEATED_CHARS = 200


def table_rows(frames: list[Frame], table: int) -> list[list[int]]:
    """The frames of the table's own cells, row by row."""
    rows: dict[int, list[int]] = {}
    for index in range(table + 1, frames[table][2]):
        tag, parent, _ = frames[index]
        if tag == "tr" and parent == table:
            rows[index] = []
        elif tag in ("td", "th") and (parent in rows or parent == table):
            rows.setdefault(parent, []).append(index)
    return list(rows.values())


def table_markdown(frames: list[Frame], rows: list[list[int]], cells: dict[int, str]) -> str:
    grid = [row for row in _grid(frames, rows, cells) if any(row)]
    if not grid:
        return ""
    # A renderer pads short rows itself, and drops cells beyond the header's width.
    width = max(map(len, grid))
    pad_all = width * len(grid) <= MAX_GROWTH * sum(map(len, grid))
    grid.insert(1, ["---"] * width)
    lines = (row + [""] * (width - len(row)) if pad_all or not place else row for place, row in enumerate(grid))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _grid(frames: list[Frame], rows: list[list[int]], cells: dict[int, str]) -> list[list[str]]:
    grid = []
    spare = MAX_GROWTH * sum(map(len, rows)) + 1000
    hanging: dict[int, tuple[int, str]] = {}  # by column: the row where a spanning cell ends, and its text
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in (*row, None):
            while spare > 0 and hanging.get(len(line), (0, ""))[0] > number:
                line.append(hanging[len(line)][1])
                spare -= 1
            if cell is None:
                break
            rowspan, colspan = frames[cell][2] if spare > 0 else (1, 1)
            spare -= colspan - 1
            for text in [cells.get(cell, "").replace("|", "\\|")] + [""] * (colspan - 1):
                if rowspan > 1:
                    hanging[len(line)] = (number + rowspan, text if len(text) <= MAX_REPEATED_CHARS else "")
                line.append(text)
        grid.append(line)
    return grid
