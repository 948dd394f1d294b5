"""Deciding what each column of texts holds. Text files, workbooks and the clipboard all come through here."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from saracura.compute.jobs import progress
from saracura.data import Attribute, Kind
from saracura.data.pictures import names_pictures
from saracura.formats.inference import spellings
from saracura.formats.inference.words import CodedTexts, TextColumn, Vocabulary, by_first_appearance
from saracura.formats.options import DATE_ORDERS, ReadOptions
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.messages import Message, join_messages
from saracura.runtime.phrases import quote_briefly, quote_names

MIN_NAMES = 50
"""From this many different texts on, a column in which they hardly repeat names its rows."""
_CELLS_AT_ONCE = 200_000


class TypeInference:
    """Types the columns of one table together, since one column can settle what another leaves open."""

    def __init__(
        self, options: ReadOptions, usual_decimal: str = ".", place: Callable[[int], str] | None = None
    ) -> None:
        self.options = options
        """The options as given, with the decimal mark and the date order filled in once they are chosen."""
        self._asked, self._usual_decimal = options, usual_decimal
        self._locate_row = place or (lambda row: Message("row {row}", row=row + 1))
        self._kinds = {each.name: each.kind for each in (options.like.attributes if options.like is not None else ())}
        self._kinds |= options.types
        self._remarks: dict[str, tuple[str, list[str]]] = {}
        self._choices: dict[str, str] = {}
        self._shown: set[str] = set()

    def columns(
        self, texts: Mapping[str, pl.Series | CodedTexts], decimal: str | None = None
    ) -> list[tuple[Attribute, Array]]:
        """Infer each column's type, and convert it. `decimal` is a mark that the table's other columns have shown."""
        plain = {name: each for name, each in texts.items() if isinstance(each, pl.Series)}
        coded = {name: each for name, each in texts.items() if isinstance(each, CodedTexts)}
        examined = {each.name: each for each in chain(self._examine(plain), self._examine_once(coded))}
        columns = [examined[name] for name in texts]
        self._shown = {decimal} if decimal else set()
        for column in columns:
            for fits in (column.marks, column.orders):
                if len(best := _best(fits)) == 1 and fits[best[0]] == column.total:
                    self._shown.add(best[0])
        marks = self._shown & {".", ","}
        if len(marks) == 1 and not self.options.decimal:
            self.options = replace(self.options, decimal=marks.pop())
        return [self._convert(column) for column in columns]

    @property
    def notes(self) -> list[str]:
        """A sentence on each kind of choice; the first column stands for the others."""
        return [self._with_others(sentence, topic) for topic, (sentence, _) in self._remarks.items()]

    @property
    def choices(self) -> tuple[str, ...]:
        """The notes for text that came from no file: without reasons, and without values that do not fit."""
        return tuple(self._with_others(sentence, topic) for topic, sentence in self._choices.items())

    def _with_others(self, sentence: str, topic: str) -> str:
        others = self._remarks[topic][1][1:]
        return (
            join_messages([sentence, Message("Likewise in {names}.", names=quote_names(others, 3))])
            if others
            else sentence
        )

    def _examine(self, texts: Mapping[str, pl.Series]) -> Iterator[TextColumn]:
        names = list(texts)
        step = max(1, _CELLS_AT_ONCE // max([1, *map(len, texts.values())]))
        for start in range(0, len(names), step):
            progress(Message("Finding the columns' types"), start, len(names))
            batch = names[start : start + step]
            words = Vocabulary(pl.concat([texts[name] for name in batch], rechunk=len(batch) > 1), self._asked.missing)
            ends = np.cumsum([len(texts[name]) for name in batch])
            yield from (
                TextColumn(n, words, codes) for n, codes in zip(batch, np.split(words.codes, ends), strict=False)
            )

    def _examine_once(self, texts: Mapping[str, CodedTexts]) -> Iterator[TextColumn]:
        if texts:
            words = Vocabulary(next(iter(texts.values())).texts, self._asked.missing)
            are_merged = len(words.texts) < len(words.codes)
            for name, each in texts.items():
                yield TextColumn(name, words, words.codes.take(each.codes) if are_merged else each.codes)

    def _convert(self, column: TextColumn) -> tuple[Attribute, Array]:
        kind = self._kinds.get(column.name) or self._kind(column)
        words = column.words
        if kind is Kind.STRING:
            return Attribute(column.name, kind), np.where(words.is_blank, None, words.strings)[column.codes]  # type: ignore[call-overload]
        if kind is Kind.NOMINAL:
            return self._nominal(column)
        read = self._numbers(column) if kind is Kind.NUMERIC else self._dates(column)
        if odd := int(column.counts[np.isnan(read[column.values])].sum()):
            outcome = (
                Message(
                    "It was read as missing, like {count:,} other value there; as nominal, the column would keep it.",
                    "It was read as missing, like {count:,} other values there; as nominal, the column would keep it.",
                    count=odd - 1,
                )
                if odd > 1
                else Message("It was read as missing; as nominal, the column would keep it.")
            )
            self._note_odd(column, read, kind, "missing", outcome)
        values = np.where(words.is_blank[column.codes], np.nan, read[column.codes])
        return make_date_attribute(column.name, values) if kind is Kind.DATE else Attribute(column.name), values

    def _kind(self, column: TextColumn) -> Kind:
        words, name = column.words, quote_briefly(column.name)
        if not column.total:
            return Kind.NUMERIC if words.is_doubtful[column.used].all() else Kind.NOMINAL
        if names_pictures(column.name, (words.strings[code] for code in column.values)):
            return Kind.STRING
        kind, fits, readings = Kind.NUMERIC, column.marks, words.numbers
        if column.is_dated and max(column.orders.values()) >= max(fits.values()):
            kind, fits, readings = Kind.DATE, column.orders, words.dates
        way = _best(fits)[0]
        odd = column.total - fits[way]
        if fits[way] and (is_code := column.code_words())[column.values].any():
            code = quote_briefly(column.first(is_code)[1])
            self._note(
                "code",
                column,
                Message("{name} was read as text, to keep codes such as {code} whole.", name=name, code=code),
            )
        elif not odd or (odd <= max(1, column.total // 50) and len(column.values) - odd >= 5):
            return kind
        elif odd <= max(1, column.total // 4) and fits[way] >= 2:
            self._note_odd(column, readings[way], kind, "text", Message("So the column was read as text."))
        if words.is_doubtful[column.used].any():
            mark = quote_briefly(column.first(words.is_doubtful & ~words.is_blank)[1])
            self._note(
                "mark",
                column,
                Message("In {name}, {mark} was kept as a label; it may instead mean missing.", name=name, mark=mark),
            )
        if len(column.values) >= max(MIN_NAMES, 0.9 * column.total):
            self._note(
                "names",
                column,
                Message("Nearly all values of {name} differ, so it is a string: it names the rows.", name=name),
            )
            return Kind.STRING
        return Kind.NOMINAL

    def _nominal(self, column: TextColumn) -> tuple[Attribute, Array]:
        """Labels are in order of first appearance, as in Weka."""
        used = by_first_appearance(column.codes, column.used)
        indices: dict[str, int] = {}
        labels: list[str] = []
        for code, text in zip(used, column.words.strings[used], strict=True):
            place = indices.setdefault(unicodedata.normalize("NFC", text).replace("\xa0", " "), len(labels))
            column.words.scratch[code] = place
            if place == len(labels):
                labels.append(text)
            elif labels[place] != text:
                name, label = quote_briefly(column.name), quote_briefly(text)
                sentence = Message(
                    "In {name}, two spellings of {label} that look the same are one label.", name=name, label=label
                )
                self._note("alike", column, sentence)
        self._note_twins(column, labels)
        return Attribute.nominal(column.name, labels), column.words.scratch.take(column.codes)

    def _note_twins(self, column: TextColumn, labels: list[str]) -> None:
        """Note labels that differ only in case.

        Yes and yes are a slip, but AA and Aa are two genotypes, so none is merged.
        """
        if twins := spellings.first_twins(labels):
            first, second = map(quote_briefly, twins[:2])
            name = quote_briefly(column.name)
            sentence = Message(
                "In {name}, {first} and {second} were kept as two labels. If they mean the same, merge them "
                "under Edit.",
                name=name,
                first=first,
                second=second,
            )
            self._note("twins", column, sentence)

    def _numbers(self, column: TextColumn) -> Floats:
        readings = column.words.numbers
        mark, doubt = self._choose_convention(column, column.marks, readings, self._asked.decimal, self._usual_decimal)
        if doubt:
            row, text = column.first((readings["."] != readings[","]) & ~np.isnan(readings[mark]))
            chosen, other = (readings[way][column.codes[row]] for way in (mark, ".,".replace(mark, "")))
            choice = Message(
                "In {name}, {text} was read as {chosen} and not {other}.",
                name=quote_briefly(column.name),
                text=text,
                chosen=chosen,
                other=other,
            )
            why = (
                Message("Files with semicolons have a decimal comma.")
                if mark == ","
                else Message("Most such files have a decimal point.")
            )
            self._note("decimal", column, choice, why)
            self.options = replace(self.options, decimal=mark)
        has_unit = column.words.match(spellings.UNIT)
        if (has_unit[column.values] & ~np.isnan(readings[mark][column.values])).any():
            row, text = column.first(has_unit & ~np.isnan(readings[mark]))
            name, text, value = quote_briefly(column.name), quote_briefly(text), readings[mark][column.codes[row]]
            self._note(
                "unit",
                column,
                Message("In {name}, {text} was read as the number {value}.", name=name, text=text, value=value),
            )
        return readings[mark]

    def _dates(self, column: TextColumn) -> Floats:
        readings = column.words.dates
        order, doubt = self._choose_convention(
            column, column.orders or {"dmy": 0}, readings, self._asked.date_order, "dmy"
        )
        if doubt:
            _, text = column.first(~np.isnan(readings[order]))
            name = quote_briefly(column.name)
            choice = Message(
                "In {name}, {text} was read {order}, as is usual in most countries; no date there settles the order.",
                name=name,
                text=text,
                order=DATE_ORDERS[order],
            )
            self._note("order", column, choice)
        if doubt or len(_best(column.orders)) == 1:
            self.options = replace(self.options, date_order=self.options.date_order or order)
        return readings[order]

    def _choose_convention(
        self, column: TextColumn, fits: Mapping[str, int], readings: Mapping[str, Floats], asked: str | None, usual: str
    ) -> tuple[str, bool]:
        """The decimal mark or date order of a column, and whether it was a guess."""
        best = _best(fits)
        if asked and self._asked.like is None:
            return asked, False
        if len(shown := [way for way in best if way in self._shown]) == 1:
            return shown[0], False
        # What comes with `like` describes another file, and only settles what this one leaves open.
        if asked and asked in best:
            return asked, False
        way = usual if usual in best else best[0]
        chosen = readings[way][column.values]
        return way, any(
            not np.array_equal(chosen, readings[other][column.values], True) for other in best if other != way
        )

    def _note_odd(self, column: TextColumn, read: Floats, kind: Kind, topic: str, outcome: str) -> None:
        row, text = column.first(np.isnan(read) & ~column.words.is_blank & ~column.words.is_mark)
        name, value, place = quote_briefly(column.name), quote_briefly(text), self._locate_row(row)
        fault = (
            Message("In {name}, {value} on {place} is not a date.", name=name, value=value, place=place)
            if kind is Kind.DATE
            else Message("In {name}, {value} on {place} is not a number.", name=name, value=value, place=place)
        )
        sentence = join_messages([fault, outcome])
        self._remarks.setdefault(sentence if len(self._remarks) < 6 else topic, (sentence, []))[1].append(column.name)

    def _note(self, topic: str, column: TextColumn, choice: str, reason: str = "") -> None:
        self._choices.setdefault(topic, choice)
        self._remarks.setdefault(topic, (join_messages([choice, reason]), []))[1].append(column.name)


def make_date_attribute(name: str, values: Floats) -> Attribute:
    """A date attribute that is saved with no time of day if it has none."""
    return Attribute(name, Kind.DATE, date_format="" if (values % 86_400_000 > 0).any() else "yyyy-MM-dd")


def _best(fits: Mapping[str, int]) -> list[str]:
    """The ways that understand the most cells. A year of two digits comes first only if nothing else fits."""
    best = [way for way, count in fits.items() if count == max(fits.values())]
    return [way for way in best if way != "ymd"] or best
