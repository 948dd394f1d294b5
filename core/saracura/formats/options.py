"""How a file is to be read, and what came of reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from saracura.data import Dataset, Kind
from saracura.history.arguments import as_dataset
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.stored import stored

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"dmy": Message("day first"), "mdy": Message("month first"), "ymd": Message("year first")}
ENCODINGS = {
    "utf-8": Message("Unicode (UTF-8)"),
    "utf-16": Message("Unicode (UTF-16)"),
    "cp1252": Message("Western European (Windows-1252)"),
    "cp1251": Message("Cyrillic (Windows-1251)"),
    "cp932": Message("Japanese (Shift JIS)"),
    "gb18030": Message("Chinese (GB 18030)"),
    "cp949": Message("Korean (Windows-949)"),
}


@stored("read_options")
@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None
    """The row that holds the names, from 1; 0 if there is none."""
    footer_rows: int | None = None
    """How many rows at the end to leave out, not counting empty ones."""
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    baskets: bool | None = None
    """Whether each line lists the items of one basket."""
    missing: tuple[str, ...] = ()
    """Further texts that mean a missing value, in any column."""
    types: Mapping[str, Kind] = field(default_factory=dict)
    """The kinds of columns, by name."""
    like: Dataset | None = None
    """The header of a table that this one goes with, such as the training data: same names get the same kinds."""

    def __post_init__(self) -> None:
        for kind in set(self.types.values()) - set(Kind):
            raise SaracuraError(
                Message("'{kind}' is not a column type. The types are: {kinds}.", kind=kind, kinds=", ".join(Kind))
            )
        plain = {
            "separator": SEPARATORS.get(self.separator or "", "\t" if self.separator == r"\t" else self.separator),
            "decimal": DECIMAL_MARKS.get(self.decimal or "", self.decimal),
            "missing": tuple(map(str, [self.missing] if isinstance(self.missing, str | int | float) else self.missing)),
            "like": None if self.like is None else as_dataset(self.like),
            "types": {name: Kind(kind) for name, kind in self.types.items()},
        }
        for name, value in plain.items():
            object.__setattr__(self, name, value)
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise SaracuraError(
                Message(
                    "The separator must be one plain character, or one of: {separators}.",
                    separators=", ".join(SEPARATORS),
                )
            )
        if self.decimal not in (None, *DECIMAL_MARKS.values()):
            raise SaracuraError(Message("The decimal mark must be a point or a comma."))
        if self.date_order not in (None, *DATE_ORDERS):
            raise SaracuraError(
                Message("The date order must be one of: {date_orders}.", date_orders=", ".join(DATE_ORDERS))
            )
        if min(self.header_row or 0, self.footer_rows or 0) < 0:
            raise SaracuraError(Message("The header row and the number of footer rows cannot be negative."))

    def keywords(self) -> dict[str, Any]:
        """The options that are set, as keywords of `read`."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "like"}
        values["types"] = {name: kind.value for name, kind in self.types.items()}
        return {name: value for name, value in values.items() if value or value == 0}

    def flags(self) -> list[str]:
        """The options that are set, as words of the command line."""
        values = self.keywords()
        words = [f"--type={name}={kind}" for name, kind in values.pop("types", {}).items()]
        words += [f"--missing={mark}" for mark in values.pop("missing", ())]
        if values.pop("baskets", None) is not None:
            words.append("--baskets" if self.baskets else "--no-baskets")
        if self.separator == "\t":
            values["separator"] = "tab"
        return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()] + words


@stored("reading")
@dataclass(frozen=True)
class Reading:
    """A table, with the choices that were made in reading it."""

    data: Dataset
    path: Path | None = None
    notes: tuple[str, ...] = ()
    """A sentence on each choice that could have gone another way."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """What was chosen. An option that does not concern this file is None."""
    asked: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
