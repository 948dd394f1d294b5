"""A table's first and last rows as HTML, for notebooks."""

from collections.abc import Iterable
from html import escape

from saracura.data.dataset import Dataset
from saracura.runtime.phrases import count_attributes, count_rows

MAX_ROWS, MAX_ATTRIBUTES, MAX_CHARACTERS = 10, 30, 60


def format_html(data: Dataset) -> str:
    rows, columns = _ends(len(data), MAX_ROWS), _ends(len(data.attributes), MAX_ATTRIBUTES)
    about = f"{data.name}: {count_rows(len(data))}, {count_attributes(len(data.attributes))}"
    if data.class_index is not None:
        about += f"; the class is {data.class_attribute.name}"
    lines = [_format_row("th", ["", *("…" if j is None else data.attributes[j].name for j in columns)])]
    for i in rows:
        cells = ("…" if i is None or j is None else data.text(i, j) for j in columns)
        lines.append(_format_row("td", ["…" if i is None else str(data.row_numbers[i]), *cells]))
    return f"<table><caption>{escape(about)}</caption>{''.join(lines)}</table>"


def _ends(count: int, limit: int) -> list[int | None]:
    """The first and last of `count` positions, with None in the place of those between."""
    return [*range(count)] if count <= limit else [*range(limit // 2), None, *range(count - limit // 2, count)]


def _format_row(tag: str, cells: Iterable[str | None]) -> str:
    texts = ("?" if cell is None else cell[:MAX_CHARACTERS] + "…" * (len(cell) > MAX_CHARACTERS) for cell in cells)
    # Jupyter reads text between dollar signs as a formula, unless each is in an element of its own.
    escaped = (escape(text).replace("$", "<span>$</span>") for text in texts)
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in escaped) + "</tr>"
