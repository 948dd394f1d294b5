"""Tables for people to read: as plain text, Markdown, LaTeX or HTML."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from saracura import formats
from saracura.data import Attribute, Dataset, Kind
from saracura.data.tabulate import distinct_names
from saracura.formats.saving import replacing
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, numeral, translate
from saracura.runtime.numbers import fixed_numeral, rounded_numeral
from saracura.text.layout import one_line

TYPESET = {"Markdown": (".md",), "LaTeX": (".tex",)}
Decimals = Mapping[str, int]
"""Exactly this many decimals, by attribute name. Other numbers show up to six."""

_LATEX = str.maketrans({
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}", "−": "$-$",
    **{sign: "\\" + sign for sign in "&%$#_{}"},
})  # fmt: skip


def cell_text(attribute: Attribute, value: Any, decimals: int | None = None) -> str:
    """A cell as tables show it. `translate` gives it in the user's language."""
    if attribute.kind is not Kind.NUMERIC:
        text = attribute.caption(value)
        return "?" if text is None else text
    if abs(value) >= 1e15 or (decimals is None and 0 < abs(value) < 1e-4):
        return numeral(f"{value:.6g}")
    return rounded_numeral(value, 6) if decimals is None else fixed_numeral(value, decimals)


def check_table_name(path: Path) -> None:
    """Refuse a name under which `write_table` could not save."""
    if (path.suffix.lower(),) not in TYPESET.values():
        formats.check_name(path)


def write_table(table: Dataset, path: Path, decimals: Decimals) -> None:
    """Save in any format of data, or in one of `TYPESET`."""
    if not table.attributes:
        raise SaracuraError(Message("This table is empty, so there is nothing to export."))
    if typeset := {".md": as_markdown, ".tex": as_latex}.get(path.suffix.lower()):
        with replacing(path) as temporary:
            temporary.write_text(typeset(table, decimals), "utf-8")
    else:
        formats.save(translate_table(table), path)


def translate_table(table: Dataset) -> Dataset:
    """The table with its headings, labels and words in the user's language."""
    names = distinct_names(translate(each.name) for each in table.attributes)
    columns = [
        (
            replace(each, name=name, labels=tuple(map(translate, each.labels))),
            np.array([text and translate(text) for text in table.column(j)], object)
            if each.is_string
            else table.stored[j],
        )
        for j, (name, each) in enumerate(zip(names, table.attributes, strict=True))
    ]
    return table.with_columns(columns, table.class_index)


def as_text(table: Dataset, decimals: Decimals) -> str:
    """The table for a text report, which is in English."""
    lines = _lines(table, decimals, str)
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    pads = [str.rjust if right else str.ljust for right in _right_aligned(table)]
    return "\n".join(
        "  ".join(pad(cell, width) for cell, pad, width in zip(line, pads, widths, strict=True)).rstrip()
        for line in lines
    )


def as_markdown(table: Dataset, decimals: Decimals) -> str:
    lines = [[re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell) for cell in line] for line in _lines(table, decimals)]
    lines.insert(1, ["---:" if right else "---" for right in _right_aligned(table)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def as_latex(table: Dataset, decimals: Decimals) -> str:
    lines = ([cell.translate(_LATEX) for cell in line] for line in _lines(table, decimals))
    head, *body = (" & ".join(line) + r" \\" for line in lines)
    columns = "".join("r" if right else "l" for right in _right_aligned(table))
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *body, r"\hline", "\\end{tabular}\n"]
    )


def as_html(table: Dataset, decimals: Decimals) -> str:
    def line(cells: list[str], tag: str) -> str:
        pairs = zip(cells, _right_aligned(table), strict=True)
        return "".join(f"<{tag}{' class=number' * right}>{html.escape(cell)}</{tag}>" for cell, right in pairs)

    head, *body = _lines(table, decimals)
    rows = [line(head, "th"), *(line(cells, "td") for cells in body)]
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _lines(table: Dataset, decimals: Decimals, render: Callable[[str], str] = translate) -> list[list[str]]:
    """The header and then the rows, each cell on one line."""
    columns = [
        [each.name, *(cell_text(each, value, decimals.get(each.name)) for value in table.column(j).tolist())]
        for j, each in enumerate(table.attributes)
    ]
    return [[one_line(render(cell)) for cell in line] for line in zip(*columns, strict=True)]


def _right_aligned(table: Dataset) -> list[bool]:
    return [attribute.kind is Kind.NUMERIC for attribute in table.attributes]
