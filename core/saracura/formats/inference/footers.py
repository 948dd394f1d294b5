"""Finding the end of a table: remarks, rows of totals and averages, and a second table may stand below it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from saracura.formats.inference import spellings
from saracura.formats.inference.layout import HEAD_ROWS, Row, filled_cells, is_empty, is_heading, is_value, next_gap
from saracura.formats.options import ReadOptions
from saracura.runtime.arrays import Floats
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly

Statistic = Callable[[Floats], Any]

_STATISTICS: dict[str, tuple[Statistic, ...]] = {
    "(?:grand )?totals?|totais|totales|sum|soma|suma|summe|gesamt": (np.sum,),
    "mean|average|avg|m[eé]dias?|promedio|mittelwert": (np.mean,),
    "sd|std|stdev|standard deviation|desvio|desvpad|dp|desviaci[oó]n": (np.std, partial(np.std, ddof=1)),
    "variance|vari[aâ]ncia|varianza": (np.var, partial(np.var, ddof=1)),
    "mediana?": (np.median,),
    "min|minimum|m[ií]nim[oa]": (np.min,),
    "max|maximum|m[aá]xim[oa]": (np.max,),
    "count|contagem": (len,),
}
_COLUMNS_CHECKED = 12


def footer_rows(rows: Sequence[Row], names: Row, options: ReadOptions) -> tuple[int, list[str]]:
    """How many rows at the end are not part of the table, and a note."""
    end = len(rows)
    filled = [i for i in range(max(0, end - HEAD_ROWS - (options.footer_rows or 0)), end) if not is_empty(rows[i])]
    if options.footer_rows is not None:
        return (end - filled[-options.footer_rows :][0] if options.footer_rows and filled else 0), []
    if not filled:
        return 0, []
    kept = filled[: _before_second_table(rows, filled, names)]
    kept = kept[: _before_remarks(rows, kept)]
    kept = kept[: _before_summaries(rows, kept)]
    if left_out := filled[len(kept) :]:
        first_cell = quote_briefly(filled_cells(rows[left_out[0]])[0])
        count = len(left_out)
        note = Message(
            "{count:,} row below the table ({example}) was left out.",
            "{count:,} rows below the table ({example}) were left out.",
            count=count,
            example=first_cell,
        )
        return end - left_out[0], [note]
    if _named_statistics(rows, kept, len(kept) - 1):
        label = quote_briefly(filled_cells(rows[kept[-1]])[0])
        return 0, [Message("The last row ({label}) was kept, though it may be a summary of the others.", label=label)]
    return 0, []


def _stands_apart(filled: list[int], k: int) -> bool:
    """Whether an empty row comes before this one, as it does not before every row."""
    return k > 1 and filled[k] > filled[k - 1] + 1 and filled[k - 1] == filled[k - 2] + 1


def _before_second_table(rows: Sequence[Row], filled: list[int], names: Row) -> int:
    """An empty row may be followed by narrower rows, or by a smaller table with other names, perhaps under a title."""
    for k in (k for k in range(len(filled)) if _stands_apart(filled, k)):
        is_narrower = all(len(rows[i]) < len(names) and not any(map(is_value, rows[i])) for i in filled[k:])
        if is_narrower and any(is_value(cell) for cell in (*rows[filled[0]], *rows[filled[k - 2]])):
            return k
        below = [[cell.strip() for cell in rows[i]] for i in filled[k : next_gap(filled, k + 1)]]
        top, *body = below[1:] if below[1:] and len(filled_cells(below[0])) == 1 else below
        if len(body) <= filled[k - 1] + 1 and filled_cells(top) != filled_cells(names) and is_heading(top, body):
            return k
    return len(filled)


def _before_remarks(rows: Sequence[Row], filled: list[int]) -> int:
    max_filled, width = max(len(filled_cells(rows[i])) for i in filled), max(len(rows[i]) for i in filled)
    kept = len(filled)
    while (
        kept > 1
        and max_filled > 1
        and len(cells := filled_cells(rows[filled[kept - 1]])) == 1
        and not is_value(cells[0])
    ):
        kept -= 1
    # A remark stands apart, or lacks the separators; otherwise it is a row with missing values.
    while kept < len(filled) and filled[kept] == filled[kept - 1] + 1 and len(rows[filled[kept]]) == width:
        kept += 1
    return kept


def _before_summaries(rows: Sequence[Row], filled: list[int]) -> int:
    """How many rows come before any summaries.

    One shows two of three signs: a name such as Total, numbers that fit, and an empty row above it.
    """
    for k in range(max(2, len(filled) - len(_STATISTICS)), len(filled)):
        is_apart = _stands_apart(filled, k)
        named = [_named_statistics(rows, filled, n) for n in range(k, len(filled))]
        # Max or Min may well be a pupil, and have just such marks.
        if not (is_apart or all(named)) or named in ([(np.max,)], [(np.min,)]):
            continue
        for statistics, row in zip(named, (rows[i] for i in filled[k:]), strict=True):
            if statistics:
                # Beside totals stand shares and averages, which do not add up.
                fits = [True] if is_apart else _fits(row, rows[: filled[k]], statistics)
                is_summary = any(fits) if np.sum in statistics else sum(fits) > len(fits) / 2
            else:
                fits = _fits(row, rows[: filled[k]], (np.sum, np.mean)) if is_value(filled_cells(row)[0]) else []
                is_summary = len(fits) > 1 and all(fits) and all(map(is_value, filled_cells(row)))
            if not is_summary:
                break
        else:
            return k
    return len(filled)


def _named_statistics(rows: Sequence[Row], filled: list[int], k: int) -> tuple[Statistic, ...]:
    """What a row's first words say that its numbers are, unless they are a label that other rows have too."""
    label, *others = filled_cells(rows[filled[k]])
    for words, statistics in _STATISTICS.items():
        if re.match(rf"(?i)(?:{words})\b", label) and any(map(is_value, others)):
            return () if any(label in filled_cells(rows[i]) for i in filled[:k]) else statistics
    return ()


def _fits(row: Row, above: Sequence[Row], statistics: tuple[Statistic, ...]) -> list[bool]:
    """For each of a row's numbers, whether it is such a statistic of its column, as far as its decimals show."""
    fits = []
    for j in [j for j, cell in enumerate(row) if is_value(cell.strip())][:_COLUMNS_CHECKED]:
        texts = pl.Series([each[j].strip() for each in (*above, row) if j < len(each)])
        decimals = re.search(r"[.,](\d+)\D*$", row[j])
        rounding = 0.51 * 10.0 ** -len(decimals[1]) if decimals else 0
        readings = (spellings.parse_numbers(texts, mark) for mark in ".,")
        pairs = [(read[:-1][np.isfinite(read[:-1])], read[-1]) for read in readings]
        with np.errstate(all="ignore"):
            pairs_to_compare = [
                (each(values), shown) for values, shown in pairs if len(values) > 1 for each in statistics
            ]
            is_close = any(np.isclose(computed, shown, 1e-3, rounding) for computed, shown in pairs_to_compare)
        # Of a long table only the last rows are at hand, and its total is more than theirs.
        is_more = (
            statistics == (np.sum,) and len(above) >= 10 and any(shown > total > 0 for total, shown in pairs_to_compare)
        )
        fits.append(is_close or is_more)
    return fits
