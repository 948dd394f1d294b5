"""The pieces that all of Weka's reports share."""

from collections.abc import Iterable

from saracura.data import Dataset
from saracura.runtime.numbers import format_rounded

MAX_ATTRIBUTES = 100


def section(title: str, body: str | Iterable[str]) -> str:
    text = body if isinstance(body, str) else "\n".join(body)
    return f"=== {title} ===\n\n{text.strip(chr(10))}\n"


def run_information(scheme: object, data: Dataset, **more: str) -> str:
    """The head of a report. Each keyword adds a line."""
    names = [attribute.name for attribute in data.attributes]
    lines = [("Scheme:", str(scheme)), ("Relation:", data.name), ("Instances:", str(len(data)))]
    lines.append(("Attributes:", str(len(names))))
    lines += [("", name) for name in (names if len(names) < MAX_ATTRIBUTES else ["[too many to list]"])]
    lines += [(key.replace("_", " ").capitalize() + ":", text) for key, text in more.items()]
    return section("Run information", (f"{label:<14}{text}" for label, text in lines))


def one_line(text: str) -> str:
    """A user's text as a cell of a table, which a line break would tear apart."""
    return " ".join(text.split())


def align_decimals(value: float, width: int, decimals: int) -> str:
    """A rounded number, padded so that the decimal points of a column line up."""
    whole, point, fraction = format_rounded(value, decimals).partition(".")
    tail = decimals + 1 if decimals else 0
    return whole.rjust(width - tail) + (point + fraction).ljust(tail)


def format_table(lines: Iterable[Iterable[str]]) -> str:
    """A table with its first column flush left and the others flush right."""
    cells = [list(line) for line in lines]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        name.ljust(first) + "".join(cell.rjust(width + 3) for cell, width in zip(rest, others, strict=True))
        for name, *rest in cells
    )


def english_count(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, for a text report: 1 tree, 1,200 trees."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
