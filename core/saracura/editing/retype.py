"""Changing an attribute's type. Texts become numbers and dates as they do in a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from saracura.data import Attribute, Dataset, Kind, matching
from saracura.data.columns import entries, known_values, with_entries
from saracura.formats.options import DATE_ORDERS, ReadOptions
from saracura.history import Applied, Transform
from saracura.history.edits.base import Edit, replace_unchecked
from saracura.runtime.arrays import Array, Bools, Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly, quote_names
from saracura.runtime.stored import stored

# A number from 1973 on, in milliseconds. Smaller ones are years, codes or a spreadsheet's days, and are not guessed at.
MIN_MILLISECONDS = 1e11
MAX_MILLISECONDS = 2.5e14


class WouldDropValues(SaracuraError):
    """Some values do not fit the new type. `Retype(..., drop=True)` makes them missing."""


@stored("edit.retype")
@dataclass(frozen=True)
class Retype(Edit):
    name: str
    kind: Kind
    drop: bool = False

    def fit_transform(self, data: Dataset) -> Applied:
        j = data.index(self.name)
        transform = self._transform(data, j)
        outcome = Applied.of(transform, data)
        if not self.drop and (lost := _lost(data, outcome.data, j)).any():
            examples = quote_names(list(dict.fromkeys(str(data.text(row, j)) for row in np.flatnonzero(lost)[:1000])))
            name, count = quote_briefly(self.name), int(lost.sum())
            raise WouldDropValues(
                Message(
                    "{name} has {count:,} value that cannot be read as a date, and would be lost: {examples}.",
                    "{name} has {count:,} values that cannot be read as a date, and would be lost: {examples}.",
                    count=count,
                    name=name,
                    examples=examples,
                )
                if self.kind is Kind.DATE
                else Message(
                    "{name} has {count:,} value that cannot be read as a number, and would be lost: {examples}.",
                    "{name} has {count:,} values that cannot be read as a number, and would be lost: {examples}.",
                    count=count,
                    name=name,
                    examples=examples,
                )
            )
        return outcome

    def describe(self) -> str:
        return Message("Make '{name}' {kind}", name=self.name, kind=self.kind.caption)

    def _transform(self, data: Dataset, j: int) -> "RetypeTransform":
        old, new = data.attributes[j], Attribute(self.name, self.kind)
        if old.kind is self.kind:
            return RetypeTransform(old)
        if new.is_string or (old.is_numeric and new.is_numeric):
            return RetypeTransform(new)
        values = known_values(data, j)[0]
        # Texts keep the order in which they appear, as in Weka. Numbers and dates rise.
        distinct = values.tolist() if old.is_string else np.unique(values + 0).tolist()
        texts = tuple(dict.fromkeys(str(old.text(value)) for value in distinct))
        if new.is_nominal:
            return RetypeTransform(replace(new, labels=texts))
        import polars as pl

        from saracura.formats.inference.column_typing import TypeInference

        typing = TypeInference(ReadOptions(types={self.name: self.kind}))
        ((new, read),) = typing.columns({self.name: pl.Series(texts, dtype=pl.String)})
        # New rows must be read the same way, whatever the other new rows are like.
        ways = [RetypeTransform(new, way, typing.choices) for way in (DATE_ORDERS if new.kind is Kind.DATE else ".,")]
        return max(ways, key=lambda way: np.count_nonzero(way.read(texts) == read))


@stored("transform.retype")
@dataclass(frozen=True)
class RetypeTransform(Transform):
    attribute: Attribute
    convention: str = ""
    """The decimal mark, or the order of day, month and year, with which texts are read."""
    reading_notes: tuple[str, ...] = ()
    """Notes on readings that could have gone another way."""

    def apply(self, data: Dataset) -> Dataset:
        j = data.index(self.attribute.name)
        values = self._converted(data.attributes[j], entries(data.stored[j]))
        return replace_unchecked(data, [(j, with_entries(data.stored[j], values))], [(j, self.attribute)])

    def notes(self, data: Dataset) -> list[str]:
        j = data.index(self.attribute.name)
        lost = _lost(data, self.apply(data), j)
        return [matching.describe_unseen(self.attribute.name, data, j, lost)] if lost.any() else []

    def _converted(self, old: Attribute, values: Array) -> Array:
        new = self.attribute
        if not new.is_numeric:
            # Adding zero makes 0 of -0, so that the two share a label.
            values = values + 0 if old.is_numeric else values
            return matching.match(Dataset.build([old], [values]), Dataset.build([new], [[]]), ())[0].column(0)
        if old.kind is Kind.NUMERIC and new.kind is Kind.DATE:
            fits = (abs(values) >= MIN_MILLISECONDS) & (abs(values) < MAX_MILLISECONDS) & (values == values.round())
            return np.where(fits, values, np.nan)
        if old.is_numeric:
            return values
        return self.read([*old.labels, None])[values] if old.is_nominal else self.read(values.tolist())

    def read(self, texts: Sequence[str | None]) -> Floats:
        import polars as pl

        from saracura.formats.inference import spellings

        series = pl.Series(texts, dtype=pl.String).fill_null("").str.strip_chars()
        return (spellings.parse_dates if self.attribute.kind is Kind.DATE else spellings.parse_numbers)(
            series, self.convention
        )


def read_date(text: str) -> float:
    """A date that a person typed. One that could be either of two days is refused."""
    import polars as pl

    from saracura.formats.inference import spellings

    days = {float(spellings.parse_dates(pl.Series([text]), order)[0]) for order in ("dmy", "mdy")}
    days = {day for day in days if not np.isnan(day)}
    if len(days) != 1:
        raise SaracuraError(
            Message(
                "{text} could have the day or the month first. Write it like 2024-12-31 or 2024-12-31 23:59.",
                text=quote_briefly(text),
            )
            if days
            else Message(
                "{text} is not a date. Write it like 2024-12-31 or 2024-12-31 23:59.", text=quote_briefly(text)
            )
        )
    return days.pop()


def _lost(before: Dataset, after: Dataset, j: int) -> Bools:
    return after.missing(j) & ~before.missing(j)
