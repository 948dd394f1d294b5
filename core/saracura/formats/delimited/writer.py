"""Writing CSV, TSV and the clipboard's text, and saying what such plain tables cannot hold."""

import io
import re
from collections.abc import Callable
from typing import IO

import numpy as np
import polars as pl

from saracura.data import Attribute, Dataset, Kind
from saracura.data.columns import entries
from saracura.formats import limits
from saracura.formats.frames_out import iter_frames
from saracura.formats.inference.assembling import WEIGHT
from saracura.formats.inference.column_typing import TypeInference
from saracura.formats.inference.spellings import guard_formula
from saracura.formats.inference.words import by_first_appearance
from saracura.formats.options import ReadOptions
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import quote_names


def write_delimited(data: Dataset, file: IO[bytes], separator: str) -> None:
    """Every text is in double quotes, without which Weka would trip over apostrophes and percent signs."""
    _write(with_weight_column(data), file, separator, _in_quotes, "?")


def clipboard_text(data: Dataset, names: bool = True, decimal: str = ".") -> str:
    def spell(text: str) -> str:
        return _in_quotes(text) if re.search(r'^"|[\t\r\n]', text) else guard_formula(text)

    file = io.BytesIO()
    _write(with_weight_column(data), file, "\t", spell, "", names, decimal)
    return file.getvalue().decode()


def with_weight_column(data: Dataset) -> Dataset:
    """The table with its weights, if it has any, as a first column."""
    limits.check_table(len(data), len(data.attributes))
    return data.insert_column(0, Attribute(WEIGHT), data.weights) if data.is_weighted else data


def list_losses(data: Dataset) -> tuple[str, ...]:
    """What will differ when the table is read back from a format that declares no types."""
    texts = {j: _first_seen(data, j) for j, each in enumerate(data.attributes) if not each.is_numeric}
    # Each label stands twice, as it would in a column that is not one of names.
    samples = {
        data.attributes[j].name: pl.Series(
            [*map(guard_formula, seen)] * (1 + (len(seen) < 0.9 * len(data))), dtype=pl.String
        )
        for j, seen in texts.items()
    }
    changed: dict[Kind | str, list[str]] = {}
    for (j, seen), (back, _) in zip(texts.items(), TypeInference(ReadOptions()).columns(samples), strict=True):
        attribute = data.attributes[j]
        if back.kind is not attribute.kind:
            changed.setdefault(back.kind, []).append(attribute.name)
        elif any(text != text.rstrip() for text in seen):
            changed.setdefault("spaces", []).append(attribute.name)
        elif back.labels != attribute.labels:
            changed.setdefault("labels", []).append(attribute.name)
    notes = [Message("The rows' weights are in a first column, {name}.", name=WEIGHT)] if data.is_weighted else []
    if changed:
        changes = join_messages(
            (_describe_change(what, quote_names(names, 3)) for what, names in changed.items()), "; "
        )
        notes.append(
            Message("This format declares no types, so {changes}. ARFF and Parquet keep everything.", changes=changes)
        )
    return tuple(notes)


def _describe_change(what: Kind | str, names: str) -> str:
    if isinstance(what, Kind):
        return Message("{names} will read back as {kind}", names=names, kind=what.caption)
    if what == "spaces":
        return Message("texts of {names} will lose the spaces at their ends", names=names)
    return Message("the labels of {names} will be those in use, as they appear", names=names)


def _first_seen(data: Dataset, j: int) -> list[str]:
    attribute, values = data.attributes[j], entries(data.stored[j])
    if attribute.is_string:
        return [text for text in dict.fromkeys(values) if text is not None]
    used = np.flatnonzero(np.bincount(values + 1)[1:])
    return [attribute.labels[code] for code in by_first_appearance(values, used)]


def _write(
    data: Dataset,
    file: IO[bytes],
    separator: str,
    spell: Callable[[str], str],
    missing: str,
    names: bool = True,
    decimal: str = ".",
) -> None:
    if names:
        file.write((separator.join(spell(each.name) for each in data.attributes) + "\n").encode())
    forms = {j: _date_form(data, j) for j, each in enumerate(data.attributes) if each.kind is Kind.DATE}
    for frame in iter_frames(data, spell, lambda j, dates: dates.dt.strftime(forms[j])):
        frame.write_csv(
            file,
            include_header=False,
            separator=separator,
            quote_style="never",
            null_value=missing,
            decimal_comma=decimal == ",",
        )


def _date_form(data: Dataset, j: int) -> str:
    values = entries(data.stored[j])
    if (values % 1000 > 0).any():
        return "%Y-%m-%d %H:%M:%S%.3f"
    return "%Y-%m-%d %H:%M:%S" if (values % 86_400_000 > 0).any() else "%Y-%m-%d"


def _in_quotes(text: str) -> str:
    return '"' + guard_formula(text).replace('"', '""') + '"'
